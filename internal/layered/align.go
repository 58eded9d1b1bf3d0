package layered

import (
	"math"
	"slices"
)

const alignSweeps = 24

// align gives each cell its x. Row by row, it minimises the squared sideways
// length of the arcs, keeping the cells in order and apart.
func (g *grid) align() {
	widest := 0.0
	for _, row := range g.rows {
		offsets := packed(row)
		for i, c := range row {
			c.x = offsets[i] - offsets[len(row)-1]/2
		}
		widest = max(widest, offsets[len(row)-1])
	}
	for sweep := range alignSweeps {
		g.sweep(sweep%2, func(row []*cell) { alignRow(row, 0.55*widest) })
	}
	g.sweep(above, straightenLanes)
	left := math.Inf(1)
	for _, row := range g.rows {
		left = min(left, row[0].x-row[0].width/2)
	}
	for _, row := range g.rows {
		for _, c := range row {
			c.x = math.Round(c.x - left)
		}
	}
}

// packed returns the centres of a row's cells when they stand as close as they may.
func packed(row []*cell) []float64 {
	offsets := make([]float64, len(row))
	for i := 1; i < len(row); i++ {
		gap := float64(boxGap)
		if row[i-1].box < 0 && row[i].box < 0 {
			gap = laneGap
		} else if row[i-1].box < 0 || row[i].box < 0 {
			gap = (boxGap + laneGap) / 2
		}
		offsets[i] = offsets[i-1] + (row[i-1].width+row[i].width)/2 + gap
	}
	return offsets
}

// alignRow is isotonic regression by pooling adjacent violators: cells that
// would overlap move as one block. No centre ends further than reach from 0.
func alignRow(row []*cell, reach float64) {
	type block struct {
		first       int
		sum, weight float64
	}
	offsets, blocks := packed(row), make([]block, 0, len(row))
	for i, c := range row {
		const inertia = 0.01 // holds a cell without neighbours in place
		b := block{i, inertia * (c.x - offsets[i]), inertia}
		for _, side := range c.neighbours {
			for _, n := range side {
				weight := 1.0
				if c.box < 0 && n.box < 0 {
					weight = 6 // straight lanes are the easiest to follow
				}
				b.sum, b.weight = b.sum+weight*(n.x-offsets[i]), b.weight+weight
			}
		}
		for last := len(blocks) - 1; last >= 0 && blocks[last].sum/blocks[last].weight > b.sum/b.weight; last-- {
			b = block{blocks[last].first, blocks[last].sum + b.sum, blocks[last].weight + b.weight}
			blocks = blocks[:last]
		}
		blocks = append(blocks, b)
	}
	for i := len(row) - 1; i >= 0; i-- {
		if i < blocks[len(blocks)-1].first {
			blocks = blocks[:len(blocks)-1]
		}
		b := blocks[len(blocks)-1]
		row[i].x = min(max(b.sum/b.weight, -reach), reach-offsets[len(row)-1]) + offsets[i]
	}
}

// straightenLanes puts each lane right under its passage through the row above, where there is room.
func straightenLanes(row []*cell) {
	offsets := packed(row)
	straighten := func(i int) {
		c := row[i]
		upper := slices.IndexFunc(c.neighbours[above], func(n *cell) bool { return n.box < 0 })
		if c.box >= 0 || upper < 0 && len(c.neighbours[above]) > 1 {
			return
		}
		x := c.neighbours[above][max(upper, 0)].x
		if i > 0 {
			x = max(x, row[i-1].x+offsets[i]-offsets[i-1])
		}
		if i+1 < len(row) {
			x = min(x, row[i+1].x-offsets[i+1]+offsets[i])
		}
		c.x = x
	}
	// Lanes side by side make room for each other, first to the left and then to the right.
	for i := range row {
		straighten(i)
	}
	for i := range slices.Backward(row) {
		straighten(i)
	}
}
