package contract

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Small whole numbers make every order of summation exact, and any overrun shows.
func TestRunsMatchesThePlainForm(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	numbers := func() []float64 {
		values := make([]float64, 100)
		for i := range values {
			values[i] = float64(rng.IntN(100))
		}
		return values
	}
	for _, shape := range []Shape{Elementwise, Scaled, Dot} {
		for n := 1; n <= 35; n++ {
			var at [3][]int32
			for i := range 3 * rng.IntN(6) {
				at[i%3] = append(at[i%3], rng.Int32N(int32(101-n)))
			}
			got, x, y := numbers(), numbers(), numbers()
			want := slices.Clone(got)
			Runs(shape, n, got, x, y, at[0], at[1], at[2])
			runsPlain(shape, n, want, x, y, at[0], at[1], at[2])
			if !slices.Equal(got, want) {
				t.Fatalf("shape %d, length %d:\n got %v\nwant %v", shape, n, got, want)
			}
		}
	}
}
