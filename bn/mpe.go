package bn

import (
	"context"
	"errors"
	"math"
	"slices"
)

// Explanation is one state for every node.
type Explanation struct {
	// States has a state for each node, hidden ones included.
	States []int
	// LogJoint is the natural logarithm of the probability of these states and the evidence.
	LogJoint float64
}

// MostProbable returns the most probable states of all nodes together, given the
// evidence. Hidden nodes must be functions: maximising over any other would
// change the answer for the visible ones.
func (e *Engine) MostProbable(ctx context.Context, evidence Evidence) (*Explanation, error) {
	if slices.ContainsFunc(e.net.Nodes, func(n Node) bool { return n.Hidden != 0 && n.Function == nil }) {
		return nil, errors.New("the most probable states need a network whose hidden nodes are functions")
	}
	p := e.acquirePlanner()
	best, err := p.mostProbable(ctx, evidence)
	p.release()
	return best, e.Diagnose(ctx, evidence, err)
}

func (p *planner) mostProbable(ctx context.Context, evidence Evidence) (*Explanation, error) {
	everything := Want{Nodes: p.order}
	if err := p.reduce(evidence, everything); err != nil {
		return nil, err
	}
	part, err := p.search(ctx, everything, 1)
	if err != nil {
		return nil, err
	}
	release, err := p.reserve(ctx, part.cost, 1)
	if err != nil {
		return nil, err
	}
	defer release()
	p.schedule(Want{}, false)
	// On logarithms products become sums, which cannot underflow.
	arena := p.loadArena(p.plan.size)
	for i := range arena {
		if i < p.plan.leaves && arena[i] > 0 {
			arena[i] = logOf(arena[i])
		} else {
			arena[i] = math.Inf(-1)
		}
	}
	for _, o := range p.plan.ops {
		accumulate(ctx, &o, &p.plan.loops[o.loop], arena, kernel[float64]{do: maxSum})
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return p.traceBack(arena)
}

// maxSum is the kernel that keeps the greatest sum. It serves only products, whose first tensor is written.
func maxSum(arena []float64, at [3]int, l *loop, _ uint8) {
	_, x, y := l.roles(0)
	toStep, yStep := l.step(0), l.step(y)
	for i, cell := range l.cells[0] {
		to, b := at[0]+int(cell), at[y]+int(l.cells[y][i])
		for _, a := range arena[at[x]+int(l.cells[x][i]):][:l.run] {
			arena[to] = max(arena[to], a+arena[b])
			to, b = to+toStep, b+yStep
		}
	}
}

// traceBack follows the greatest values from the roots down to one cell of each leaf.
func (p *planner) traceBack(arena []float64) (*Explanation, error) {
	best := &Explanation{States: make([]int, len(p.sizes)), LogJoint: p.logConstant}
	for _, root := range p.tree.roots {
		best.LogJoint += arena[p.plan.places[root].value]
	}
	if math.IsInf(best.LogJoint, -1) {
		return nil, ErrImpossible
	}
	for v := range best.States {
		best.States[v] = int(p.live[v][0])
	}
	chosen := make([]int, len(p.tree.tensors)) // a cell of each tensor
	for id, x := range slices.Backward(p.tree.tensors) {
		switch x.kind {
		case productTensor:
			chosen[x.operands[0]], chosen[x.operands[1]] = p.bestOperands(arena, id, chosen[id])
		case leafTensor:
			cell := chosen[id]
			for _, rank := range slices.Backward(x.scope) {
				live := p.live[p.tree.nodeOf[rank]]
				best.States[p.tree.nodeOf[rank]], cell = int(live[cell%len(live)]), cell/len(live)
			}
		}
	}
	for _, v := range p.order {
		if function := p.net.Nodes[v].Function; function != nil {
			best.States[v] = int(function[p.row(v, best.States)])
		}
	}
	return best, nil
}

// bestOperands returns the cells of a product's operands that gave one of its cells.
func (p *planner) bestOperands(arena []float64, product, cell int) (first, second int) {
	l, operands := &p.plan.loops[p.plan.places[product].loop], p.tree.tensors[product].operands
	a, b := arena[p.plan.places[operands[0]].value:], arena[p.plan.places[operands[1]].value:]
	most, reach := math.Inf(-1), int(slices.Max(l.cells[0])+l.run)
	walk(l.outer, [3]int{}, func(at [3]int) bool {
		if cell < at[0] || cell >= at[0]+reach {
			return true
		}
		for i, start := range l.cells[0] {
			along := cell - at[0] - int(start)
			from, to := along, along+1
			if !l.moves[0] {
				from, to = 0, int(l.run)
			}
			if along < 0 || along > l.step(0)*int(l.run-1) {
				continue
			}
			for k := from; k < to; k++ {
				x, y := at[1]+int(l.cells[1][i])+k*l.step(1), at[2]+int(l.cells[2][i])+k*l.step(2)
				if a[x]+b[y] > most {
					most, first, second = a[x]+b[y], x, y
				}
			}
		}
		return true
	})
	return first, second
}
