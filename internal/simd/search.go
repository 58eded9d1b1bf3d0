package simd

// Extremes returns the greatest x[i]+up[i] with the first i that gives it, and
// the least x[i]+down[i]. The position is -1 if no sum is above -Inf.
func Extremes(x, up, down []float64) (position int, greatest, least float64) {
	return extremes(x, up[:len(x):len(up)], down[:len(x):len(down)])
}

// extremesGo continues a search at start, given its outcome so far.
func extremesGo(x, up, down []float64, start, position int, greatest, least float64) (int, float64, float64) {
	for i := start; i < len(x); i++ {
		if v := x[i] + up[i]; v > greatest {
			position, greatest = i, v
		}
		if v := x[i] + down[i]; v < least {
			least = v
		}
	}
	return position, greatest, least
}

// MinCurvature is the least divisor in BestGain.
const MinCurvature = 1e-12

// BestGain returns the first i with the greatest gap²/curvature among those with
// a positive gap, or -1. The gap is top - (x[i] + down[i]), and the curvature is
// own + diagonal[i] - 2*row[i] or MinCurvature, whichever is more.
func BestGain(top, own float64, x, down, diagonal, row []float64) int {
	return bestGain(top, own, x, down[:len(x):len(down)], diagonal[:len(x):len(diagonal)], row[:len(x):len(row)])
}

// bestGainGo continues a search at start, given its outcome so far.
func bestGainGo(top, own float64, x, down, diagonal, row []float64, start, position int, best float64) int {
	for i := start; i < len(x); i++ {
		if gap := top - (x[i] + down[i]); gap > 0 {
			if gain := gap * gap / max(own+diagonal[i]-2*row[i], MinCurvature); gain > best {
				position, best = i, gain
			}
		}
	}
	return position
}

// CountBelow returns how many of the sorted values, of which there is at least one, are
// below v. Unlike slices.BinarySearch, it has no branch that depends on the data.
func CountBelow(sorted []float64, v float64) int {
	at := 0
	for n := len(sorted); n > 1; n -= n / 2 {
		at += n / 2 & -One(sorted[at+n/2] < v)
	}
	return at + One(sorted[at] < v)
}

// One is 1 for true. It compiles to an instruction, not to a branch that would be mispredicted.
func One(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
