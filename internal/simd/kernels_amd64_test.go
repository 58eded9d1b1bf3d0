//go:build !purego

package simd

import "testing"

func TestKernelsOnAnOlderProcessor(t *testing.T) {
	defer func(had bool) { hasAVX2FMA = had }(hasAVX2FMA)
	hasAVX2FMA = false
	TestKernelsMatchTheirTwins(t)
	TestAddDots(t)
	TestSearchesMatchTheirTwins(t)
}
