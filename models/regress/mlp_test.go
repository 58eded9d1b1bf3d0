package regress_test

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
	"github.com/credence/credence/models/regress"
)

func underestimates(model learner.Model, data learner.Data) int {
	count := 0
	for i, estimate := range model.Predict(data.X) {
		if estimate < data.Y[i] {
			count++
		}
	}
	return count
}

func TestMLPPUnderestimatesLessOften(t *testing.T) {
	test := learnertest.Friedman(2000, 5, 99)
	for _, job := range []struct {
		rows     int
		settings string
	}{{30, "hidden=10 solver=lm"}, {150, "hidden=3 solver=lm"}, {150, "hidden=3 solver=lbfgs"}} {
		var plain, careful, wary int
		for seed := range uint64(8) {
			train := learnertest.Friedman(job.rows, 5, seed)
			plain += underestimates(learnertest.Fit(t, regress.MLP(), train, job.settings), test)
			careful += underestimates(learnertest.Fit(t, regress.MLPP(), train, job.settings), test)
			wary += underestimates(learnertest.Fit(t, regress.MLPP(), train, job.settings+" under=10"), test)
		}
		if careful > plain*98/100 || wary > careful*90/100 {
			t.Errorf("%v: underestimates with weights 1, 1.5 and 10 are %d, %d and %d", job, plain, careful, wary)
		}
	}
}

// With nothing to learn from the inputs, the best constant for targets 0 and 1 in
// equal numbers is under/(under + over).
func TestMLPPFindsTheExpectile(t *testing.T) {
	data := learner.Data{X: learner.NewMatrix(40, 1), Y: slices.Repeat([]float64{0, 1}, 20)}
	for _, solver := range []string{"lm", "lbfgs"} {
		model := learnertest.Fit(t, regress.MLPP(), data, "validation=0 decay=0 solver="+solver)
		if got := model.Predict(data.X)[0]; math.Abs(got-0.6) > 1e-4 {
			t.Errorf("%s: got %v, want 0.6", solver, got)
		}
	}
}

func TestMLPFitsACurveInAnyUnits(t *testing.T) {
	data := learner.Data{X: learner.NewMatrix(60, 1), Y: make([]float64, 60)}
	for i := range data.Y {
		data.X.Columns[0][i], data.Y[i] = 5000+100*float64(i), 900+300*math.Sin(float64(i)/8)
	}
	for _, settings := range []string{"hidden=6 solver=lm", "hidden=8x6 solver=lm", "hidden=4,3 solver=lbfgs"} {
		model := learnertest.Fit(t, regress.MLP(), data, settings+" decay=0.0001 validation=0")
		if score := learnertest.Score(model, data); score < 0.9995 {
			t.Errorf("%s: R² is %v", settings, score)
		}
	}
}

// BenchmarkThesisWrapper is the search of Guerreiro e Silva (2009): forward
// selection among 11 columns of 30 rows, each of the 66 candidates judged by 40
// repeats of 5 folds with 20 hidden units and up to 200 epochs.
func BenchmarkThesisWrapper(b *testing.B) {
	for name, settings := range map[string]learner.Settings{
		"defaults":      {"hidden": 20},
		"one start":     {"hidden": 20, "restarts": 1},
		"no early stop": {"hidden": 20, "restarts": 1, "patience": 200, "decay": 0.001},
	} {
		b.Run(name, func(b *testing.B) {
			data := learnertest.Friedman(30, 11, 1)
			var fits atomic.Int64
			for b.Loop() {
				var chosen []int
				for left := learnertest.Random(1).Perm(11); len(left) > 0; {
					misses := make([]float64, len(left))
					for i, column := range left {
						part := learner.Data{X: data.X.Select(append(chosen, column)), Y: data.Y}
						misses[i] = crossValidate(b, part, settings, &fits)
					}
					best := slices.Index(misses, slices.Min(misses))
					chosen = append(chosen, left[best])
					left = slices.Delete(left, best, best+1)
				}
			}
			b.ReportMetric(float64(fits.Load())/float64(b.N), "fits")
		})
	}
}

func crossValidate(b *testing.B, data learner.Data, settings learner.Settings, fits *atomic.Int64) float64 {
	kind, misses := regress.MLP(), make([]float64, 40)
	err := parallel.For(context.Background(), len(misses), func(repeat int) error {
		random := learnertest.Random(uint64(repeat))
		rows := random.Perm(30)
		for start := 0; start < 30; start += 6 {
			model, err := kind.Fit(context.Background(), data.Take(slices.Concat(rows[:start], rows[start+6:])), settings, random)
			if err != nil {
				return err
			}
			fits.Add(1)
			held := data.Take(rows[start : start+6])
			misses[repeat] += floats.Distance(model.Predict(held.X), held.Y, 1)
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return floats.Sum(misses)
}

func TestMLPGoesOnFromASampleToALongTable(t *testing.T) {
	model := learnertest.Fit(t, regress.MLP(), learnertest.Friedman(48_000, 5, 1), "hidden=4 restarts=1 epochs=40 solver=lbfgs")
	if score := learnertest.Score(model, learnertest.Friedman(500, 5, 2)); score < 0.8 {
		t.Errorf("R² is %v", score)
	}
}
