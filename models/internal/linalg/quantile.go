package linalg

import (
	"math"
	"math/bits"
	"slices"
)

// Quantile returns the value below which that share of one or more values lie,
// interpolating between neighbours. It reorders values, in linear time.
func Quantile(values []float64, share float64) float64 {
	place := share * float64(len(values)-1)
	k := int(place)
	below := Smallest(values, k)
	if place == float64(k) {
		return below
	}
	return below + (place-float64(k))*(slices.Min(values[k+1:])-below)
}

// Smallest returns the value that sorting would put at k, and puts it there, with
// none greater before it and none less after it. If its pivots keep failing, it sorts.
func Smallest(values []float64, k int) float64 {
	for tries := 2 * bits.Len(uint(len(values))); len(values) > 12 && tries > 0; tries-- {
		a, b, c := values[len(values)/4], values[len(values)/2], values[len(values)*3/4]
		pivot := max(min(a, b), min(max(a, b), c))
		less := moveToFront(values, pivot)
		if k < less {
			values = values[:less]
			continue
		}
		// With nothing below the pivot, the values equal to it are what can be set aside.
		if less == 0 {
			if less = moveToFront(values, math.Nextafter(pivot, math.Inf(1))); k < less {
				return pivot
			}
		}
		values, k = values[less:], k-less
	}
	slices.Sort(values)
	return values[k]
}

// moveToFront moves the values below limit to the front, and counts them.
func moveToFront(values []float64, limit float64) int {
	count := 0
	for i, v := range values {
		values[i], values[count] = values[count], v
		below := 0
		if v < limit {
			below = 1
		}
		count += below
	}
	return count
}
