package shape

import (
	"math"
)

// Normal is a Normal curve. With Sigma 0 it is a single point.
type Normal struct{ Mu, Sigma float64 }

// isPoint also covers a Sigma so small that dividing by it could overflow.
func (n Normal) isPoint() bool { return n.Sigma < 1e-100 }

func (n Normal) z(x float64) float64 { return (x - n.Mu) / n.Sigma }

// Toward moves the curve a share of the way to another.
func (n Normal) Toward(other Normal, share float64) Normal {
	return Normal{n.Mu + share*(other.Mu-n.Mu), n.Sigma + share*(other.Sigma-n.Sigma)}
}

func (n Normal) Mass(from, to float64) float64 {
	if n.isPoint() {
		return Point(n.Mu).Mass(from, to)
	}
	return standardMass(n.z(from), n.z(to))
}

// fillMasses is Mass between each two neighbouring edges, with one tail worked out for each edge.
func (n Normal) fillMasses(masses, edges []float64) {
	from := n.z(edges[0])
	fromTail := standardTail(from)
	for i := range masses {
		to := n.z(edges[i+1])
		toTail := standardTail(to)
		if from > centre || to < -centre {
			masses[i] = math.Abs(fromTail - toTail)
		} else {
			masses[i] = standardMass(from, to)
		}
		from, fromTail = to, toTail
	}
}

// FillMeansExp gives the MeanExp between each two neighbouring edges, faster than pieces
// do. It gives NaN where the masses are too small to divide, and a piece is needed.
func (n Normal) FillMeansExp(means, edges []float64, k float64) {
	const leastMass = 1e-150
	masses := make([]float64, len(means))
	n.fillMasses(masses, edges)
	shift := k * n.Sigma
	Normal{n.Mu + shift*n.Sigma, n.Sigma}.fillMasses(means, edges)
	factor := math.Exp(k*n.Mu + shift*shift/2)
	for i, shifted := range means {
		means[i] = math.NaN()
		if min(masses[i], shifted) > leastMass && !n.isPoint() && !math.IsInf(factor, 0) {
			means[i] = factor * (shifted / masses[i])
		}
	}
}

// LogMass is the logarithm of Mass, also where that underflows.
func (n Normal) LogMass(from, to float64) float64 { return logStandardMass(n.z(from), n.z(to)) }

func (n Normal) Cut(from, to float64) Piece {
	// Further out than this, all of the piece is at its near end, to the last digit.
	const leastLogMass = -1e9
	if logMass := n.LogMass(from, to); !n.isPoint() && logMass > leastLogMass {
		return &normalPiece{n, from, to, logMass}
	}
	return Point(n.Mu).Cut(from, to)
}

type normalPiece struct {
	Normal
	from, to, logMass float64
}

func (p *normalPiece) Below(x float64) float64 { return math.Exp(p.LogMass(p.from, x) - p.logMass) }

func (p *normalPiece) Mean() float64 {
	density := func(x float64) float64 { return math.Exp(logStandardDensity(p.z(x)) - p.logMass) }
	return p.Mu + p.Sigma*(density(p.from)-density(p.to))
}

// MeanExp uses that e^(kx) times a Normal is a shifted Normal.
func (p *normalPiece) MeanExp(k float64) float64 {
	shift := k * p.Sigma
	return math.Exp(k*p.Mu + shift*shift/2 + logStandardMass(p.z(p.from)-shift, p.z(p.to)-shift) - p.logMass)
}

// centre is how far from the mean, in standard deviations, a mass is not taken from the tails.
const centre = 0.5

// standardTail is the standard Normal's mass beyond a point, on the side away from the mean.
func standardTail(z float64) float64 { return math.Erfc(math.Abs(z)/math.Sqrt2) / 2 }

// standardMass is the standard Normal's mass between two points, each tail
// taken from its own side so that its digits survive.
func standardMass(from, to float64) float64 {
	switch {
	case from > centre:
		return standardTail(from) - standardTail(to)
	case to < -centre:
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
