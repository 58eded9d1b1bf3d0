package models

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/credence/credence/models/features"
	"github.com/credence/credence/models/learner"
)

const (
	// An auto model learns from at most autoColumns columns, which give at most
	// autoInputs inputs. Its time grows with the square of those.
	autoColumns, autoInputs = 300, 500
)

// training is one run of a recipe on some rows.
type training struct {
	Recipe
	Pipeline
	dataset *Dataset
	random  *rand.Rand
	// progress, if set, hears of the searches for columns and settings.
	progress func(done, total int)

	rows     features.Rows
	prepared *features.Prepared
	// data holds the training rows as the learner sees them.
	data learner.Data
	// tuneRows, if any, are set aside to judge settings and columns, in place of folds.
	tuneRows []int
	floor    float64

	selected *Selected
	colony   []float64
}

// prepare encodes the rows and their target.
func (r Recipe) prepare(ctx context.Context, d *Dataset, rows features.Rows, random *rand.Rand) (*training, error) {
	r = r.plain()
	r.Options = r.Complete()
	prepared, err := features.Learn(ctx, d.sourcesFor(r, rows), rows, r.Options)
	if err != nil {
		return nil, err
	}
	t := &training{Recipe: r, dataset: d, random: random, rows: rows, Pipeline: Pipeline{Target: features.Identity(), Least: -learner.MaxMagnitude}}
	t.data.Y = features.Pick(d.Y, rows)
	t.use(prepared)
	d.task().prepareTarget(t)
	return t, nil
}

// steps returns a function to call, from any goroutine, after each of that many steps.
func (t *training) steps(total int) (stepped func()) {
	var done atomic.Int64
	return func() {
		if t.progress != nil {
			t.progress(int(done.Add(1)), total)
		}
	}
}

func (t *training) use(prepared *features.Prepared) {
	t.prepared, t.Fields, t.data.X = prepared, prepared.Fields, prepared.X
}

// run selects columns, tunes and fits, and so completes the pipeline.
func (t *training) run(ctx context.Context) (err error) {
	if t.Selection.Method != "" && len(t.Fields) > 0 {
		if t.selected, err = t.selectColumns(ctx, false); err != nil {
			return err
		}
		t.use(t.prepared.Only(t.selected.fields))
	}
	if t.Kind.Name == Auto && t.Recipe.Components == 0 && (len(t.Fields) > autoColumns || t.Fields.Width() > autoInputs) {
		t.use(t.prepared.Only(slices.Sorted(slices.Values(t.strongestFields(autoColumns, autoInputs)))))
	}
	if t.Recipe.Components > 0 && len(t.Fields) > 0 {
		if t.Pipeline.Components, err = features.LearnComponents(t.data.X, t.Recipe.Components); err != nil {
			return err
		}
		t.data.X = t.Pipeline.Components.Project(t.data.X)
	}
	if t.Kind.Name == Auto {
		return t.dataset.task().fitAuto(ctx, t)
	}
	settings, err := t.tune(ctx)
	if err != nil {
		return err
	}
	model, err := t.Kind.Fit(ctx, t.data, settings, t.random)
	if classifier, ok := model.(learner.Classifier); ok {
		t.Threshold = classifier.Threshold()
	}
	t.Members = []Member{{Kind: t.Kind.Name, Settings: t.Kind.Pairs(settings), Weight: 1, model: model}}
	return err
}

// encode returns other rows of the dataset, encoded by the fields, with the target as it is.
func (t *training) encode(ctx context.Context, rows []int) (learner.Data, error) {
	x, err := t.Fields.Encode(ctx, t.prepared.Sources, features.Listed(rows))
	return learner.Data{X: x, Y: features.Pick(t.dataset.Y, features.Listed(rows))}, err
}
