package regress_test

import (
	"math"
	"slices"
	"testing"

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

func TestMLPGoesOnFromASampleToALongTable(t *testing.T) {
	model := learnertest.Fit(t, regress.MLP(), learnertest.Friedman(48_000, 5, 1), "hidden=4 restarts=1 epochs=40 solver=lbfgs")
	if score := learnertest.Score(model, learnertest.Friedman(500, 5, 2)); score < 0.8 {
		t.Errorf("R² is %v", score)
	}
}
