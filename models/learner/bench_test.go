package learner_test

import (
	"encoding/json"
	"testing"

	"github.com/credence/credence/models/classify"
	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
	"github.com/credence/credence/models/regress"
)

func benchmarkFit(b *testing.B, kind *learner.Kind, rows, columns int, settings string) {
	data := learnertest.For(kind, rows, columns, 1)
	var model learner.Model
	for b.Loop() {
		model = learnertest.Fit(b, kind, data, settings)
	}
	b.ReportMetric(learnertest.Score(model, learnertest.For(kind, 4000, columns, 2)), "score")
}

// BenchmarkFit runs the jobs that are compared with scikit-learn.
func BenchmarkFit(b *testing.B) {
	for _, job := range []struct {
		kind     *learner.Kind
		rows     int
		settings string
	}{
		{regress.Lasso(), 500_000, "alpha=0.01"},
		{regress.SVR(), 8000, "c=10 gamma=0.02 epsilon=0.1"},
		{regress.MLP(), 2000, "hidden=20"},
		{regress.Forest(), 20_000, "trees=100 min-leaf=3 features=7"},
		{regress.Boosting(), 20_000, "trees=100 depth=3 rate=0.1"},
		{classify.SVM(), 15_000, "c=10 gamma=0.02"},
		{classify.Forest(), 50_000, "trees=100 min-leaf=3 features=4"},
	} {
		b.Run(label(job.kind), func(b *testing.B) { benchmarkFit(b, job.kind, job.rows, 20, job.settings) })
	}
}

func BenchmarkFit20Rows(b *testing.B)    { benchmarkDefaults(b, 20, 8) }
func BenchmarkFit500Rows(b *testing.B)   { benchmarkDefaults(b, 500, 20) }
func BenchmarkFit10000Rows(b *testing.B) { benchmarkDefaults(b, 10_000, 20) }

func benchmarkDefaults(b *testing.B, rows, columns int) {
	for _, kind := range allKinds() {
		b.Run(label(kind), func(b *testing.B) { benchmarkFit(b, kind, rows, columns, "") })
	}
}

func BenchmarkStoredForest(b *testing.B) {
	kind, data := regress.Forest(), learnertest.Friedman(20_000, 20, 1)
	model := learnertest.Fit(b, kind, data, "min-leaf=3")
	encoded := encode(b, model)
	for _, step := range []struct {
		name string
		run  func() (any, error)
	}{
		{"encode", func() (any, error) { return json.Marshal(model) }},
		{"decode", func() (any, error) { return kind.Decode(encoded, 20) }},
		{"predict", func() (any, error) { return model.Predict(data.X), nil }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := step.run(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(encoded))/1e6, "MB")
		})
	}
}
