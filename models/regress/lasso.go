package regress

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

const (
	// lassoTolerance is the move of the fitted values, as a share of the target's
	// spread, below which a weight counts as settled.
	lassoTolerance = 1e-6
	lassoSweeps    = 5000
	// lassoRecheck is how often a sweep also tries the weights that are zero.
	lassoRecheck = 10
	// lassoProductColumns is the most columns whose products are kept.
	lassoProductColumns = 1000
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
	squares []float64 // each column's sum of squared deviations
	// pull returns the product of column j with the residuals, and move takes that
	// much of column j off them.
	pull    func(j int) float64
	move    func(j int, amount float64)
	penalty float64
	weights []float64
}

func trainLasso(ctx context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
	p := len(data.X.Columns)
	l := &lasso{squares: make([]float64, p+1), weights: make([]float64, p), penalty: settings["alpha"] * float64(data.X.Rows)}
	if p > min(data.X.Rows, lassoProductColumns) {
		l.trackResiduals(data)
	} else if err := l.trackProducts(ctx, data); err != nil {
		return nil, err
	}
	settled := lassoTolerance * lassoTolerance * l.squares[p]
	for sweep, all := 0, true; sweep < lassoSweeps; sweep++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		move := l.sweep(all)
		if all && move <= settled {
			break
		}
		all = move <= settled || sweep%lassoRecheck == 0
	}
	return throughMeans(l.weights, l.means), nil
}

// trackProducts reads the rows once, and then works on the products of columns alone.
func (l *lasso) trackProducts(ctx context.Context, data learner.Data) error {
	m, err := momentsOf(ctx, data)
	n := m.products.N
	for i := range n {
		l.squares[i] = m.products.At(i, i)
		for j := range i {
			m.products.Cells[i*n+j] = m.products.At(j, i)
		}
	}
	pulls := m.products.Cells[(n-1)*n:]
	l.means = m.means
	l.pull = func(j int) float64 { return pulls[j] }
	l.move = func(j int, amount float64) { simd.AddScaled(pulls, -amount, m.products.Cells[j*n:]) }
	return err
}

// trackResiduals suits a wide table, whose products would outweigh it.
func (l *lasso) trackResiduals(data learner.Data) {
	p := len(data.X.Columns)
	var centred linalg.Tile
	centred.Load(data.X, 0, data.X.Rows, 1)
	residuals := centred.Vector(p)
	copy(residuals, data.Y)
	for j := range p + 1 {
		v := centred.Vector(j)
		l.means = append(l.means, linalg.Mean(v))
		simd.Standardise(v, v, l.means[j], 1)
		l.squares[j] = simd.Dot(v, v)
	}
	l.pull = func(j int) float64 { return simd.Dot(centred.Vector(j), residuals) }
	l.move = func(j int, amount float64) { simd.AddScaled(residuals, -amount, centred.Vector(j)) }
}

// sweep sets all weights, or those in use, to their best values one by one, and
// returns the largest squared move of the fitted values.
func (l *lasso) sweep(all bool) float64 {
	largest := 0.0
	for j, old := range l.weights {
		if old == 0 && !all || l.squares[j] < linalg.MinVariance {
			continue
		}
		pull, w := l.pull(j)+old*l.squares[j], 0.0
		if math.Abs(pull) > l.penalty {
			w = (pull - math.Copysign(l.penalty, pull)) / l.squares[j]
		}
		if w != old {
			l.weights[j] = w
			l.move(j, w-old)
			largest = max(largest, (w-old)*(w-old)*l.squares[j])
		}
	}
	return largest
}
