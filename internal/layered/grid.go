package layered

import (
	"cmp"
	"slices"
)

// maxLaneCells bounds the summed length of the arcs that get lanes. Past it, the
// longest arcs run directly, behind the boxes.
const maxLaneCells = 40_000

// The two sides on which a cell has neighbours.
const (
	above = iota
	below
)

// cell is a box, or a lane's passage through one row.
type cell struct {
	// box is -1 for a lane.
	box, row   int
	x, width   float64
	place      int
	neighbours [2][]*cell
}

// grid is a graph whose arcs all join neighbouring rows.
type grid struct {
	rows  [][]*cell
	boxes []*cell
	// arrivals has, for each box and each of its parents, the parent's cell and then the arc's lanes.
	arrivals [][][]*cell
}

func newGrid(graph Graph, rowOf []int) *grid {
	g := &grid{rows: make([][]*cell, slices.Max(rowOf)+1), arrivals: make([][][]*cell, len(rowOf))}
	for v, row := range rowOf {
		g.boxes = append(g.boxes, g.add(&cell{box: v, row: row, width: graph.Sizes[v].Width}))
	}
	type arc struct{ from, to, skipped int }
	var arcs []arc
	longOut, longIn := make([]int, len(rowOf)), make([]int, len(rowOf))
	for v, parents := range graph.Parents {
		for _, p := range parents {
			arcs = append(arcs, arc{p, v, rowOf[v] - rowOf[p] - 1})
			if rowOf[v]-rowOf[p] > 1 {
				longOut[p]++
				longIn[v]++
			}
		}
	}
	slices.SortStableFunc(arcs, func(a, b arc) int { return cmp.Compare(a.skipped, b.skipped) })
	// A lane belongs to one box, and either leaves it or reaches it, so that sharing it never suggests an arc that is not there.
	type passage struct{ owner, row int }
	lanes, joined, budget := map[passage]*cell{}, map[[2]*cell]bool{}, maxLaneCells
	join := func(upper, lower *cell) {
		if pair := [2]*cell{upper, lower}; !joined[pair] {
			joined[pair] = true
			upper.neighbours[below] = append(upper.neighbours[below], lower)
			lower.neighbours[above] = append(lower.neighbours[above], upper)
		}
	}
	for _, a := range arcs {
		cells, owner := []*cell{g.boxes[a.from]}, a.to
		if longOut[a.from] > longIn[a.to] {
			owner = a.from
		}
		budget -= a.skipped
		if budget >= 0 {
			for row := rowOf[a.from] + 1; row < rowOf[a.to]; row++ {
				lane := lanes[passage{owner, row}]
				if lane == nil {
					lane = g.add(&cell{box: -1, row: row})
					lanes[passage{owner, row}] = lane
				}
				join(cells[len(cells)-1], lane)
				cells = append(cells, lane)
			}
			join(cells[len(cells)-1], g.boxes[a.to])
		}
		g.arrivals[a.to] = append(g.arrivals[a.to], cells)
	}
	return g
}

func (g *grid) add(c *cell) *cell {
	c.place = len(g.rows[c.row])
	g.rows[c.row] = append(g.rows[c.row], c)
	return c
}

// sweep visits the rows so that the one on the given side has just been visited.
func (g *grid) sweep(side int, visit func(row []*cell)) {
	for r := range g.rows {
		if side == below {
			r = len(g.rows) - 1 - r
		}
		visit(g.rows[r])
	}
}
