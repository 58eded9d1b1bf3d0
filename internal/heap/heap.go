// Package heap tunes the memory of a process that is usually over in
// milliseconds. Import it for its effect, from package main only.
//
// Such a process spends most of its time on page faults and on collections that
// free nothing. The tuning is done at initialisation, and imports next to
// nothing, so that it comes before the large libraries' initialisation.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is the percentage of the runtime's least heap, 4 MB, at which it first collects.
	firstCollection = 1200
	// headroom counts as live from then on, so that a small heap is still collected rarely.
	headroom = 16 << 20
)

// ballast is never read.
var ballast []byte

func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	useHugePages()
	debug.SetGCPercent(firstCollection)
	runtime.AddCleanup(new(*byte), func(int) {
		ballast = make([]byte, headroom)
		debug.SetGCPercent(100)
	}, 0)
}
