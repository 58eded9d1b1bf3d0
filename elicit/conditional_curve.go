package elicit

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/elicit/internal/shape"
)

// addCurve adds the node's curve, times weight, under a posterior of its
// family's cells from the start of a row on.
func (c *Conditional) addCurve(curve *mixture, firstRow int, family []float64, weight float64) {
	size := curve.states()
	if c.parts != nil {
		c.addPartsCurves(curve, firstRow*size, family, weight)
		return
	}
	if c.mixtures != nil {
		joint := make([]float64, len(c.shapes)*size)
		c.eachPart(curve.edges, firstRow, len(family)/size, func(cell, part int, share float64) { joint[part] += share * family[cell] })
		firstRow, family = 0, joint
	}
	// Rows with one score have one shape; a sum for each keeps the mixture short.
	sums, order := map[shape.Shape][]float64{}, []shape.Shape(nil)
	for row := range len(family) / size {
		cells := family[row*size:][:size]
		if slices.Max(cells) == 0 {
			continue
		}
		if s := c.shapeOf(firstRow + row); sums[s] != nil {
			floats.Add(sums[s], cells)
		} else {
			sums[s] = slices.Clone(cells)
			order = append(order, s)
		}
	}
	for _, s := range order {
		curve.add(s, sums[s], weight)
	}
}

func (c *Conditional) addPartsCurves(curve *mixture, firstCell int, family []float64, weight float64) {
	families, starts := make([][]float64, len(c.parts)), make([]int, len(c.parts))
	for i, p := range family {
		c.eachOrigin(firstCell+i, func(part, cell int, share float64) {
			if families[part] == nil {
				starts[part] = cell
			}
			families[part] = append(families[part], share*p)
		})
	}
	for i, part := range c.parts {
		part.addCurve(curve, starts[i]/curve.states(), families[i], weight)
	}
}

// curveIn returns the node's curve given a row of its table and its state.
func (c *Conditional) curveIn(row, state int) *mixture {
	curve := newMixture(&c.model.Nodes[c.node])
	cells := make([]float64, curve.states())
	cells[state] = 1
	c.addCurve(curve, row, cells, 1)
	return curve
}

// Quantile returns the value that the node stays below with some chance, given a row of its table.
func (c *Conditional) Quantile(row int, share float64) float64 {
	n := &c.model.Nodes[c.node]
	curve := newMixture(n)
	c.addCurve(curve, row, c.Table[row*n.Size():][:n.Size()], 1)
	return curve.Quantile(share)
}

func (c *Conditional) shapeOf(row int) shape.Shape {
	if c.shapes == nil {
		return shape.Flat{}
	}
	return c.shapes[row]
}

// eachPart says which share of each cell in some rows of mixtures belongs to which
// part: a pair of a shape and a state, numbered like a cell.
func (c *Conditional) eachPart(edges []float64, firstRow, rows int, visit func(cell, part int, share float64)) {
	size := len(edges) - 1
	bars := make([]float64, len(c.shapes)*size)
	for i, s := range c.shapes {
		shape.FillBars(bars[i*size:][:size], s, edges)
	}
	for row, shares := range c.mixtures()[firstRow:][:rows] {
		for state := range size {
			mass := 0.0
			for _, s := range shares {
				mass += s.weight * bars[int(s.curve)*size+state]
			}
			for _, s := range shares {
				part, share := int(s.curve)*size+state, s.weight
				// Only learning can put records where the shapes have no mass.
				if mass > 0 {
					share *= bars[part] / mass
				}
				visit(row*size+state, part, share)
			}
		}
	}
}

// CellMeans returns the node's mean within each cell of its table, in its unit.
func (c *Conditional) CellMeans() (means []float64) {
	if c.parts != nil {
		return c.partsCellMeans()
	}
	n := &c.model.Nodes[c.node]
	if c.Values != nil {
		for _, value := range c.Values {
			means = append(means, slices.Repeat([]float64{value}, n.Size())...)
		}
		return means
	}
	cutter, size := newCutter(n), n.Size()
	means = make([]float64, cmp.Or(len(c.shapes)*size, len(c.Table)))
	known, everyState := map[shape.Shape][]float64{}, slices.Repeat([]float64{1}, size)
	for row := range len(means) / size {
		s, own := c.shapeOf(row), means[row*size:][:size]
		if earlier := known[s]; earlier != nil {
			copy(own, earlier)
		} else {
			cutter.fillMeans(own, s, everyState)
			known[s] = own
		}
	}
	if c.mixtures == nil {
		return means
	}
	mixed := make([]float64, len(c.Table))
	c.eachPart(cutter.edges, 0, len(c.Table)/size, func(cell, part int, share float64) { mixed[cell] += share * means[part] })
	return mixed
}

func (c *Conditional) partsCellMeans() []float64 {
	own := make([][]float64, len(c.parts))
	for i, part := range c.parts {
		own[i] = part.CellMeans()
	}
	means := make([]float64, len(c.Table))
	for cell := range means {
		c.eachOrigin(cell, func(part, origin int, share float64) { means[cell] += share * own[part][origin] })
	}
	return means
}
