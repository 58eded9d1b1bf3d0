// Package heap spares a short run the collections that free nothing, by giving a
// small heap room to grow. Large heaps are collected as usual. Import it for its
// effect, from package main only; setting GOGC or GOMEMLIMIT turns it off.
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
	headroom = 48 << 20
)

func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	allow(leastHeap)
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
