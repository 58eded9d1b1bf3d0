package classify_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/classify"
	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
)

// A one-class model needs no target: it learns what is usual.
func Example() {
	lines, branches := []float64{40, 55, 38, 61, 47, 52}, []float64{3, 5, 2, 6, 4, 4}
	usual := learner.Data{X: learner.Matrix{Rows: 6, Columns: [][]float64{lines, branches}}}
	model, _ := classify.KMeansDD().Fit(context.Background(), usual, learner.Settings{"clusters": 1}, nil)
	for _, score := range model.Predict(learner.Matrix{Rows: 2, Columns: [][]float64{{50, 300}, {4, 41}}}) {
		fmt.Printf("%.0f risky: %v\n", score, score > model.(learner.Classifier).Threshold())
	}
	// Output:
	// 1 risky: false
	// 254 risky: true
}

func TestKMeansScoresClustersByTheirShare(t *testing.T) {
	data := learner.Data{
		X: learner.Matrix{Rows: 9, Columns: [][]float64{{0, 1, 2, 3, 100, 101, 200, 201, 202}}},
		Y: []float64{0, 0, 0, 1, 1, 1, 0, 0, 0},
	}
	got := learnertest.Fit(t, classify.KMeans(), data, "clusters=3").Predict(learner.Matrix{Rows: 3, Columns: [][]float64{{-9, 90, 999}}})
	if !slices.Equal(got, []float64{0.25, 1, 0}) {
		t.Errorf("got %v", got)
	}
}

// Columns of zeros change nothing, but send the fit from Newton's method to L-BFGS.
func TestLogisticSearchesAgree(t *testing.T) {
	kind := classify.Logistic()
	narrow := learnertest.For(kind, 200, 6, 1)
	floats.Scale(1000, narrow.X.Columns[0])
	wide := narrow
	wide.X.Columns = append(learner.NewMatrix(200, 250).Columns, narrow.X.Columns...)
	got, want := learnertest.Fit(t, kind, wide, "").Predict(wide.X), learnertest.Fit(t, kind, narrow, "").Predict(narrow.X)
	if !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("%v, want %v", got, want)
	}
	// The intercept has no penalty, so the probabilities add up to the risky rows.
	if math.Abs(floats.Sum(want)-floats.Sum(narrow.Y)) > 1e-6 {
		t.Errorf("probabilities add up to %v, not %v", floats.Sum(want), floats.Sum(narrow.Y))
	}
}

func TestOneClassOnly(t *testing.T) {
	data := learnertest.Friedman(20, 5, 1)
	clear(data.Y)
	for _, kind := range classify.Kinds() {
		_, err := kind.Fit(t.Context(), data, nil, learnertest.Random(1))
		if kind.OneClass && err != nil || !kind.OneClass && !errors.Is(err, learner.ErrOneClass) {
			t.Errorf("%s on clean rows only: %v", kind.Name, err)
		}
	}
}

func TestOneClassScoresKeepRisingFarAway(t *testing.T) {
	clean := learner.Data{X: learnertest.Friedman(100, 5, 1).X}
	away := learner.Matrix{Rows: 5, Columns: slices.Repeat([][]float64{{3, 6, 12, 50, 1000}}, 5)}
	for _, kind := range []*learner.Kind{classify.KMeansDD(), classify.GMMDD(), classify.SVDD()} {
		scores := learnertest.Fit(t, kind, clean, "").Predict(away)
		if !slices.IsSorted(scores) || len(slices.Compact(slices.Clone(scores))) < len(scores) {
			t.Errorf("%s: %v", kind.Name, scores)
		}
	}
}
