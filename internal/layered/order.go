package layered

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	orderSweeps = 16
	// A graph gets about startBudget / cells fresh starts, since a single crossing shows in a small one.
	startBudget = 3000
	maxStarts   = 20
)

// untangle sorts each row by the mean place of its cells' neighbours, down and
// up in turn, and keeps the order with the fewest crossings.
func (g *grid) untangle() {
	g.centreSharedLanes()
	best, fewest := g.copyRows(), g.crossings()
	shuffler := rand.New(rand.NewPCG(1, 0)) // the same graph must always look the same
	for start := range min(1+startBudget/len(slices.Concat(g.rows...)), maxStarts) {
		if start > 0 {
			g.sweep(above, func(row []*cell) {
				shuffler.Shuffle(len(row), func(i, j int) { row[i], row[j] = row[j], row[i] })
				renumber(row)
			})
		}
		for sweep := 0; sweep < orderSweeps && fewest > 0; sweep++ {
			g.sweep(sweep%2, func(row []*cell) { sortByNeighbours(row, sweep%2) })
			g.sweep(sweep%2, swapNeighbours)
			if crossings := g.crossings(); crossings < fewest {
				best, fewest = g.copyRows(), crossings
			}
		}
	}
	g.rows = best
	g.sweep(above, renumber)
}

// centreSharedLanes starts each row with its lanes in the middle, where a lane
// that gathers arcs from both sides belongs.
func (g *grid) centreSharedLanes() {
	for _, row := range g.rows {
		if boxes := slices.IndexFunc(row, func(c *cell) bool { return c.box < 0 }); boxes > 0 {
			copy(row, slices.Concat(row[:boxes/2], row[boxes:], row[boxes/2:boxes]))
			renumber(row)
		}
	}
}

func (g *grid) copyRows() [][]*cell {
	rows := make([][]*cell, len(g.rows))
	for r, row := range g.rows {
		rows[r] = slices.Clone(row)
	}
	return rows
}

func renumber(row []*cell) {
	for place, c := range row {
		c.place = place
	}
}

// sortByNeighbours leaves the cells without neighbours on that side in their places.
func sortByNeighbours(row []*cell, side int) {
	var movable []*cell
	for _, c := range row {
		c.x = 0
		if len(c.neighbours[side]) > 0 {
			for _, n := range c.neighbours[side] {
				c.x += float64(n.place)
			}
			c.x /= float64(len(c.neighbours[side]))
			movable = append(movable, c)
		}
	}
	slices.SortStableFunc(movable, func(a, b *cell) int { return cmp.Compare(a.x, b.x) })
	for place, c := range row {
		if len(c.neighbours[side]) > 0 {
			row[place], movable = movable[0], movable[1:]
		}
	}
	renumber(row)
}

// swapNeighbours exchanges two cells that stand side by side where fewer arcs then cross.
func swapNeighbours(row []*cell) {
	for place := 1; place < len(row); place++ {
		left, right, gain := row[place-1], row[place], 0
		for side := range left.neighbours {
			for _, a := range left.neighbours[side] {
				for _, b := range right.neighbours[side] {
					gain += cmp.Compare(a.place, b.place)
				}
			}
		}
		if gain > 0 {
			row[place-1], row[place] = right, left
			right.place, left.place = place-1, place
		}
	}
}

// crossings counts with a Fenwick tree (Barth, Jünger and Mutzel, 2002).
func (g *grid) crossings() (total int) {
	for r, row := range g.rows[:len(g.rows)-1] {
		ends, seen := make([]int, len(g.rows[r+1])+1), 0
		for _, c := range row {
			for _, n := range c.neighbours[below] {
				total += seen
				for i := n.place + 1; i > 0; i -= i & -i {
					total -= ends[i]
				}
			}
			for _, n := range c.neighbours[below] {
				seen++
				for i := n.place + 1; i < len(ends); i += i & -i {
					ends[i]++
				}
			}
		}
	}
	return total
}
