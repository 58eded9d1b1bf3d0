package elicit

import (
	"math"
)

// Curve is a node's distribution over its scale, finer than its states: a
// mixture of pieces of Normals, each within one state.
type Curve struct {
	scale  *Scale
	edges  []float64
	pieces [][]piece // by state
}

// Summary describes a curve in the node's unit.
type Summary struct {
	Mean float64 `json:"mean"`
	P10  float64 `json:"p10"`
	P50  float64 `json:"p50"`
	P90  float64 `json:"p90"`
}

// piece is a Normal cut to one state.
type piece struct {
	Normal
	from, to float64
	weight   float64
	logMass  float64 // of the whole Normal between from and to
	shape    shape
}

type shape uint8

const (
	bell shape = iota
	point
	flat
)

// flatCurve stands for a row that is only known state by state.
var flatCurve = Normal{Sigma: math.Inf(1)}

// negligible is the weight below which a piece cannot move a summary.
const negligible = 1e-18

func newCurve(node *Node) *Curve {
	return &Curve{scale: node.Scale, edges: node.InnerEdges(), pieces: make([][]piece, len(node.States))}
}

// CurveOf returns the curve of one Normal on a node's scale.
func CurveOf(node *Node, normal Normal) *Curve {
	c := newCurve(node)
	for state, weight := range normal.Bars(c.edges) {
		c.add(normal, state, weight)
	}
	return c
}

func (c *Curve) add(normal Normal, state int, weight float64) {
	if weight >= negligible {
		p := newPiece(normal, c.edges[state], c.edges[state+1])
		p.weight = weight
		c.pieces[state] = append(c.pieces[state], p)
	}
}

func newPiece(normal Normal, from, to float64) piece {
	p := piece{Normal: normal, from: from, to: to}
	switch {
	case normal == flatCurve:
		p.shape = flat
	case normal.isPoint():
		p.shape, p.Mu = point, min(max(p.Mu, p.from), p.to)
	default:
		p.logMass = logStandardMass(p.z(p.from), p.z(p.to))
		// So far out that all of the piece is at its near end, to the last digit.
		if !(p.logMass > -1e9) {
			p.shape, p.Mu = point, min(max(p.Mu, p.from), p.to)
		}
	}
	return p
}

// below is the share of the piece at or below x, which is within its state.
func (p *piece) below(x float64) float64 {
	switch {
	case p.shape == flat:
		return (x - p.from) / (p.to - p.from)
	case p.shape == bell:
		return math.Exp(logStandardMass(p.z(p.from), p.z(x)) - p.logMass)
	case x >= p.Mu-edgeTolerance:
		return 1
	}
	return 0
}

// mean is in the scale's unit.
func (p *piece) mean(scale *Scale) float64 {
	least, most := scale.Outward(p.from), scale.Outward(p.to)
	logarithmic := scale != nil && scale.Log
	var mean float64
	switch {
	case p.shape == point:
		mean = scale.Outward(p.Mu)
	case p.shape == flat && logarithmic:
		mean = (most - least) / math.Log(most/least)
	case p.shape == flat:
		mean = (least + most) / 2
	case logarithmic:
		// The value is Min·e^(kx), and e^(kx) times a Normal is a shifted Normal.
		k := math.Log(scale.Max/scale.Min) / 100
		shift := k * p.Sigma
		mean = scale.Min * math.Exp(k*p.Mu+shift*shift/2+logStandardMass(p.z(p.from)-shift, p.z(p.to)-shift)-p.logMass)
	default:
		density := func(x float64) float64 { return math.Exp(logStandardDensity(p.z(x)) - p.logMass) }
		mean = scale.Outward(p.Mu + p.Sigma*(density(p.from)-density(p.to)))
	}
	return min(max(mean, least), most)
}

func (c *Curve) massOf(state int) (mass float64) {
	for i := range c.pieces[state] {
		mass += c.pieces[state][i].weight
	}
	return mass
}

func (c *Curve) massBelow(state int, x float64) (mass float64) {
	for i := range c.pieces[state] {
		mass += c.pieces[state][i].weight * c.pieces[state][i].below(x)
	}
	return mass
}

// Mean returns the expected value.
func (c *Curve) Mean() (mean float64) {
	for _, pieces := range c.pieces {
		for i := range pieces {
			mean += pieces[i].weight * pieces[i].mean(c.scale)
		}
	}
	return mean
}

// Within returns the chance that the value is at most limit.
func (c *Curve) Within(limit float64) (chance float64) {
	if least, most := c.scale.Ends(); limit < least {
		return 0
	} else if limit >= most {
		return 1
	}
	state, x := 0, c.scale.Inward(limit)
	for ; state+1 < len(c.pieces) && x >= c.edges[state+1]; state++ {
		chance += c.massOf(state)
	}
	return min(chance+c.massBelow(state, x), 1)
}

// Quantile returns the least value with the given share of the curve at or below it.
func (c *Curve) Quantile(share float64) float64 {
	state := 0
	for ; state+1 < len(c.pieces) && c.massOf(state) < share-1e-15; state++ {
		share -= c.massOf(state)
	}
	x := firstRise(c.edges[state], c.edges[state+1], func(x float64) float64 { return c.massBelow(state, x) - share })
	for _, p := range c.pieces[state] {
		if p.shape == point && math.Abs(x-p.Mu) <= 2*edgeTolerance {
			x = p.Mu
		}
	}
	return c.scale.Outward(x)
}

// firstRise finds where a rising function reaches 0, by false position in its
// Illinois form, with a halving now and then for functions that jump.
func firstRise(low, high float64, f func(float64) float64) float64 {
	const tolerance = 1e-11
	atLow, atHigh, lastSide := f(low), f(high), 0
	if atLow >= 0 {
		return low
	}
	for step := 1; atHigh >= 0 && high-low > tolerance; step++ {
		x := low - atLow*(high-low)/(atHigh-atLow)
		x = min(max(x, low+tolerance/2), high-tolerance/2)
		if step > 8 && step%2 == 0 {
			x = (low + high) / 2
		}
		if at := f(x); at < 0 {
			low, atLow = x, at
			if lastSide < 0 {
				atHigh /= 2
			}
			lastSide = -1
		} else {
			high, atHigh = x, at
			if lastSide > 0 {
				atLow /= 2
			}
			lastSide = 1
		}
	}
	return high
}

// Summary returns the mean and the 10th, 50th and 90th percentiles.
func (c *Curve) Summary() Summary {
	return Summary{Mean: c.Mean(), P10: c.Quantile(0.1), P50: c.Quantile(0.5), P90: c.Quantile(0.9)}
}
