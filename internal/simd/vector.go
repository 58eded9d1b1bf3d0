// Package simd holds the hot loops over slices of numbers.
package simd

// Dot returns the sum of x[i]*y[i]. y is at least as long as x.
func Dot(x, y []float64) float64 {
	sum := 0.0
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// AddScaled adds a*x[i] to each y[i]. x is at least as long as y.
func AddScaled(y []float64, a float64, x []float64) {
	for i := range y {
		y[i] += a * x[i]
	}
}
