// Package contract holds the inner loops of exact inference: sums of products
// over runs of numbers at listed offsets.
package contract

// Shape says which of the three operands advance along a run.
type Shape int

// The shapes of a run of n numbers, for i from 0 to n-1.
const (
	// Elementwise is dst[i] += x[i] * y[i].
	Elementwise Shape = iota
	// Scaled is dst[i] += x[i] * y[0].
	Scaled
	// Dot is dst[0] += x[i] * y[i].
	Dot
)

// runsPlain is the portable form of Runs.
func runsPlain(shape Shape, n int, dst, x, y []float64, dstAt, xAt, yAt []int32) {
	xAt, yAt = xAt[:len(dstAt)], yAt[:len(dstAt)]
	for cell, at := range dstAt {
		a := x[xAt[cell]:][:n]
		switch shape {
		case Elementwise:
			to, b := dst[at:][:n], y[yAt[cell]:][:n]
			for i := range a {
				to[i] += a[i] * b[i]
			}
		case Scaled:
			to, b := dst[at:][:n], y[yAt[cell]]
			for i := range a {
				to[i] += a[i] * b
			}
		case Dot:
			sum, b := 0.0, y[yAt[cell]:][:n]
			for i := range a {
				sum += a[i] * b[i]
			}
			dst[at] += sum
		}
	}
}

// Fold is an axis that is summed: each run is done Count times, with x and y so much further on each time.
type Fold struct{ Count, XStride, YStride int }

// foldedPlain is the portable form of FoldedRuns.
func foldedPlain(shape Shape, n int, fold Fold, dst, x, y []float64, dstAt, xAt, yAt []int32) {
	for k := range fold.Count {
		Runs(shape, n, dst, x[k*fold.XStride:], y[k*fold.YStride:], dstAt, xAt, yAt)
	}
}
