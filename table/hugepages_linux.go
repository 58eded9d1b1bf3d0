package table

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// large makes a slice that is about to be filled. With huge pages, the kernel
// takes a fraction of the time to hand over its memory.
func large[T byte | float64](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(T(0))); size >= largeBytes {
		start := unsafe.Pointer(unsafe.SliceData(s))
		toPage := int(-uintptr(start) % uintptr(os.Getpagesize()))
		_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[toPage:], unix.MADV_HUGEPAGE) // only a hint
	}
	return s
}
