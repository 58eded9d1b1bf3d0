package shape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/credence/credence/elicit/internal/elicittest"
	. "github.com/credence/credence/elicit/internal/shape"
)

func TestBars(t *testing.T) {
	edges := []float64{0, 25, 50, 75, 100}
	AssertNear(t, "a point", 0, Bars(Normal{Mu: 60, Sigma: 0}, edges), 0, 0, 1, 0)
	AssertNear(t, "a point on an edge", 0, Bars(Normal{Mu: 50 + 1e-10, Sigma: 0}, edges), 0, 0.5, 0.5, 0)
	AssertNear(t, "a point at the end", 0, Bars(Normal{Mu: 100, Sigma: 0}, edges), 0, 0, 0, 1)
	// The standard Normal's tail beyond 30 is 4.906713927148187e-198.
	AssertNear(t, "the upper tail", 1e-12, []float64{Bars(Normal{Mu: 0, Sigma: 2.5}, edges)[3] / 4.906713927148187e-198}, 2)
	AssertNear(t, "the lower tail", 1e-12, []float64{Bars(Normal{Mu: 100, Sigma: 2.5}, edges)[0] / 4.906713927148187e-198}, 2)
}

// Far out in a tail, the curve is exponential from the near edge, with mean sigma/z.
func TestAPieceOfAFarTail(t *testing.T) {
	far := Normal{Mu: 0, Sigma: 0.1}.Cut(20, 100)
	median := FirstRise(20, 100, func(x float64) float64 { return far.Below(x) - 0.5 })
	AssertNear(t, "a far tail", 1e-8, []float64{far.Mean(), median}, 20+0.1/200, 20+math.Ln2*0.1/200)
}

func TestAllStatesAtOnceAgreeWithPieces(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	edges, means, quick := []float64{0, 3, 25, 50, 51, 90, 100}, make([]float64, 6), 0
	for range 500 {
		n, k := Normal{Mu: 100 * rng.Float64(), Sigma: math.Exp(12*rng.Float64() - 3)}, 0.2*rng.Float64()
		n.FillMeansExp(means, edges, k)
		for i, bar := range Bars(n, edges) {
			AssertNear(t, "a bar", 1e-12, []float64{bar}, n.Mass(edges[i], edges[i+1])/n.Mass(0, 100))
			if !math.IsNaN(means[i]) {
				quick++
				AssertNear(t, "a mean", 1e-9, []float64{means[i] / n.Cut(edges[i], edges[i+1]).MeanExp(k)}, 1)
			}
		}
	}
	if quick < 1500 {
		t.Errorf("only %d of 3,000 means were given", quick)
	}
}
