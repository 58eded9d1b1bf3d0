package tree

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/internal/simd"
)

const (
	// A node with at least tableRows rows that tries every column keeps a histogram
	// of each, so that its larger child gets its own by subtraction. The other two
	// limits bound the memory that this takes.
	tableRows    = 1024
	tableColumns = 4096
	tableDepth   = 24
	// parallelCells is the least work for which a table is filled on all cores.
	parallelCells = 1 << 15
	// checkRows is the least node that looks for a cancelled context.
	checkRows = 128
)

// Shape says how a tree grows.
type Shape struct {
	// MaxDepth is the greatest number of splits above a leaf; 0 means no limit.
	MaxDepth int
	// MinLeaf is the least number of distinct rows in a leaf.
	MinLeaf int
	// Columns is how many random columns a node tries; more if none of them splits it.
	Columns int
	// Bootstrap grows the tree on rows drawn with replacement.
	Bootstrap bool
	// RandomCuts tries one random cut in each column instead of all.
	RandomCuts bool
}

// Grower grows trees one after another, reusing its memory.
type Grower struct {
	// Leaf, if set, is given the rows and mean target of each leaf, and returns
	// the leaf's value.
	Leaf func(rows []int, mean float64) float64

	bins    *Bins
	shape   Shape
	target  []float64
	random  *rand.Rand
	samples []sample
	spare   []sample
	rows    []int
	order   []int // of the columns, shuffled as they are tried
	scratch histogram
	ones    []tally       // of each rare column in a node; nil unless their lists pay
	tables  [][]histogram // those not in use
	nodes   []node
}

// NewGrower returns a grower of trees of that shape.
func NewGrower(bins *Bins, shape Shape) *Grower {
	shape.Columns = min(shape.Columns, len(bins.columns))
	g := &Grower{
		bins: bins, shape: shape,
		samples: make([]sample, bins.rows), spare: make([]sample, bins.rows), order: make([]int, len(bins.columns)),
	}
	if bins.lists != nil && bins.lists.perRow() <= shape.Columns {
		g.ones = make([]tally, len(bins.columns))
	}
	return g
}

// Grow returns a tree that fits target. random may be nil if the shape leaves
// nothing to chance; then the first of equally good columns is taken.
func (g *Grower) Grow(ctx context.Context, target []float64, random *rand.Rand) (Tree, error) {
	g.target, g.random, g.nodes = target, random, g.nodes[:0]
	for j := range g.order {
		g.order[j] = j
	}
	samples, total := g.draw()
	var table []histogram
	if g.usesTable(len(samples), 0) {
		table = g.fillTable(ctx, samples)
	}
	g.grow(ctx, samples, total, 0, table)
	return slices.Clone(g.nodes), ctx.Err()
}

func (g *Grower) draw() ([]sample, tally) {
	samples := g.samples
	if g.shape.Bootstrap {
		clear(samples)
		for range samples {
			samples[g.random.IntN(len(samples))].weight++
		}
	}
	var total tally
	n := 0
	for i, y := range g.target {
		weight := uint32(1)
		if g.shape.Bootstrap {
			weight = samples[i].weight
		}
		samples[n] = sample{y * float64(weight), uint32(i), weight}
		total.sum += samples[n].sum
		n += simd.One(weight > 0)
	}
	total.counts = uint64(n)*oneRow | uint64(len(samples))
	return samples[:n], total
}

// grow appends the subtree for samples. table holds their histograms, or is nil.
func (g *Grower) grow(ctx context.Context, samples []sample, total tally, depth int, table []histogram) {
	best := split{gain: -1}
	if g.maySplit(len(samples), depth) && !g.isPure(samples) && (len(samples) < checkRows && table == nil || ctx.Err() == nil) {
		best = g.bestSplit(samples, total, table)
	}
	if best.gain < 0 {
		g.release(table)
		g.nodes = append(g.nodes, node{value: g.leafValue(samples), column: leaf})
		return
	}
	partition(best.bin, g.bins.columns[best.column].bins, samples, g.spare)
	left, right := samples[:best.left.rows()], samples[best.left.rows():]
	var leftTable, rightTable []histogram
	if len(left) < len(right) {
		leftTable, rightTable = g.splitTable(ctx, table, left, len(right), depth+1)
	} else {
		rightTable, leftTable = g.splitTable(ctx, table, right, len(left), depth+1)
	}
	at := len(g.nodes)
	g.nodes = append(g.nodes, node{value: best.threshold, column: int32(best.column)})
	g.grow(ctx, left, best.left, depth+1, leftTable)
	g.nodes[at].right = int32(len(g.nodes))
	g.grow(ctx, right, total.minus(best.left), depth+1, rightTable)
}

