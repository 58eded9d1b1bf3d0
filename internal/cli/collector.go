package cli

import "runtime"

// headroom is how much the heap grows before the first collection, halved.
const headroom = 48 << 20

// ballast is never touched, so it takes address space but no memory.
var ballast []byte

// tuneCollector spares short runs the garbage collector, which by default
// starts at 4 MB and costs them more time than their work. Large heaps are
// collected as usual.
func tuneCollector() {
	ballast = make([]byte, headroom)
	runtime.KeepAlive(ballast)
}
