package elicit

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Normal is a Normal curve truncated to the scale of 0 to 100. Mu, its most
// likely value, is on that scale. With Sigma 0 it is a single point.
type Normal struct{ Mu, Sigma float64 }

// isPoint also covers a Sigma so small that dividing by it could overflow.
func (n Normal) isPoint() bool { return n.Sigma < 1e-100 }

// Bars returns each state's share of the curve. Tails keep their relative accuracy.
func (n Normal) Bars(edges []float64) []float64 {
	bars := make([]float64, len(edges)-1)
	n.fillBars(bars, edges)
	return bars
}

func (n Normal) fillBars(bars, edges []float64) {
	for i := range bars {
		switch {
		case !n.isPoint():
			bars[i] = standardMass(n.z(edges[i]), n.z(edges[i+1]))
		case n.Mu >= edges[i]-edgeTolerance && n.Mu <= edges[i+1]+edgeTolerance:
			bars[i] = 1 // on an inner edge, for both sides
		default:
			bars[i] = 0
		}
	}
	sum := floats.Sum(bars)
	for i := range bars {
		bars[i] /= sum
	}
}

func (n Normal) z(x float64) float64 { return (x - n.Mu) / n.Sigma }

// standardMass is the standard Normal's mass between two points, each tail
// taken from its own side so that its digits survive.
func standardMass(from, to float64) float64 {
	switch {
	case from > 0.5:
		return (math.Erfc(from/math.Sqrt2) - math.Erfc(to/math.Sqrt2)) / 2
	case to < -0.5:
		return standardMass(-to, -from)
	}
	return (math.Erf(to/math.Sqrt2) - math.Erf(from/math.Sqrt2)) / 2
}

// farTail is where Erfc nears underflow, and its asymptotic series is exact to 1e-12.
const farTail = 35

// logStandardMass is the logarithm of standardMass, also where that underflows.
func logStandardMass(from, to float64) float64 {
	switch {
	case from >= to:
		return math.Inf(-1)
	case to < -farTail:
		return logStandardMass(-to, -from)
	case from > farTail:
		return logFarTail(from) + math.Log(-math.Expm1(logFarTail(to)-logFarTail(from)))
	}
	return math.Log(standardMass(from, to))
}

func logFarTail(z float64) float64 {
	r := 1 / (z * z)
	return logStandardDensity(z) - math.Log(z) + math.Log1p(r*(-1+r*(3+r*(-15+r*105))))
}

func logStandardDensity(z float64) float64 { return -z*z/2 - math.Log(2*math.Pi)/2 }
