package formula

import (
	"math"
	"testing"
)

// A median's two halves meet on a knot, and a peak's anywhere between two.
func TestTableFollowsAKink(t *testing.T) {
	for kink := 0.0; kink < 1.0/cellsPerScore; kink += 0.0007 {
		exact := func(score float64) float64 { return math.Exp(0.3*score + 0.5*max(score-kink, 0)) }
		table, rough := Tabulate(exact), 0
		for _, cubic := range table.cubics {
			if math.IsNaN(cubic[0]) {
				rough++
			}
		}
		if rough > 1 || kink == 0 && rough > 0 {
			t.Errorf("a kink at %v leaves %d cells to finer tables", kink, rough)
		}
		for score := -5.5; score < 5.5; score += 0.0013 {
			tolerance := 1e-4
			if math.Abs(score-kink) < 2.0/cellsPerScore {
				tolerance = 1e-3
			}
			if got := table.At(score); math.Abs(got/exact(score)-1) > 0.8*tolerance {
				t.Fatalf("a kink at %v: %v at %v, not %v", kink, got, score, exact(score))
			}
		}
	}
}
