package simd

import "math"

// The range of arguments within which Exp's results are normal numbers.
const expLow, expHigh = -708, 709

// Exp replaces each x[i] by e to the power scale*x[i]. A power below -708 gives
// 0, and one above 709 counts as 709.
func Exp(x []float64, scale float64) { exp(x, scale) }

func expGo(x []float64, scale float64) {
	for i, v := range x {
		if v *= scale; v < expLow {
			x[i] = 0
		} else {
			x[i] = math.Exp(min(v, expHigh))
		}
	}
}

// Tanh replaces each x[i] by its hyperbolic tangent.
func Tanh(x []float64) { tanh(x) }

func tanhGo(x []float64) {
	for i, v := range x {
		x[i] = math.Tanh(v)
	}
}