func (g *Grower) maySplit(rows, depth int) bool {
	return rows >= 2*g.shape.MinLeaf && (g.shape.MaxDepth == 0 || depth < g.shape.MaxDepth)
}

func (g *Grower) isPure(samples []sample) bool {
	first := g.target[samples[0].row]
	for _, s := range samples[1:] {
		if g.target[s.row] != first {
			return false
		}
	}
	return true
}

// leafValue adds the samples up afresh: totals found by subtraction carry
// rounding errors, which could take a probability outside 0 to 1.
func (g *Grower) leafValue(samples []sample) float64 {
	var total tally
	for _, s := range samples {
		total.add(s)
	}
	mean := total.sum / total.weight()
	if g.Leaf == nil {
		return mean
	}
	g.rows = slices.Grow(g.rows[:0], len(samples))[:len(samples)]
	for i, s := range samples {
		g.rows[i] = int(s.row)
	}
	return g.Leaf(g.rows, mean)
}

func (g *Grower) bestSplit(samples []sample, total tally, table []histogram) split {
	s := newSearch(total, g.shape.MinLeaf)
	if g.ones != nil && table == nil {
		g.bins.lists.total(g.ones, samples)
	}
	for k := range g.order {
		if k >= g.shape.Columns && s.best.gain >= 0 {
			break
		}
		// Even when all columns are tried, a random order gives ties to none in particular.
		if g.random != nil {
			other := k + g.random.IntN(len(g.order)-k)
			g.order[k], g.order[other] = g.order[other], g.order[k]
		}
		switch j := g.order[k]; {
		case table != nil:
			s.scan(j, &g.bins.columns[j], &table[j])
		case g.ones != nil && g.bins.columns[j].rare:
			if s.offer(total.minus(g.ones[j])) {
				s.cutBetween(j, &g.bins.columns[j], 0, 1)
			}
		case g.shape.RandomCuts:
			s.tryRandomCut(j, &g.bins.columns[j], samples, g.random.Float64())
		default:
			s.tryColumn(j, &g.bins.columns[j], samples, &g.scratch)
		}
	}
	return s.best
}

func (g *Grower) usesTable(rows, depth int) bool {
	columns := len(g.bins.columns)
	return rows >= tableRows && depth < tableDepth && g.maySplit(rows, depth) &&
		g.shape.Columns == columns && columns <= tableColumns && !g.shape.RandomCuts
}

// splitTable turns a node's table into those of its children, if they use any.
func (g *Grower) splitTable(ctx context.Context, table []histogram, small []sample, largeRows, depth int) (smallTable, largeTable []histogram) {
	if table == nil || !g.usesTable(largeRows, depth) {
		g.release(table)
		return nil, nil
	}
	smallTable = g.fillTable(ctx, small)
	for j := range table {
		for b := range g.bins.columns[j].low {
			table[j][b] = table[j][b].minus(smallTable[j][b])
		}
	}
	return smallTable, table
}

func (g *Grower) fillTable(ctx context.Context, samples []sample) []histogram {
	columns := g.bins.columns
	var table []histogram
	if last := len(g.tables) - 1; last >= 0 {
		table, g.tables = g.tables[last], g.tables[:last]
	} else {
		table = make([]histogram, len(columns))
	}
	parts := 1
	if len(samples)*len(columns) >= parallelCells {
		parts = min(parallel.Workers(), len(columns))
	}
	// If ctx is done the table stays unfilled, and Grow reports it.
	_ = parallel.For(ctx, parts, func(part int) error {
		for j := part; j < len(columns); j += parts {
			clear(table[j][:len(columns[j].low)])
			table[j].fill(columns[j].bins, samples)
		}
		return nil
	})
	return table
}

func (g *Grower) release(table []histogram) {
	if table != nil {
		g.tables = append(g.tables, table)
	}
}
