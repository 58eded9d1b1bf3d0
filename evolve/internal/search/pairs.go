package search

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/credence/credence/evolve/internal/bitset"
	"github.com/credence/credence/internal/parallel"
)

const (
	// gridSide is the most cuts on an axis in one grid.
	gridSide = 16
	// maxPairs is the number of pairs among the axes of 64 metrics.
	maxPairs = 128 * 127 / 2
	// FullEffort bounds the rows that the finer grids visit, to about a second. It
	// is reached only where fitness is nearly flat, as in thousands of rows of noise.
	FullEffort = 1 << 29
)

// packed is a tally in one word, which holds for the SampleRows that a search sees.
type packed uint64

const oneClean packed = 1

func pack(t tally) packed { return packed(t.weight)<<32 | packed(t.support)<<16 | packed(t.clean) }

func (p packed) tally() tally { return tally{int64(p >> 32), int32(uint16(p >> 16)), int32(uint16(p))} }

// pairGrid sums up rows by the first cuts that they meet on two axes. Its last
// row and column take the rows that meet none.
type pairGrid [(gridSide + 1) * (gridSide + 1)]packed

const gridStride = gridSide + 1

// coarseAxis is an axis with a few of its thresholds, which part the rows evenly.
type coarseAxis struct {
	cuts []int32
	// cells has, for each row, the first cut that it meets, or gridSide.
	cells []uint8
}

func coarsen(a *axis, defective int) coarseAxis {
	last := len(a.thresholds) - 1
	// Both classes count alike, since the rarer one decides where thresholds matter.
	shares := make([]float64, last+2)
	for row, rank := range a.ranks {
		if row < defective {
			shares[rank] += 1 / float64(defective)
		} else {
			shares[rank] += 1 / float64(len(a.ranks)-defective)
		}
	}
	c := coarseAxis{cells: make([]uint8, len(a.ranks))}
	cellOf := make([]uint8, last+2)
	left, inCell := 2-shares[last+1], 0.0
	for rank := range last + 1 {
		cellOf[rank] = uint8(len(c.cuts))
		free := gridSide - len(c.cuts)
		inCell += shares[rank]
		if rank == last || free > 1 && (last-rank < free || inCell >= left/float64(free)) {
			c.cuts, left, inCell = append(c.cuts, int32(rank)), left-inCell, 0
		}
	}
	cellOf[last+1] = gridSide
	for row, rank := range a.ranks {
		c.cells[row] = cellOf[rank]
	}
	return c
}

// pairSearch finds the best rule of two bounds, exactly, by branch and bound. A
// grid of cuts on two axes gives the fitness at each crossing, and a ceiling for
// the thresholds between: the defective modules of the looser crossing, with only
// the clean ones of the tighter. Finer grids cover what the ceilings leave open.
type pairSearch struct {
	*space
	coarse []coarseAxis
	pairs  [][2]int32
	// cleanGrids has each pair's first grid of clean modules, which no weight changes.
	cleanGrids [][len(pairGrid{})]uint16
	// packs has each row's tally.
	packs   []packed
	allRows []int32
}

func newPairSearch(ctx context.Context, s *space) (*pairSearch, error) {
	p := &pairSearch{space: s, coarse: make([]coarseAxis, len(s.axes)), packs: make([]packed, len(s.rows)), allRows: make([]int32, len(s.rows))}
	if s.maxBounds < 2 {
		return p, nil
	}
	for row := range s.rows {
		p.packs[row], p.allRows[row] = oneClean, int32(row)
	}
	p.choosePairs()
	p.cleanGrids = make([][len(pairGrid{})]uint16, len(p.pairs))
	if err := parallel.For(ctx, len(s.axes), func(i int) error {
		p.coarse[i] = coarsen(s.axes[i], s.defective)
		return nil
	}); err != nil {
		return nil, err
	}
	return p, parallel.For(ctx, len(p.pairs), func(i int) error {
		// Counting in place would read each fresh page before writing it, which faults twice.
		var grid [len(pairGrid{})]uint16
		first := p.coarse[p.pairs[i][0]].cells[s.defective:]
		for row, cell := range p.coarse[p.pairs[i][1]].cells[s.defective:][:len(first)] {
			grid[int(first[row])*gridStride+int(cell)]++
		}
		p.cleanGrids[i] = grid
		return nil
	})
}

