//go:build !purego

package contract

import (
	"math"

	"github.com/credence/credence/internal/simd"
)

// Runs does one run of n numbers for each entry of the three lists, which give
// the operands' offsets. It panics if a run is out of bounds.
func Runs(shape Shape, n int, dst, x, y []float64, dstAt, xAt, yAt []int32) {
	cells := len(dstAt)
	if cells == 0 {
		return
	}
	if !simd.HasAVX2() {
		runsPlain(shape, n, dst, x, y, dstAt, xAt, yAt)
		return
	}
	dstLast, xLast, yLast := lastOffsets(shape, n, Fold{Count: 1}, dst, x, y)
	if n < 1 || min(dstLast, xLast, yLast) < 0 || min(len(xAt), len(yAt)) < cells {
		panic(tooShort)
	}
	if !runsAVX2(shape, n, cells, &dst[0], &x[0], &y[0], &dstAt[0], &xAt[0], &yAt[0], dstLast, xLast, yLast) {
		panic(outOfBounds)
	}
}

const tooShort, outOfBounds = "contract: an operand is too short", "contract: an offset is out of bounds"

// FoldedRuns is Runs for each step of a fold. It is faster where it keeps the sums in registers meanwhile.
func FoldedRuns(shape Shape, n int, fold Fold, dst, x, y []float64, dstAt, xAt, yAt []int32) {
	// piece is the length of a run whose sums fit the registers.
	const piece = 16
	cells := len(dstAt)
	if !simd.HasAVX2() || cells == 0 || fold.Count < 1 {
		foldedPlain(shape, n, fold, dst, x, y, dstAt, xAt, yAt)
		return
	}
	dstLast, xLast, yLast := lastOffsets(shape, n, fold, dst, x, y)
	if n < 1 || min(dstLast, xLast, yLast, fold.XStride, fold.YStride) < 0 || min(len(xAt), len(yAt)) < cells {
		panic(tooShort)
	}
	for start := 0; start < n; start += piece {
		dstStart, yStart := start*simd.One(shape < Dot), start*simd.One(shape != Scaled)
		if !foldedAVX2(shape, min(n-start, piece), cells, &dst[dstStart], &x[start], &y[yStart], &dstAt[0], &xAt[0], &yAt[0], dstLast, xLast, yLast, fold) {
			panic(outOfBounds)
		}
	}
}

// lastOffsets are the greatest offsets at which the operands hold their runs.
func lastOffsets(shape Shape, n int, fold Fold, dst, x, y []float64) (dstLast, xLast, yLast int) {
	dstRun, yRun := n, n
	switch {
	case shape == Scaled:
		yRun = 1
	case shape >= Dot:
		dstRun = 1
	}
	steps := fold.Count - 1
	return lastOffset(dst, dstRun), lastOffset(x, n+steps*fold.XStride), lastOffset(y, yRun+steps*fold.YStride)
}

// lastOffset is the greatest offset at which a run of n numbers fits.
func lastOffset(operand []float64, n int) int { return min(len(operand)-n, math.MaxInt32) }

// runsAVX2 stops, and returns false, at an offset that is negative or past the last.
// It checks each as it reads it, which spares a second pass over the lists.
//
//go:noescape
func runsAVX2(shape Shape, n, cells int, dst, x, y *float64, dstAt, xAt, yAt *int32, dstLast, xLast, yLast int) (ok bool)

// foldedAVX2 is runsAVX2 with a fold, for runs of at most 16.
//
//go:noescape
func foldedAVX2(shape Shape, n, cells int, dst, x, y *float64, dstAt, xAt, yAt *int32, dstLast, xLast, yLast int, fold Fold) (ok bool)
