package bn

import (
	"context"
	"math"
	"slices"

	"github.com/credence/credence/internal/contract"
)

// safeEvidence is the least probability that plain floats are trusted with. No
// value or gradient exceeds one, so all that underflows on the way changes the
// result by less than 1e-308 a cell. Below it, the plan runs again on numbers
// with an unbounded exponent.
const safeEvidence = 1e-250

// kernel does one op for one combination of its loop's outer axes, on tensors
// that start at the given places.
type kernel[T any] struct {
	do func(arena []T, at [3]int, l *loop, writes uint8)
	// folds says that it also does the first outer axis of a loop that folds.
	folds bool
}

// execute runs ops on an arena.
func execute[T any](ctx context.Context, pl *plan, ops []op, arena []T, k kernel[T]) error {
	for i := range ops {
		o := &ops[i]
		clear(arena[o.at[o.writes]:][:o.size])
		accumulate(ctx, o, &pl.loops[o.loop], arena, k)
	}
	return ctx.Err()
}

// accumulate runs one op on top of what its result holds. A long one ends early once ctx is done.
func accumulate[T any](ctx context.Context, o *op, l *loop, arena []T, k kernel[T]) {
	outer := l.outer
	if l.folds && k.folds {
		outer = outer[1:]
	}
	if len(outer) == 0 {
		k.do(arena, o.at, l, o.writes)
		return
	}
	visits := 0
	walk(outer, o.at, func(at [3]int) bool {
		k.do(arena, at, l, o.writes)
		visits++
		return visits%1024 != 0 || ctx.Err() == nil
	})
}

// roles returns the tensor that an op writes and the two that it reads, of which
// the first advances along the run.
func (l *loop) roles(writes uint8) (dst, x, y uint8) {
	dst, x, y = writes, (writes+1)%3, (writes+2)%3
	if !l.moves[x] {
		x, y = y, x
	}
	return dst, x, y
}

// sumProduct is the kernel for plain floats.
var sumProduct = kernel[float64]{do: addProducts, folds: true}

func addProducts(arena []float64, at [3]int, l *loop, writes uint8) {
	dst, x, y := l.roles(writes)
	shape := contract.Elementwise
	if !l.moves[dst] {
		shape = contract.Dot
	} else if !l.moves[y] {
		shape = contract.Scaled
	}
	if l.folds {
		along := &l.outer[0]
		fold := contract.Fold{Count: int(along.extent), XStride: int(along.strides[x]), YStride: int(along.strides[y])}
		contract.FoldedRuns(shape, int(l.run), fold, arena[at[dst]:], arena[at[x]:], arena[at[y]:], l.cells[dst], l.cells[x], l.cells[y])
		return
	}
	contract.Runs(shape, int(l.run), arena[at[dst]:], arena[at[x]:], arena[at[y]:], l.cells[dst], l.cells[x], l.cells[y])
}

// eachCell makes a kernel from the step for one cell.
func eachCell[T any](step func(sum, a, b T) T) kernel[T] {
	return kernel[T]{do: func(arena []T, at [3]int, l *loop, writes uint8) {
		dst, x, y := l.roles(writes)
		for i := range l.cells[0] {
			to, a, b := at[dst]+int(l.cells[dst][i]), at[x]+int(l.cells[x][i]), at[y]+int(l.cells[y][i])
			for range l.run {
				arena[to] = step(arena[to], arena[a], arena[b])
				to, a, b = to+l.step(dst), a+1, b+l.step(y)
			}
		}
	}}
}

// step is how far a tensor's offset moves with each element of the run.
func (l *loop) step(tensor uint8) int {
	if l.moves[tensor] {
		return 1
	}
	return 0
}

// run answers one part of a case, whose tree is built.
func (p *planner) run(ctx context.Context, part part, answer *Posterior) error {
	underflow, err := p.runPlain(ctx, part, answer)
	if underflow {
		return p.runWide(ctx, part, answer)
	}
	return err
}