// choosePairs takes all pairs of axes or, if they are too many, the pairs of those
// that give the best single bounds.
func (p *pairSearch) choosePairs() {
	axes := make([]int32, len(p.axes))
	for i := range axes {
		axes[i] = int32(i)
	}
	if len(axes)*(len(axes)-1)/2 > maxPairs {
		strength, s := make([]float64, len(axes)), p.searcher()
		defective, clean := s.list(nil)
		for i, a := range p.axes {
			var sum tally
			strength[i] = unfit
			for _, step := range s.stepsOn(a, defective, clean) {
				sum.add(step)
				strength[i] = max(strength[i], p.objective.of(sum))
			}
		}
		slices.SortStableFunc(axes, func(a, b int32) int { return cmp.Compare(strength[b], strength[a]) })
	}
	for i, a := range axes {
		for _, b := range axes[:i] {
			if len(p.pairs) == maxPairs {
				return
			}
			p.pairs = append(p.pairs, [2]int32{min(a, b), max(a, b)})
		}
	}
}

// search returns a good rule for each pair of axes. It is the best of that pair if
// that is fitter than floor, and the effort, in rows visited, is enough.
func (p *pairSearch) search(ctx context.Context, floor float64, effort int) ([]individual, error) {
	if len(p.pairs) == 0 {
		return nil, nil
	}
	for row, t := range p.tallies {
		p.packs[row] = pack(t)
	}
	found, bounds := make([]individual, len(p.pairs)), make([]bound, 2*len(p.pairs))
	stacks := make([][]int32, parallel.Workers())
	const batch = 32
	err := parallel.ForWorker(ctx, (len(p.pairs)+batch-1)/batch, func(worker, job int) error {
		for i := job * batch; i < min((job+1)*batch, len(p.pairs)); i++ {
			pair := p.pairs[i]
			b := pairBranch{pairSearch: p, axes: [2]*axis{p.axes[pair[0]], p.axes[pair[1]]}, floor: floor, effort: effort / len(p.pairs), fitness: unfit, stack: stacks[worker]}
			var grid pairGrid
			p.fill(&grid, i)
			b.explore(&grid, [2][]int32{p.coarse[pair[0]].cuts, p.coarse[pair[1]].cuts}, p.allRows, 0, true)
			bounds[2*i], bounds[2*i+1] = bound{pair[0], b.ranks[0]}, bound{pair[1], b.ranks[1]}
			found[i], stacks[worker] = individual{bounds[2*i : 2*i+2 : 2*i+2], b.fitness}, b.stack
		}
		return nil
	})
	return found, err
}

// fill sums up all rows on a pair's coarse cuts.
func (p *pairSearch) fill(grid *pairGrid, pair int) {
	for cell, clean := range &p.cleanGrids[pair] {
		grid[cell] = packed(clean)
	}
	packs := p.packs[:p.defective]
	first, second := p.coarse[p.pairs[pair][0]].cells[:len(packs)], p.coarse[p.pairs[pair][1]].cells[:len(packs)]
	for row, each := range packs {
		grid[int(first[row])*gridStride+int(second[row])] += each
	}
}

// pairBranch is the search on one pair of axes.
type pairBranch struct {
	*pairSearch
	axes  [2]*axis
	floor float64
	// effort is what is left of this pair's share.
	effort int
	// ranks and fitness are those of the best rule so far.
	ranks   [2]int32
	fitness float64
	// stack holds the lists of rows of the grids that are being explored.
	stack []int32
}

// explore scores a grid's crossings, then looks closer where a better rule may lie.
// The grid sums up rows and inside, the rows that meet every threshold in question.
// Only the first grid has thresholds below its first cuts.
func (b *pairBranch) explore(grid *pairGrid, cuts [2][]int32, rows []int32, inside packed, first bool) {
	b.scoreCrossings(grid, cuts)
	if b.effort < len(rows) {
		return
	}
	// starts has the tightest threshold of each cell.
	var starts [2][gridSide]int32
	for d := range cuts {
		if !first {
			starts[d][0] = cuts[d][0]
		}
		for i, cut := range cuts[d][:len(cuts[d])-1] {
			starts[d][i+1] = cut + 1
		}
	}
	open := b.openCells(grid, cuts, &starts)
	b.split(&open, cuts, &starts, rows, inside)
}

// scoreCrossings turns the grid into running sums, and keeps the fittest.
func (b *pairBranch) scoreCrossings(grid *pairGrid, cuts [2][]int32) {
	cutoff := b.objective.cutoff(b.fitness)
	var above [gridSide]packed
	for i := range cuts[0] {
		var sum packed
		line := grid[i*gridStride:][:len(cuts[1])]
		for j := range line {
			sum += line[j]
			above[j] += sum
			line[j] = above[j]
			if t := above[j].tally(); cutoff.passedBy(t) {
				if fitness := b.objective.of(t); fitness > b.fitness {
					b.ranks, b.fitness, cutoff = [2]int32{cuts[0][i], cuts[1][j]}, fitness, b.objective.cutoff(fitness)
				}
			}
		}
	}
}

