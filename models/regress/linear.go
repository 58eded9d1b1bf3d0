package regress

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// Ridge minimises |y - Xw - b|² + alpha·|w|².
func Ridge() *learner.Kind {
	return &learner.Kind{
		Name:     "ridge",
		Summary:  "least squares with a penalty on squared weights",
		Traits:   learner.Traits{ScaledInputs: true},
		Settings: []learner.Setting{{Name: "alpha", Summary: "strength of the penalty", Default: 1, Max: 1e12, Log: true, Low: 1e-3, High: 1e3, Grid: []float64{0.1, 1, 3, 10, 30, 100}}},
		Train:    trainRidge,
		Empty:    func() learner.Model { return new(linalg.Affine) },
	}
}

func trainRidge(_ context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
	n, p := float64(data.X.Rows), len(data.X.Columns)
	centred, means, weights := make([][]float64, p), make([]float64, p), make([]float64, p)
	for j, column := range data.X.Columns {
		centred[j], means[j] = slices.Clone(column), floats.Sum(column)/n
		floats.AddConst(-means[j], centred[j])
		weights[j] = simd.Dot(centred[j], data.Y)
	}
	gram := linalg.Gram(centred)
	for j := range p {
		gram[j*p+j] += settings["alpha"]
	}
	linalg.Solve(gram, weights)
	return &linalg.Affine{Weights: weights, Intercept: floats.Sum(data.Y)/n - simd.Dot(weights, means)}, nil
}
