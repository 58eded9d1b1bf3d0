package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

const (
	// lassoTolerance is the move of the fitted values, as a share of the target's
	// spread, below which a weight counts as settled.
	lassoTolerance = 1e-6
	lassoSweeps    = 5000
	// Up to lassoDenseColumns, one pass finds all products of columns. A wider
	// table pays only for the columns that get a weight.
	lassoDenseColumns = 1000
)

// Lasso minimises |y - Xw - b|²/(2n) + alpha·|w|₁ by coordinate descent.
func Lasso() *learner.Kind {
	return &learner.Kind{
		Name:    "lasso",
		Summary: "least squares with a penalty that drops weak columns",
		Traits:  learner.Traits{ScaledInputs: true, ScaledTarget: true},
		Settings: []learner.Setting{{
			Name: "alpha", Summary: "strength of the penalty", Default: 0.01, Max: 1e12,
			Log: true, Low: 1e-4, High: 1, Grid: []float64{0.001, 0.003, 0.01, 0.03, 0.06, 0.1, 0.2},
		}},
		Train: trainLasso,
		Empty: emptyAffine,
	}
}

// lasso is the state of coordinate descent. The target counts as the last column.
type lasso struct {
	means   []float64
	squares []float64
	// products returns the sums of products of column j's deviations with every column's.
	products func(j int) []float64
	penalty  float64
	weights  []float64
	pull     []float64 // each column's product with the residuals
}

func trainLasso(ctx context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
	p := len(data.X.Columns)
	l := &lasso{squares: make([]float64, p+1), weights: make([]float64, p), penalty: settings["alpha"] * float64(data.X.Rows)}
	if p > lassoDenseColumns {
		l.findProductsLazily(data)
	} else if err := l.findProducts(ctx, data); err != nil {
		return nil, err
	}
	l.pull = slices.Clone(l.products(p)[:p])
	settled := lassoTolerance * lassoTolerance * l.squares[p]
	for range lassoSweeps {
		move, err := l.sweep(ctx)
		if err != nil {
			return nil, err
		}
		if move <= settled {
			break
		}
	}
	return throughMeans(l.weights, l.means), nil
}

func (l *lasso) findProducts(ctx context.Context, data learner.Data) error {
	m, err := momentsOf(ctx, data)
	n := m.products.N
	for i := range n {
		l.squares[i] = m.products.At(i, i)
		for j := range i {
			m.products.Cells[i*n+j] = m.products.At(j, i)
		}
	}
	l.means, l.products = m.means, func(j int) []float64 { return m.products.Cells[j*n:] }
	return err
}

func (l *lasso) findProductsLazily(data learner.Data) {
	p := len(data.X.Columns)
	var centred linalg.Tile
	centred.Load(data.X, 0, data.X.Rows, 1)
	copy(centred.Vector(p), data.Y)
	for j := range p + 1 {
		v := centred.Vector(j)
		l.means = append(l.means, linalg.Mean(v))
		simd.Standardise(v, v, l.means[j], 1)
		l.squares[j] = simd.Dot(v, v)
	}
	known := make([][]float64, p+1)
	l.products = func(j int) []float64 {
		if known[j] == nil {
			known[j] = make([]float64, p+1)
			simd.AddDots(known[j], p+1, centred.Vector(j), centred.Cells, centred.Rows)
		}
		return known[j]
	}
}

// best returns the best value of weight j, given the others.
func (l *lasso) best(j int) float64 {
	pull := l.pull[j] + l.weights[j]*l.squares[j]
	if math.Abs(pull) <= l.penalty || l.squares[j] < linalg.MinVariance {
		return 0
	}
	return (pull - math.Copysign(l.penalty, pull)) / l.squares[j]
}

// sweep updates every weight, and returns the largest squared move of the fitted values.
func (l *lasso) sweep(ctx context.Context) (float64, error) {
	largest := 0.0
	for j, old := range l.weights {
		w := l.best(j)
		if w == old {
			continue
		}
		if old == 0 && ctx.Err() != nil {
			break
		}
		l.weights[j] = w
		simd.AddScaled(l.pull, old-w, l.products(j))
		largest = max(largest, (w-old)*(w-old)*l.squares[j])
	}
	return largest, ctx.Err()
}
