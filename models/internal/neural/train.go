package neural

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// Solver is a way to find the weights.
type Solver int

// The solvers. Automatic takes Marquardt where its steps are cheap.
const (
	Automatic Solver = iota
	Marquardt
	LBFGS
)

const (
	// cheapStep is the most multiplications in a Levenberg-Marquardt step that Automatic accepts.
	cheapStep = 1e7
	// maxEquations limits the system of a Levenberg-Marquardt step.
	maxEquations = 3000
	// maxWeights limits a network.
	maxWeights = 2_000_000
	// startRows is how many rows of a long table choose among the starts.
	startRows = 20_000
	// minProgress is the share by which an epoch must lower the best error to count as better.
	minProgress = 1e-3
)

// Training says how a network is trained. It minimises, on standardised inputs
// and target, the weighted sum of squared errors plus Decay times the sum of
// squared weights.
type Training struct {
	Hidden []int
	// Under and Over weigh the squared error of an underestimate and an overestimate.
	Under, Over float64
	Decay       float64
	Solver      Solver
	// Restarts is the number of random starts, of which the best is kept.
	Restarts int
	// Validation is the share of rows held back to choose the epoch and the start.
	Validation float64
	// A start ends after Epochs steps, or Patience steps without progress. 0
	// leaves either to the solver.
	Epochs, Patience int
}

// trainer holds what all starts share. It does not change.
type trainer struct {
	Training
	layout
	train, held learner.Data
}

// Train fits a network, with the starts spread over all cores.
func Train(ctx context.Context, data learner.Data, training Training, random *rand.Rand) (*Network, error) {
	t := &trainer{Training: training, layout: newLayout(len(data.X.Columns), training.Hidden)}
	x, scaling := linalg.Standardise(data.X)
	mean, variance := linalg.MeanVariance(data.Y)
	t.train = learner.Data{X: x, Y: make([]float64, x.Rows)}
	simd.Standardise(t.train.Y, data.Y, mean, linalg.InverseSpread(variance))
	if held := int(training.Validation * float64(x.Rows)); held > 0 {
		rows := random.Perm(x.Rows)
		t.held, t.train = t.train.Take(rows[:held]), t.train.Take(rows[held:])
	}
	if err := t.chooseSolver(); err != nil {
		return nil, err
	}
	weights, err := t.search(ctx, random)
	if err != nil {
		return nil, err
	}
	for unit := range slices.Chunk(t.layers[0].of(weights), t.inputs+1) {
		scaling.Undo(unit)
	}
	output := t.output().of(weights)
	simd.Standardise(output, output, 0, math.Sqrt(variance))
	output[len(output)-1] += mean
	return &Network{Hidden: training.Hidden, Weights: weights}, nil
}

// search returns the weights of the best start. On a long table the starts
// compete on a sample, and only the winner goes on to all rows.
func (t *trainer) search(ctx context.Context, random *rand.Rand) ([]float64, error) {
	trial := *t
	if t.train.X.Rows > 2*startRows {
		trial.train = t.train.Take(random.Perm(t.train.X.Rows)[:startRows])
		trial.held = t.held.Take(random.Perm(min(t.held.X.Rows, startRows/4)))
	}
	streams, starts := learner.Streams(random, t.Restarts), make([]*start, t.Restarts)
	err := parallel.For(ctx, len(starts), func(i int) (err error) {
		starts[i], err = trial.run(ctx, t.randomWeights(streams[i]))
		return err
	})
	if err != nil {
		return nil, err
	}
	best := slices.MinFunc(starts, func(a, b *start) int { return cmp.Compare(a.lowest, b.lowest) })
	if trial.train.X.Rows < t.train.X.Rows {
		best, err = t.run(ctx, best.best)
	}
	return best.best, err
}

