// Package learnertest holds generated data and helpers for the learners' tests.
package learnertest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/credence/credence/models/learner"
)

// Random returns a seeded source.
func Random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// Friedman generates Friedman's first problem, with unit noise and at least five
// columns. Columns and target are standardised.
func Friedman(rows, columns int, seed uint64) learner.Data {
	random := Random(seed)
	data := learner.Data{X: learner.NewMatrix(rows, columns), Y: make([]float64, rows)}
	u := make([]float64, columns)
	for i := range rows {
		for j := range u {
			u[j] = random.Float64()
			data.X.Columns[j][i] = (u[j] - 0.5) * math.Sqrt(12)
		}
		y := 10*math.Sin(math.Pi*u[0]*u[1]) + 20*(u[2]-0.5)*(u[2]-0.5) + 10*u[3] + 5*u[4] + random.NormFloat64()
		data.Y[i] = (y - 14.41) / 4.98
	}
	return data
}

// For returns Friedman's problem as a task for kind: a classifier is to find the top fifth.
func For(kind *learner.Kind, rows, columns int, seed uint64) learner.Data {
	data := Friedman(rows, columns, seed)
	if kind.Classifies {
		for i, y := range data.Y {
			if data.Y[i] = 0; y > 0.88 {
				data.Y[i] = 1
			}
		}
	}
	return data
}

// Fit fits kind with settings such as "c=10 gamma=0.1", or fails the test.
func Fit(t testing.TB, kind *learner.Kind, data learner.Data, settings string) learner.Model {
	t.Helper()
	parsed, err := kind.Parse(strings.Fields(settings))
	if err != nil {
		t.Fatal(err)
	}
	model, err := kind.Fit(t.Context(), data, parsed, Random(1))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// Score returns a classifier's AUC on data, or another model's R².
func Score(model learner.Model, data learner.Data) float64 {
	predictions := model.Predict(data.X)
	if _, ok := model.(learner.Classifier); !ok {
		return stat.RSquaredFrom(predictions, data.Y, nil)
	}
	var scores [2][]float64
	for i, y := range data.Y {
		scores[int(y)] = append(scores[int(y)], predictions[i])
	}
	slices.Sort(scores[0])
	wins := 0
	for _, risky := range scores[1] {
		below, _ := slices.BinarySearch(scores[0], risky)
		notAbove, _ := slices.BinarySearch(scores[0], math.Nextafter(risky, math.Inf(1)))
		wins += below + notAbove
	}
	return float64(wins) / float64(2*len(scores[0])*len(scores[1]))
}
