package regress_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
	"github.com/credence/credence/models/regress"
)

func Example() {
	screens, reports := []float64{2, 5, 9, 4, 7}, []float64{1, 0, 3, 6, 2}
	past := learner.Data{X: learner.Matrix{Rows: 5, Columns: [][]float64{screens, reports}}, Y: []float64{31, 50, 97, 64, 76}}
	model, _ := regress.Linear().Fit(context.Background(), past, nil, nil)
	next := learner.Matrix{Rows: 1, Columns: [][]float64{{10}, {4}}}
	fmt.Printf("%.0f hours\n", model.Predict(next)[0])
	// Output: 108 hours
}

func TestMedian(t *testing.T) {
	for want, y := range map[float64][]float64{4: {9, 1, 4}, 5: {9, 6, 1, 4}} {
		data := learner.Data{X: learner.NewMatrix(len(y), 1), Y: y}
		if got := learnertest.Fit(t, regress.Median(), data, "").Predict(data.X)[0]; got != want {
			t.Errorf("the median of %v is %v, not %v", y, want, got)
		}
	}
}

// Columns of zeros change nothing, but send a fit down the path for wide tables.
func TestWideTablesGiveTheSameLinearModels(t *testing.T) {
	narrow := learnertest.Friedman(50, 8, 1)
	wide := narrow
	wide.X.Columns = append(learner.NewMatrix(50, 1100).Columns, narrow.X.Columns...)
	for _, kind := range []*learner.Kind{regress.Linear(), regress.Ridge(), regress.Lasso()} {
		got, want := learnertest.Fit(t, kind, wide, "").Predict(wide.X), learnertest.Fit(t, kind, narrow, "").Predict(narrow.X)
		if !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("%s: %v, want %v", kind.Name, got, want)
		}
	}
}

func TestRobustBoostingIgnoresOutliers(t *testing.T) {
	train, test := learnertest.Friedman(600, 5, 1), learnertest.Friedman(500, 5, 2)
	for i := 0; i < len(train.Y); i += 30 {
		train.Y[i] += 40
	}
	score := func(loss string) float64 {
		return learnertest.Score(learnertest.Fit(t, regress.Boosting(), train, "min-leaf=10 loss="+loss), test)
	}
	if squared, absolute, huber := score("squared"), score("absolute"), score("huber"); squared > 0 || absolute < 0.8 || huber < 0.8 {
		t.Errorf("R² is %.2f for squared, %.2f for absolute and %.2f for Huber's loss", squared, absolute, huber)
	}
}

func TestFullTreesRecallTheirRows(t *testing.T) {
	data := learnertest.Friedman(200, 5, 1)
	for _, kind := range []*learner.Kind{regress.Tree(), regress.Extra()} {
		if got := learnertest.Fit(t, kind, data, "min-leaf=1").Predict(data.X); floats.Distance(got, data.Y, math.Inf(1)) > 1e-12 {
			t.Errorf("%s: %v, want %v", kind.Name, got, data.Y)
		}
	}
}

func TestTablesPastALimitAreRefused(t *testing.T) {
	for _, job := range []struct {
		kind          *learner.Kind
		rows, columns int
		settings      learner.Settings
	}{
		{regress.Ridge(), 5001, 5001, nil},
		{regress.SVR(), 200_001, 1, nil},
		{regress.Forest(), 30_000, 1, learner.Settings{"trees": 10_000, "min-leaf": 1}},
		{regress.MLP(), 5, 3000, learner.Settings{"hidden": 1000}},
		{regress.MLP(), 4000, 10, learner.Settings{"hidden": 500, "solver": 1}},
	} {
		zeros := make([]float64, job.rows)
		data := learner.Data{X: learner.Matrix{Rows: job.rows, Columns: slices.Repeat([][]float64{zeros}, job.columns)}, Y: zeros}
		if _, err := job.kind.Fit(t.Context(), data, job.settings, learnertest.Random(1)); !errors.Is(err, learner.ErrTooLarge) {
			t.Errorf("%s with %v: got %v", job.kind.Name, job.settings, err)
		}
	}
}
