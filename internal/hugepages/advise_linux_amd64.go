//go:build !purego

package hugepages

import (
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 << 20
	// probe is large enough to be placed at the end of the heap in use.
	probe = 64 << 10
	// advised is the size of the stack that growStack's frame needs.
	advised = 64 << 20
)

// skipped keeps two blocks that are never touched.
var skipped [2][]byte

// This is advice: if a step has no effect, the process is only slower.
//
// The runtime drops such advice when it maps more heap, so the memory has to be
// mapped and free first. A goroutine's stack is the one thing that is freed
// without a collection, hence the goroutine with a huge frame.
func init() {
	// The stretch in use has small pages already, so move past it.
	skipped[0] = make([]byte, probe)
	next := uintptr(unsafe.Pointer(&skipped[0][0])) + probe
	skipped[1] = make([]byte, -next%hugePage)
	done := make(chan struct{})
	go func() {
		growStack()
		close(done)
	}()
	<-done
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, next+uintptr(len(skipped[1])), advised, syscall.MADV_HUGEPAGE)
}

// growStack has a frame of half of advised, and does nothing in it.
func growStack()
