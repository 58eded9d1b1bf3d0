package classify

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// Logistic minimises c·(the sum of log losses) + |w|²/2.
func Logistic() *learner.Kind {
	return &learner.Kind{
		Name:     "logistic",
		Summary:  "logistic regression with a penalty on squared weights",
		Traits:   learner.Traits{Classifies: true, Probabilities: true, ScaledInputs: true},
		Settings: []learner.Setting{{Name: "c", Summary: "inverse strength of the penalty", Default: 1, Min: 1e-9, Max: 1e9, Log: true, Low: 1e-3, High: 1e3, Grid: []float64{0.01, 0.1, 1, 10}}},
		Train:    trainLogistic,
		Empty:    func() learner.Model { return new(logistic) },
	}
}

type logistic struct {
	linalg.Affine
	cutoff
}

func (m *logistic) Predict(x learner.Matrix) []float64 {
	scores := m.Affine.Predict(x)
	for i, s := range scores {
		scores[i] = 1 / (1 + math.Exp(-s))
	}
	return scores
}

func trainLogistic(_ context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
	n, p := data.X.Rows, len(data.X.Columns)
	m := &logistic{linalg.Affine{Weights: make([]float64, p)}, cutoff{floats.Sum(data.Y) / float64(n)}}
	columns := append(slices.Clone(data.X.Columns), slices.Repeat([]float64{1}, n))
	weighted, step := learner.NewMatrix(n, p+1), make([]float64, p+1)
	for range 12 {
		risk := m.Predict(data.X)
		for j, column := range columns {
			step[j] = simd.Dot(column, data.Y) - simd.Dot(column, risk)
			for i, r := range risk {
				weighted.Columns[j][i] = column[i] * math.Sqrt(r*(1-r))
			}
		}
		hessian := linalg.Gram(weighted.Columns)
		for j, w := range m.Weights {
			hessian[j*(p+1)+j] += 1 / settings["c"]
			step[j] -= w / settings["c"]
		}
		linalg.Solve(hessian, step)
		simd.AddScaled(m.Weights, 1, step)
		m.Intercept += step[p]
	}
	return m, nil
}
