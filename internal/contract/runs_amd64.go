//go:build !purego

package contract

import "golang.org/x/sys/cpu"

// Runs does one run of n numbers for each entry of the three lists, which give
// the operands' offsets. The caller guarantees that every run is within bounds.
func Runs(shape Shape, n int, dst, x, y []float64, dstAt, xAt, yAt []int32) {
	if len(dstAt) == 0 {
		return
	}
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		runsPlain(shape, n, dst, x, y, dstAt, xAt, yAt)
		return
	}
	runsAVX2(shape, n, len(dstAt), &dst[0], &x[0], &y[0], &dstAt[0], &xAt[0], &yAt[0])
}

//go:noescape
func runsAVX2(shape Shape, n, cells int, dst, x, y *float64, dstAt, xAt, yAt *int32)
