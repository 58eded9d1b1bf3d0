// Package neural holds the multilayer perceptron and its two trainers.
package neural

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// MaxUnits limits a hidden layer.
const MaxUnits = 1000

// Network is a perceptron with one or two hidden tanh layers and a linear output.
type Network struct {
	Hidden []int `json:"hidden"`
	// Weights holds, layer by layer and unit by unit, a weight for each unit of
	// the layer below and then a bias.
	Weights []float64 `json:"weights"`
}

// Predict returns the network's output for each row.
func (n *Network) Predict(x learner.Matrix) []float64 {
	l := newLayout(len(x.Columns), n.Hidden)
	return linalg.Map(x, l.forwardVectors-l.inputs, func(t linalg.Tile, out []float64) {
		copy(out, l.forward(n.Weights, t))
	})
}

// Validate implements learner.Model.
func (n *Network) Validate(inputs int) error {
	if len(n.Hidden) < 1 || len(n.Hidden) > 2 {
		return errors.New("it needs one or two hidden layers")
	}
	for _, units := range n.Hidden {
		if units < 1 || units > MaxUnits {
			return errors.New("a layer's size is out of range")
		}
	}
	return learner.CheckParameters("weights", newLayout(inputs, n.Hidden).weights, n.Weights...)
}

// layer says where a layer's numbers lie among the weights and a tile's vectors.
type layer struct {
	units int
	fanIn int // the units of the layer below, and the bias
	first int // of its weights
	// in, out and slope are the first vectors of its inputs, its outputs, and the
	// derivatives by its units' sums.
	in, out, slope int
}

func (l layer) of(weights []float64) []float64 { return weights[l.first : l.first+l.units*l.fanIn] }

// layout places a network in a tile: the inputs, a vector of ones, the first
// layer's outputs, ones, and so on to the output; then every layer's slopes.
type layout struct {
	layers                  []layer
	inputs, weights         int
	forwardVectors, vectors int
}

func newLayout(inputs int, hidden []int) layout {
	l := layout{inputs: inputs}
	in, below := 0, inputs
	for _, units := range append(hidden[:len(hidden):len(hidden)], 1) {
		l.layers = append(l.layers, layer{units: units, fanIn: below + 1, first: l.weights, in: in, out: in + below + 1})
		l.weights += units * (below + 1)
		in, below = in+below+1, units
	}
	l.forwardVectors, l.vectors = in+1, in+1
	for i := range l.layers {
		l.layers[i].slope = l.vectors
		l.vectors += l.layers[i].units
	}
	return l
}

func (l *layout) output() layer { return l.layers[len(l.layers)-1] }

// randomWeights starts small, so that the network is nearly linear until the data asks for more.
func (l *layout) randomWeights(random *rand.Rand) []float64 {
	weights := make([]float64, l.weights)
	for _, y := range l.layers {
		bound := math.Sqrt(2 / float64(y.fanIn+y.units))
		for i := range y.of(weights) {
			weights[y.first+i] = bound * (2*random.Float64() - 1)
		}
	}
	return weights
}

// forward fills in every layer's outputs, and returns the last one's.
func (l *layout) forward(weights []float64, t linalg.Tile) []float64 {
	for i, y := range l.layers {
		linalg.Fill(t.Vector(y.out-1), 1)
		out := t.Vectors(y.out, y.units)
		clear(out)
		y.addSums(out, weights, t)
		if i < len(l.layers)-1 {
			simd.Tanh(out)
		}
	}
	return t.Vector(l.output().out)
}

// addSums adds each unit's weighted sum of its inputs to that unit's vector in out.
func (l layer) addSums(out, weights []float64, t linalg.Tile) {
	in := t.Vectors(l.in, l.fanIn)
	for u := range l.units {
		simd.Combine(out[u*t.Rows:][:t.Rows], weights[l.first+u*l.fanIn:][:l.fanIn], in, t.Rows)
	}
}

// backward fills in the hidden layers' slopes from the output's, after forward.
func (l *layout) backward(weights []float64, t linalg.Tile) {
	var buffer [32]float64
	for i := len(l.layers) - 1; i > 0; i-- {
		above, y := l.layers[i], l.layers[i-1]
		slopes := t.Vectors(y.slope, y.units)
		clear(slopes)
		for u := range y.units {
			outgoing := buffer[:0]
			for k := range above.units {
				outgoing = append(outgoing, weights[above.first+k*above.fanIn+u])
			}
			simd.Combine(t.Vector(y.slope+u), outgoing, t.Vectors(above.slope, above.units), t.Rows)
		}
		simd.TanhSlope(slopes, t.Vectors(y.out, y.units))
	}
}

// addGradient adds, for each weight, the sum over rows of its input times its unit's slope.
func (l *layout) addGradient(gradient []float64, t linalg.Tile) {
	for _, y := range l.layers {
		simd.AddDots(y.of(gradient), y.fanIn, t.Vectors(y.slope, y.units), t.Vectors(y.in, y.fanIn), t.Rows)
	}
}
