package elicit

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/elicit/internal/shape"
)

// cutter cuts shapes at the edges of a node's states.
type cutter struct {
	scale *Scale
	// edges are places on the line, and bounds the same in the node's unit.
	edges, bounds []float64
}

func newCutter(node *Node) cutter {
	c := cutter{scale: node.Scale, edges: node.InnerEdges()}
	c.bounds = make([]float64, len(c.edges))
	for i, edge := range c.edges {
		c.bounds[i] = c.scale.Outward(edge)
	}
	return c
}

func (c cutter) states() int { return len(c.edges) - 1 }

// meanOf returns a piece's mean, in the unit.
func (c cutter) meanOf(piece shape.Piece) float64 {
	if _, isPoint := piece.(shape.Point); c.scale.logRate() != 0 && !isPoint {
		return c.scale.Min * piece.MeanExp(c.scale.logRate())
	}
	return c.scale.Outward(piece.Mean())
}

// fillMeans gives a shape's mean, in the unit, within each state that has weight, and 0 for the others.
func (c cutter) fillMeans(means []float64, s shape.Shape, weights []float64) {
	normal, quick := s.(shape.Normal)
	quick = quick && c.scale.logRate() != 0
	if quick {
		normal.FillMeansExp(means, c.edges, c.scale.logRate())
		floats.Scale(c.scale.Min, means)
	}
	for state, mean := range means {
		if weights[state] == 0 {
			means[state] = 0
			continue
		}
		if !quick || math.IsNaN(mean) {
			mean = c.meanOf(s.Cut(c.edges[state], c.edges[state+1]))
		}
		means[state] = min(max(mean, c.bounds[state]), c.bounds[state+1])
	}
}

// mixture is a distribution made of pieces of shapes, each within one state.
// A large panel has millions of pieces, so they are cut when a figure needs them.
// No shape may be added after the first figure.
type mixture struct {
	cutter
	shapes []shape.Shape
	// weights has, for each shape, that of its piece in each state, and masses their sum by state.
	weights [][]float64
	masses  []float64
	cuts    []cut // by state
	mean    func() float64
}

type cut struct {
	once   sync.Once
	pieces []weightedPiece
}

type weightedPiece struct {
	shape.Piece
	weight float64
	// shape is what the piece was cut from.
	shape shape.Shape
}

func newMixture(node *Node) *mixture {
	c := &mixture{cutter: newCutter(node), masses: make([]float64, node.Size()), cuts: make([]cut, node.Size())}
	c.mean = sync.OnceValue(c.findMean)
	return c
}

// add puts in a shape's piece in each state, by the state's weight times a factor.
func (c *mixture) add(s shape.Shape, weights []float64, factor float64) {
	// negligible is the weight below which a piece cannot move a summary.
	const negligible = 1e-18
	own := make([]float64, len(weights))
	for state, weight := range weights {
		if weight*factor >= negligible {
			own[state] = weight * factor
			c.masses[state] += own[state]
		}
	}
	if slices.Max(own) > 0 {
		c.shapes = append(c.shapes, s)
		c.weights = append(c.weights, own)
	}
}

func (c *mixture) piecesIn(state int) []weightedPiece {
	own := &c.cuts[state]
	own.once.Do(func() {
		for i, s := range c.shapes {
			if weight := c.weights[i][state]; weight > 0 {
				own.pieces = append(own.pieces, weightedPiece{s.Cut(c.edges[state], c.edges[state+1]), weight, s})
			}
		}
	})
	return own.pieces
}

func massBelow(pieces []weightedPiece, x float64) (mass float64) {
	for _, p := range pieces {
		mass += p.weight * p.Below(x)
	}
	return mass
}

func (c *mixture) Mean() float64 { return c.mean() }

func (c *mixture) findMean() (mean float64) {
	means := make([]float64, c.states())
	for i, s := range c.shapes {
		c.fillMeans(means, s, c.weights[i])
		mean += floats.Dot(c.weights[i], means)
	}
	return mean
}

func (c *mixture) Within(limit float64) (chance float64) {
	if least, most := c.scale.Ends(); limit < least {
		return 0
	} else if limit >= most {
		return 1
	}
	state, x := 0, c.scale.Inward(limit)
	for ; state+1 < c.states() && x >= c.edges[state+1]; state++ {
		chance += c.masses[state]
	}
	return min(chance+massBelow(c.piecesIn(state), x), 1)
}

func (c *mixture) Quantile(share float64) float64 {
	state := 0
	for ; state+1 < c.states() && c.masses[state] < share-1e-15; state++ {
		share -= c.masses[state]
	}
	pieces := c.piecesIn(state)
	return c.solve(state, pieces, func(x float64) float64 { return massBelow(pieces, x) - share })
}

// span returns a state's edges, with an infinite one drawn in to where its pieces end.
func (c cutter) span(state int, pieces []weightedPiece) (from, to float64) {
	from, to = c.edges[state], c.edges[state+1]
	if !math.IsInf(to-from, 0) {
		return from, to
	}
	least, most := math.Inf(1), math.Inf(-1)
	for _, p := range pieces {
		reach := shape.Reach(p.shape)
		least = min(least, reach.From)
		most = max(most, reach.To)
	}
	return min(max(least, from), to), max(min(most, to), from)
}

// solve returns the value in a state at which a rising function of the place reaches 0.
func (c cutter) solve(state int, pieces []weightedPiece, rising func(x float64) float64) float64 {
	from, to := c.span(state, pieces)
	x := shape.FirstRise(from, to, rising)
	for _, p := range pieces {
		if point, ok := p.Piece.(shape.Point); ok && math.Abs(x-float64(point)) <= 2*shape.Tolerance {
			x = float64(point)
		}
	}
	return c.scale.Outward(x)
}

func (c *mixture) Excess(limit float64) (excess float64) {
	least, _ := c.scale.Ends()
	if limit <= least {
		return c.Mean() - limit
	}
	x := c.scale.Inward(limit)
	for state := range c.states() {
		from, to := max(c.edges[state], x), c.edges[state+1]
		if from >= to {
			continue
		}
		lowest := c.scale.Outward(from)
		for _, p := range c.piecesIn(state) {
			above, piece := 1.0, p.Piece
			if from > c.edges[state] {
				above, piece = 1-p.Below(from), p.shape.Cut(from, to)
			}
			mean := min(max(c.meanOf(piece), lowest), c.bounds[state+1])
			excess += p.weight * above * (mean - limit)
		}
	}
	return excess
}
