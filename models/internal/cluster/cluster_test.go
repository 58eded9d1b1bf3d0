package cluster

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
)

func TestKMeansFindsPlantedCentres(t *testing.T) {
	for _, rows := range []int{600, startRows + 100} {
		random, x := learnertest.Random(1), learner.NewMatrix(rows, 2)
		for i := range rows {
			x.Columns[0][i], x.Columns[1][i] = 20*float64(i%4)+random.NormFloat64(), 15*float64(i%2)+random.NormFloat64()
		}
		centres, err := KMeans(t.Context(), x, 4, 3, random)
		slices.SortFunc(centres, func(a, b []float64) int { return cmp.Compare(a[0], b[0]) })
		if err != nil || floats.Distance(slices.Concat(centres...), []float64{0, 0, 20, 15, 40, 0, 60, 15}, math.Inf(1)) > 0.3 {
			t.Errorf("%d rows: %v, %v", rows, centres, err)
		}
	}
}

// The components overlap, so k-means alone would be far off.
func TestMixtureRecoversItsDensity(t *testing.T) {
	random, x := learnertest.Random(1), learner.NewMatrix(6000, 1)
	for i := range x.Rows {
		if x.Columns[0][i] = random.NormFloat64() / 2; i%4 == 0 {
			x.Columns[0][i] = 3 + 2*random.NormFloat64()
		}
	}
	normal := func(v, mean, spread float64) float64 {
		return math.Exp(-(v-mean)*(v-mean)/(2*spread*spread)) / (spread * math.Sqrt(2*math.Pi))
	}
	at := []float64{-1, 0, 1, 2, 4, 6}
	for _, diagonal := range []bool{false, true} {
		m, err := FitMixture(t.Context(), x, MixtureShape{2, diagonal, VarianceFloor(x, 1e-6)}, random)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range m.LogDensity(learner.Matrix{Rows: len(at), Columns: [][]float64{at}}) {
			if want := math.Log(0.75*normal(at[i], 0, 0.5) + 0.25*normal(at[i], 3, 2)); math.Abs(got-want) > 0.15 {
				t.Errorf("the log density at %v is %v, want %v", at[i], got, want)
			}
		}
	}
}
