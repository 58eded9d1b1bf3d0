package learner_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
)

// TestAgreesWithScikitLearn uses the values that testdata/reference.py stored.
func TestAgreesWithScikitLearn(t *testing.T) {
	var reference struct {
		Tables map[string]struct {
			Columns [][]float64
			Target  []float64
		}
		Cases []struct {
			Table, Kind, Settings string
			Tolerance             float64
			Want                  []float64
		}
	}
	readJSON(t, "testdata/reference.json", &reference)
	if len(reference.Cases) == 0 {
		t.Fatal("no cases")
	}
	for _, c := range reference.Cases {
		kind, err := learner.Find(allKinds(), c.Kind)
		if err != nil {
			t.Fatal(err)
		}
		table := reference.Tables[c.Table]
		x, known := learner.Matrix{Rows: len(table.Target), Columns: table.Columns}, len(table.Target)-len(c.Want)
		model := learnertest.Fit(t, kind, learner.Data{X: x.Slice(0, known), Y: table.Target[:known]}, c.Settings)
		if got := model.Predict(x.Slice(known, x.Rows)); !floats.EqualApprox(got, c.Want, c.Tolerance) {
			t.Errorf("%s %s on the %s table:\n got %v\nwant %v", c.Kind, c.Settings, c.Table, got, c.Want)
		}
	}
}
