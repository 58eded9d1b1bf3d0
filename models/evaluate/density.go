package evaluate

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Density estimates the density of sorted samples at evenly spaced points from
// their 0.5th to their 99th percentile. The kernel is Gaussian, with Silverman's
// bandwidth. Samples without any spread have no density.
func Density(sorted []float64, points int) []Point {
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	low, high := quantile(0.005), quantile(0.99)
	if high-low <= 1e-9*math.Abs(high) {
		return nil
	}
	spread := stat.StdDev(sorted, nil)
	if middle := (quantile(0.75) - quantile(0.25)) / 1.34; middle > spread/100 {
		spread = min(spread, middle)
	}
	n := float64(len(sorted))
	bandwidth := 0.9 * spread * math.Pow(n, -0.2)
	curve := make([]Point, points)
	for i := range curve {
		x, sum := low+(high-low)*float64(i)/float64(points-1), 0.0
		for _, sample := range sorted {
			if z := (x - sample) / bandwidth; math.Abs(z) < 6 {
				sum += distuv.UnitNormal.Prob(z)
			}
		}
		curve[i] = Point{x, sum / (n * bandwidth)}
	}
	return curve
}

// WithinGroups returns the correlation between two values of one group, from 0
// to 1, by one-way analysis of variance. Groups are numbered from 0.
func WithinGroups(values []float64, groups []int) float64 {
	var sizes, sums []float64
	for i, g := range groups {
		for len(sizes) <= g {
			sizes, sums = append(sizes, 0), append(sums, 0)
		}
		sizes[g]++
		sums[g] += values[i]
	}
	n, mean := float64(len(values)), stat.Mean(values, nil)
	var k, squaredSizes, between, within float64
	for g, size := range sizes {
		if size > 0 {
			k, squaredSizes = k+1, squaredSizes+size*size
			between += size * (sums[g]/size - mean) * (sums[g]/size - mean)
		}
	}
	if k < 2 || n <= k {
		return 0
	}
	for i, g := range groups {
		within += (values[i] - sums[g]/sizes[g]) * (values[i] - sums[g]/sizes[g])
	}
	between, within = between/(k-1), within/(n-k)
	typicalSize := (n - squaredSizes/n) / (k - 1)
	return min(1, max(0, share(between-within, between+(typicalSize-1)*within)))
}
