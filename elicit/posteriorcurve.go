package elicit

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// addCurve adds to c the node's curve under a posterior that has its family, times weight.
func (f *form) addCurve(c *Curve, family []float64, weight float64) {
	size := len(c.pieces)
	if f.curves == nil {
		for cell, p := range family {
			c.add(flatCurve, cell%size, weight*p)
		}
		return
	}
	joint := family
	if f.mixtures != nil {
		joint = f.unmix(family, c.edges)
	}
	// Rows with one score have one curve; a sum for each keeps the mixture short.
	sums, order := map[Normal][]float64{}, []Normal(nil)
	for row, curve := range f.curves {
		if cells := joint[row*size:][:size]; sums[curve] != nil {
			floats.Add(sums[curve], cells)
		} else if slices.Max(cells) > 0 {
			sums[curve], order = slices.Clone(cells), append(order, curve)
		}
	}
	for _, curve := range order {
		for state, p := range sums[curve] {
			c.add(curve, state, weight*p)
		}
	}
}

// unmix turns the posterior of (row, state) into that of (curve, state).
func (f *form) unmix(family, edges []float64) []float64 {
	size := len(edges) - 1
	bars, joint := make([]float64, len(f.curves)*size), make([]float64, len(f.curves)*size)
	for i, curve := range f.curves {
		curve.fillBars(bars[i*size:][:size], edges)
	}
	for row, shares := range f.mixtures() {
		for state, p := range family[row*size:][:size] {
			mass := 0.0
			for _, s := range shares {
				mass += s.weight * bars[int(s.curve)*size+state]
			}
			for _, s := range shares {
				// Only learning can put records where the curves have no mass.
				if at := int(s.curve)*size + state; mass > 0 {
					joint[at] += p * s.weight * bars[at] / mass
				} else {
					joint[at] += p * s.weight
				}
			}
		}
	}
	return joint
}
