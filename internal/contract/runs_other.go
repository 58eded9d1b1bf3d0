//go:build !amd64 || purego

package contract

// Runs does one run of n numbers for each entry of the three lists, which give
// the operands' offsets. It panics if a run is out of bounds.
func Runs(shape Shape, n int, dst, x, y []float64, dstAt, xAt, yAt []int32) {
	runsPlain(shape, n, dst, x, y, dstAt, xAt, yAt)
}

// FoldedRuns is Runs for each step of a fold. It is faster where it keeps the sums in registers meanwhile.
func FoldedRuns(shape Shape, n int, fold Fold, dst, x, y []float64, dstAt, xAt, yAt []int32) {
	foldedPlain(shape, n, fold, dst, x, y, dstAt, xAt, yAt)
}
