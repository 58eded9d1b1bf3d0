package elicit

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// addCurve adds to c the node's curve under a posterior that has its family, times weight.
func (f *form) addCurve(c *Curve, family []float64, weight float64) {
	size := len(c.pieces)
	if f.curves == nil {
		marginal := make([]float64, size)
		for row := range slices.Chunk(family, size) {
			floats.Add(marginal, row)
		}
		for state, p := range marginal {
			c.add(flatCurve, state, weight*p)
		}
		return
	}
	joint := family
	if f.mixtures != nil {
		joint = make([]float64, len(f.curves)*size)
		f.eachPart(c.edges, func(cell, part int, share float64) { joint[part] += share * family[cell] })
	}
	// Rows with one score have one curve; a sum for each keeps the mixture short.
	sums, order := map[Normal][]float64{}, []Normal(nil)
	for row, curve := range f.curves {
		if cells := joint[row*size:][:size]; sums[curve] != nil {
			floats.Add(sums[curve], cells)
		} else if slices.Max(cells) > 0 {
			sums[curve] = slices.Clone(cells)
			order = append(order, curve)
		}
	}
	for _, curve := range order {
		for state, p := range sums[curve] {
			c.add(curve, state, weight*p)
		}
	}
}

// eachPart says which share of each cell of a table of mixtures belongs to which
// part: a pair of a curve and a state, numbered like a cell.
func (f *form) eachPart(edges []float64, visit func(cell, part int, share float64)) {
	size := len(edges) - 1
	bars := make([]float64, len(f.curves)*size)
	for i, curve := range f.curves {
		curve.fillBars(bars[i*size:][:size], edges)
	}
	for row, shares := range f.mixtures() {
		for state := range size {
			mass := 0.0
			for _, s := range shares {
				mass += s.weight * bars[int(s.curve)*size+state]
			}
			for _, s := range shares {
				// Only learning can put records where the curves have no mass.
				part, share := int(s.curve)*size+state, s.weight
				if mass > 0 {
					share *= bars[part] / mass
				}
				visit(row*size+state, part, share)
			}
		}
	}
}