// openCells returns, for each line of the grid, a bit for each cell whose ceiling
// is above the best rule.
func (b *pairBranch) openCells(grid *pairGrid, cuts [2][]int32, starts *[2][gridSide]int32) (open [gridSide]uint16) {
	cutoff := b.objective.cutoff(max(b.fitness, b.floor))
	var wide uint16
	for j, cut := range cuts[1] {
		wide |= uint16(bitset.Bit(starts[1][j] < cut)) << j
	}
	var none [gridSide]packed
	for i, cut := range cuts[0] {
		outer, candidates := grid[i*gridStride:][:len(cuts[1])], wide
		if best := outer[len(outer)-1].tally(); !cutoff.passedBy(tally{best.weight, best.support, 0}) {
			continue
		}
		inner := outer
		if starts[0][i] < cut {
			inner, candidates = none[:], 1<<len(outer)-1
			if i > 0 {
				inner = grid[(i-1)*gridStride:]
			}
		}
		for ; candidates != 0; candidates &= candidates - 1 {
			j := bits.TrailingZeros16(candidates)
			ceiling := outer[j].tally()
			ceiling.clean = 0
			if j >= int(wide>>j&1) {
				ceiling.clean = inner[j-int(wide>>j&1)].tally().clean
			}
			if cutoff.passedBy(ceiling) {
				open[i] |= 1 << j
			}
		}
	}
	return open
}

// split refines the box around the open cells, in halves while it is too large to
// gain much from a new grid.
func (b *pairBranch) split(open *[gridSide]uint16, cuts [2][]int32, starts *[2][gridSide]int32, rows []int32, inside packed) {
	var lines, columns uint16
	for i, cells := range open {
		lines |= uint16(bitset.Bit(cells != 0)) << i
		columns |= cells
	}
	if lines == 0 || b.effort < len(rows) {
		return
	}
	from := [2]int{bits.TrailingZeros16(lines), bits.TrailingZeros16(columns)}
	to := [2]int{bits.Len16(lines) - 1, bits.Len16(columns) - 1}
	low, high := [2]int32{starts[0][from[0]], starts[1][from[1]]}, [2]int32{cuts[0][to[0]], cuts[1][to[1]]}
	for d := range 2 {
		if to[d]-from[d] < gridSide/2 || high[d]-low[d] < gridSide {
			continue
		}
		middle := (from[d] + to[d] + 1) / 2
		var halves [2][gridSide]uint16
		for i, cells := range open {
			if d == 0 {
				halves[bitset.Bit(i >= middle)][i] = cells
			} else {
				halves[0][i], halves[1][i] = cells&(1<<middle-1), cells&^(1<<middle-1)
			}
		}
		b.split(&halves[0], cuts, starts, rows, inside)
		b.split(&halves[1], cuts, starts, rows, inside)
		return
	}
	b.refine(low, high, rows, inside)
}

// refine explores the thresholds from low to high on a new grid.
func (b *pairBranch) refine(low, high [2]int32, rows []int32, inside packed) {
	var store [2][gridSide]int32
	var cuts [2][]int32
	var shifts [2]int
	for d := range cuts {
		for (high[d]-low[d]-1)>>shifts[d] >= gridSide-1 {
			shifts[d]++
		}
		cuts[d] = store[d][:0]
		for cut := low[d]; cut < high[d]; cut += 1 << shifts[d] {
			cuts[d] = append(cuts[d], cut)
		}
		cuts[d] = append(cuts[d], high[d])
	}
	b.effort -= len(rows) + len(pairGrid{})
	top := len(b.stack)
	b.stack = slices.Grow(b.stack, len(rows))
	kept, n := b.stack[top:top+len(rows)], 0
	first, second := b.axes[0].ranks, b.axes[1].ranks
	for _, row := range rows {
		x, y := first[row], second[row]
		always := bitset.Bit(x <= low[0]) & bitset.Bit(y <= low[1])
		inside += b.packs[row] & packed(-always)
		kept[n] = row
		n += int(bitset.Bit(x <= high[0])&bitset.Bit(y <= high[1]) - always)
	}
	var grid pairGrid
	grid[0] = inside
	for _, row := range kept[:n] {
		i, j := max(0, (first[row]-low[0]-1)>>(shifts[0]&31)+1), max(0, (second[row]-low[1]-1)>>(shifts[1]&31)+1)
		grid[i*gridStride+j] += b.packs[row]
	}
	b.stack = b.stack[:top+n]
	b.explore(&grid, cuts, kept[:n], inside, false)
	b.stack = b.stack[:top]
}