func (p *planner) runPlain(ctx context.Context, part part, answer *Posterior) (underflow bool, err error) {
	release, err := p.reserve(ctx, part.cost, 1)
	if err != nil {
		return false, err
	}
	defer release()
	p.schedule(part.want, false)
	pl, arena := &p.plan, p.loadArena(p.plan.size)
	if err := execute(ctx, pl, pl.ops[:pl.forward], arena, sumProduct); err != nil {
		return false, err
	}
	answer.LogEvidence = p.logConstant
	for _, root := range p.tree.roots {
		probability := arena[pl.places[root].value]
		if probability < safeEvidence {
			return true, nil
		}
		answer.LogEvidence += math.Log(probability)
	}
	if err := execute(ctx, pl, pl.ops[pl.forward:], arena, sumProduct); err != nil {
		return false, err
	}
	p.read(part.want, answer, func(r *reading) []float64 { return arena[r.at:][:r.size] })
	return false, nil
}

// loadArena returns an arena of the given size with the leaves filled in.
func (p *planner) loadArena(size int) []float64 {
	if cap(p.arena) < size {
		// Memory costs time when it is first touched, so room for a larger case is cheaper than a second arena.
		const spare = 1 << 20
		p.arena = make([]float64, size+min(7*size, spare+size/8))
	}
	arena, pl := p.arena[:size], &p.plan
	arena[pl.places[one].value] = 1
	for i := range lanes {
		arena[pl.leaves-lanes+i] = 1
	}
	for i, factor := range p.list {
		x, values := &p.tree.tensors[i+1], arena[pl.places[i+1].value:]
		switch factor.kind {
		case tableFactor:
			table := p.net.Nodes[factor.source].Table
			outer, inner := p.tableCells(x)
			for _, start := range outer {
				row, to := table[start:], values[:len(inner)]
				for j, offset := range inner {
					to[j] = row[offset]
				}
				values = values[len(inner):]
			}
		case likelihoodFactor:
			l := p.likelihoods[factor.source]
			scale := p.likelihoodScale(l)
			for j, state := range p.live[l.Node] {
				values[j] = l.Ratios[state] / scale
			}
		}
	}
	return arena
}

// tableCells says where in its node's table each cell of a leaf is: at the sum
// of an outer and an inner offset. The lists are valid until the next call.
func (p *planner) tableCells(leaf *tensor) (outer, inner []int32) {
	v := int(p.list[leaf.factor].source)
	outer = append(p.rows[:0], p.fixedCell(v))
	inner = append(p.spare[:0], 0)
	for _, rank := range slices.Backward(leaf.scope) {
		member := int(p.tree.nodeOf[rank])
		if len(inner) < 32 {
			inner = spread(inner, p.live[member], p.stride(v, member))
		} else {
			outer = spread(outer, p.live[member], p.stride(v, member))
		}
	}
	p.rows, p.spare = outer, inner
	return outer, inner
}

// read normalises the plan's readings into an answer, and adds the fixed nodes.
func (p *planner) read(want Want, answer *Posterior, valuesOf func(*reading) []float64) {
	if len(p.informed) == 0 {
		answer.LogEvidence = 0 // exactly, where the products leave rounding errors
	}
	for _, v := range want.Nodes {
		if p.variable[v] < 0 {
			answer.Marginal(v)[p.live[v][0]] = 1
		}
	}
	for _, v := range want.Families {
		if p.tableTensor(v) == one {
			answer.Family(v)[p.fixedCell(v)] = 1
		}
	}
	for i := range p.plan.readings {
		r := &p.plan.readings[i]
		values := valuesOf(r)
		sum := 0.0
		for _, value := range values {
			sum += value
		}
		if !r.family {
			marginal := answer.Marginal(int(r.node))
			for j, state := range p.live[r.node] {
				marginal[state] = values[j] / sum
			}
			continue
		}
		family := answer.Family(int(r.node))
		outer, inner := p.tableCells(&p.tree.tensors[r.tensor])
		for _, start := range outer {
			for j, offset := range inner {
				family[start+offset] = values[j] / sum
			}
			values = values[len(inner):]
		}
	}
}
