package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/internal/tree"
	"github.com/credence/credence/models/learner"
)

// The choices of the setting loss.
const (
	squaredLoss = iota
	absoluteLoss
	huberLoss
)

// huberShare is the share of errors that Huber's loss treats as ordinary.
const huberShare = 0.9

// Boosting is gradient boosting (Friedman, 2001): each tree is fitted to the
// slope of the loss at the sum of those before it, and added times rate.
func Boosting() *learner.Kind {
	return &learner.Kind{
		Name:    "boosting",
		Summary: "gradient-boosted trees",
		Traits:  learner.Traits{Random: true},
		Settings: []learner.Setting{
			tree.CountSetting(100),
			{Name: "depth", Summary: "most splits above a leaf", Default: 3, Min: 1, Max: 1000, Integer: true, Low: 1, High: 8, Grid: []float64{2, 4}},
			{Name: "rate", Summary: "share of each tree that is added", Default: 0.1, Min: 1e-6, Max: 1, Log: true, Low: 0.01, High: 0.5, Grid: []float64{0.03, 0.1}},
			tree.MinLeafSetting(1),
			tree.ColumnsSetting("all"),
			{Name: "loss", Summary: "cost of an error", Choices: []string{squaredLoss: "squared", absoluteLoss: "absolute", huberLoss: "huber"}},
		},
		Train: trainBoosting,
		Empty: func() learner.Model { return new(tree.Sum) },
	}
}

type booster struct {
	loss      int
	rate      float64
	residuals []float64
	slopes    []float64
	limit     float64 // the largest error that Huber's loss squares
	scratch   []float64
}

func trainBoosting(ctx context.Context, data learner.Data, settings learner.Settings, random *rand.Rand) (learner.Model, error) {
	shape, err := tree.Shape{MinLeaf: 1, Columns: len(data.X.Columns)}.With(settings, data.X.Rows)
	if err != nil {
		return nil, err
	}
	bins, err := tree.NewBins(ctx, data.X)
	if err != nil {
		return nil, err
	}
	n := data.X.Rows
	b := &booster{loss: settings.Int("loss"), rate: settings["rate"], residuals: make([]float64, n), slopes: make([]float64, n), scratch: slices.Clone(data.Y)}
	model := &tree.Sum{Base: linalg.Mean(data.Y), Trees: make([]tree.Tree, settings.Int("trees"))}
	if b.loss != squaredLoss {
		model.Base = linalg.Quantile(b.scratch, 0.5)
	}
	for i, y := range data.Y {
		b.residuals[i] = y - model.Base
	}
	grower := tree.NewGrower(bins, shape)
	grower.Leaf = b.step
	for i := range model.Trees {
		b.findSlopes()
		if model.Trees[i], err = grower.Grow(ctx, b.slopes, random); err != nil {
			return nil, err
		}
	}
	return model, nil
}

func (b *booster) findSlopes() {
	switch b.loss {
	case squaredLoss:
		copy(b.slopes, b.residuals)
	case absoluteLoss:
		for i, r := range b.residuals {
			if b.slopes[i] = 0; r != 0 {
				b.slopes[i] = math.Copysign(1, r)
			}
		}
	case huberLoss:
		// Errors of zero are left out, or a target that is mostly one value would stall.
		sizes := b.scratch[:0]
		for _, r := range b.residuals {
			if r != 0 {
				sizes = append(sizes, math.Abs(r))
			}
		}
		if len(sizes) > 0 {
			b.limit = linalg.Quantile(sizes, huberShare)
		}
		for i, r := range b.residuals {
			b.slopes[i] = b.clip(r)
		}
	}
}

func (b *booster) clip(r float64) float64 { return min(max(r, -b.limit), b.limit) }

// step returns a leaf's value, and takes it off the residuals of the leaf's rows.
func (b *booster) step(rows []int, meanSlope float64) float64 {
	value := meanSlope
	if b.loss != squaredLoss {
		residuals := b.scratch[:len(rows)]
		for k, i := range rows {
			residuals[k] = b.residuals[i]
		}
		value = linalg.Quantile(residuals, 0.5)
		if b.loss == huberLoss {
			sum := 0.0
			for _, r := range residuals {
				sum += b.clip(r - value)
			}
			value += sum / float64(len(rows))
		}
	}
	value *= b.rate
	for _, i := range rows {
		b.residuals[i] -= value
	}
	return value
}
