// Package shape holds the distributions that estimates stand for, on the line
// that a node's scale is mapped onto. It knows no unit and no node.
package shape

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Tolerance is how near an edge, on the scale of 0 to 100, counts as on it.
const Tolerance = 1e-9

// Shape is a distribution on the line. Shapes are comparable, so that equal rows are worked out once.
type Shape interface {
	// Mass is the probability between two places, up to a common factor. Tails keep their relative accuracy.
	Mass(from, to float64) float64
	// Cut returns the distribution given that it lies between two places.
	Cut(from, to float64) Piece
}

// Piece is a shape that was cut to an interval.
type Piece interface {
	// Below is the share at or below a place in the interval.
	Below(x float64) float64
	Mean() float64
	// MeanExp is the mean of e^(kx), which gives the mean on a log scale.
	MeanExp(k float64) float64
}

// Bars returns a shape's share between each two neighbouring edges.
func Bars(s Shape, edges []float64) []float64 {
	bars := make([]float64, len(edges)-1)
	FillBars(bars, s, edges)
	return bars
}

// FillBars is Bars into given memory.
func FillBars(bars []float64, s Shape, edges []float64) {
	if normal, ok := s.(Normal); ok && !normal.isPoint() {
		normal.fillMasses(bars, edges)
	} else {
		for i := range bars {
			bars[i] = s.Mass(edges[i], edges[i+1])
		}
	}
	sum := floats.Sum(bars)
	for i := range bars {
		bars[i] /= sum
	}
}

// Reach returns the stretch outside of which a shape has no mass that a float can hold.
func Reach(s Shape) Line {
	const sigmas = 38
	switch s := s.(type) {
	case Normal:
		return Line{s.Mu - sigmas*s.Sigma, s.Mu + sigmas*s.Sigma}
	case Split:
		return Line{s.Mu - sigmas*s.Lower, s.Mu + sigmas*s.Upper}
	case PERT:
		return Line{s.Min, s.Max}
	case Point:
		return Line{float64(s), float64(s)}
	}
	return Line{math.Inf(-1), math.Inf(1)}
}

// Point is certain of one place. On an edge, it counts for both sides.
type Point float64

func (p Point) Mass(from, to float64) float64 {
	if float64(p) >= from-Tolerance && float64(p) <= to+Tolerance {
		return 1
	}
	return 0
}

func (p Point) Cut(from, to float64) Piece { return Point(min(max(float64(p), from), to)) }
func (p Point) Below(x float64) float64    { return p.Mass(math.Inf(-1), x) }
func (p Point) Mean() float64              { return float64(p) }
func (p Point) MeanExp(k float64) float64  { return math.Exp(k * float64(p)) }

// Flat is uniform. It stands for a row that is only known state by state.
type Flat struct{}

func (Flat) Mass(from, to float64) float64 { return to - from }
func (Flat) Cut(from, to float64) Piece    { return flatPiece{from, to} }

type flatPiece struct{ from, to float64 }

func (p flatPiece) Below(x float64) float64 { return (x - p.from) / (p.to - p.from) }
func (p flatPiece) Mean() float64           { return (p.from + p.to) / 2 }

func (p flatPiece) MeanExp(k float64) float64 {
	width := k * (p.to - p.from)
	return math.Exp(k*p.from) * math.Expm1(width) / width
}