func (t *trainer) chooseSolver() error {
	if t.weights > maxWeights {
		return fmt.Errorf("%w: the network would have %d weights, over the limit of %d; use fewer columns or units", learner.ErrTooLarge, t.weights, maxWeights)
	}
	n, w := float64(t.train.X.Rows), float64(t.weights)
	cost := n*w*w/2 + w*w*w/6
	if t.stepsByRows() {
		cost = n*n*float64(t.vectors)/2 + n*n*n/6
	}
	if t.Solver == Automatic && cost <= cheapStep {
		t.Solver = Marquardt
	}
	if t.Solver != Marquardt {
		t.Epochs, t.Patience = cmp.Or(t.Epochs, 1000), cmp.Or(t.Patience, 50)
		return nil
	}
	if min(n, w) > maxEquations {
		return fmt.Errorf("%w for solver=lm: rows and weights are both over %d; use solver=lbfgs", learner.ErrTooLarge, maxEquations)
	}
	t.Epochs, t.Patience = cmp.Or(t.Epochs, 200), cmp.Or(t.Patience, 10)
	return nil
}

// cost is the weight of the squared error, which is the target less the output.
func (t *trainer) cost(err float64) float64 {
	if err > 0 {
		return t.Under
	}
	return t.Over
}

// loss returns the weighted sum of squared errors on data, which it adds up in
// sums[0]. If sums is longer, the rest gets half the loss's gradient.
func (t *trainer) loss(ctx context.Context, weights []float64, data learner.Data, sums []float64) (float64, error) {
	spare := t.forwardVectors - t.inputs
	if len(sums) > 1 {
		spare = t.vectors - t.inputs
	}
	err := linalg.Sweep(ctx, data.X, spare, sums, func(tile linalg.Tile, sums []float64) {
		out, loss := t.forward(weights, tile), 0.0
		for i, y := range tile.Of(data.Y) {
			miss := y - out[i]
			out[i] = -miss * t.cost(miss)
			loss -= miss * out[i]
		}
		if sums[0] += loss; len(sums) > 1 {
			copy(tile.Vector(t.output().slope), out)
			t.backward(weights, tile)
			t.addGradient(sums[1:], tile)
		}
	})
	return sums[0], err
}

// start is one run from random weights. It remembers the best weights so far.
type start struct {
	*trainer
	best          []float64
	lowest        float64
	mark          float64 // the error at the last clear progress
	epochs, stale int
	sum           [1]float64
}

func (t *trainer) run(ctx context.Context, weights []float64) (*start, error) {
	s := &start{trainer: t, best: slices.Clone(weights), lowest: math.Inf(1), mark: math.Inf(1)}
	if t.Solver == Marquardt {
		return s, s.marquardt(ctx, weights)
	}
	return s, s.descend(ctx, weights)
}

// objective returns what training minimises.
func (s *start) objective(ctx context.Context, weights, sums []float64) (float64, error) {
	loss, err := s.loss(ctx, weights, s.train, sums)
	return loss + s.Decay*simd.Dot(weights, weights), err
}

// proceed records the outcome of an epoch, and says whether to run another.
// Weights are judged on the validation rows or, without any, by the objective.
func (s *start) proceed(ctx context.Context, weights []float64, objective float64) bool {
	score := objective
	if s.held.X.Rows > 0 {
		var err error
		if score, err = s.loss(ctx, weights, s.held, s.sum[:]); err != nil {
			return false
		}
	}
	if score < s.lowest {
		s.lowest = score
		copy(s.best, weights)
	}
	s.epochs++
	if s.stale++; score < s.mark*(1-minProgress) {
		s.mark, s.stale = score, 0
	}
	return s.epochs < s.Epochs && s.stale < s.Patience
}

func (s *start) descend(ctx context.Context, weights []float64) error {
	sums, rows := make([]float64, 1+len(weights)), float64(s.train.X.Rows)
	var objective float64
	err := linalg.Descend(weights, func(x, gradient []float64) (value float64, err error) {
		objective, err = s.objective(ctx, x, sums)
		simd.AddScaled(sums[1:], s.Decay, x)
		simd.Standardise(gradient, sums[1:], 0, 2/rows)
		return objective / rows, err
	}, func() bool { return s.proceed(ctx, weights, objective) })
	return cmp.Or(err, ctx.Err())
}
