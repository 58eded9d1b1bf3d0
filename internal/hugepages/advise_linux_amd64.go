//go:build !purego

package hugepages

import (
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 << 20
	// step is small enough to use up the pages that a core has in hand.
	step = 64 << 10
	// advised is the size of the stack that growStack's frame needs.
	advised = 64 << 20
)

// block makes blocks escape to the heap. They are never touched.
var block []byte

// This is advice: if a step has no effect, the process is only slower.
//
// The runtime drops such advice when it maps more heap, so the memory has to be
// mapped and free first. A goroutine's stack is the one thing that is freed
// without a collection, hence the goroutine with a huge frame.
func init() {
	// A large block lies at the end of the heap in use.
	start := (allocate(4*step) + hugePage + 4*step - 1) &^ (hugePage - 1)
	// The stretch in use has small pages already, so move past it.
	for i := 0; i < 2*hugePage/step && allocate(step) < start; i++ {
	}
	advise(start)
	go func() {
		growStack()
		advise(start)
	}()
}

func advise(start uintptr) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, advised, syscall.MADV_HUGEPAGE)
}

func allocate(size int) (address uintptr) {
	block = make([]byte, size)
	return uintptr(unsafe.Pointer(&block[0]))
}

// growStack has a frame of half of advised, and does nothing in it.
func growStack()
