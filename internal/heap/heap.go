// Package heap tunes the memory of a process that is usually over in
// milliseconds. Import it for its effect, from package main only.
//
// Such a process spends much of its time on page faults, and on collections that
// free nothing. The tuning is done at initialisation, and imports next to
// nothing, so that it comes before the large libraries' initialisation. Setting
// GOGC or GOMEMLIMIT turns it off.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// leastHeap is where the runtime collects at its default of 100 percent.
	leastHeap = 4 << 20
	// headroom is the least that the heap may grow between collections.
	headroom = 32 << 20
)

func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	allow(leastHeap)
	useHugePages()
}

// allow gives a heap with so many live bytes its headroom, and does so again after the next collection.
func allow(live uint64) {
	debug.SetGCPercent(int(100 * max(headroom/max(live, leastHeap), 1)))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		allow(stats.HeapAlloc)
	}, struct{}{})
}
