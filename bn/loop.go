package bn

import (
	"slices"
)

const (
	// A loop's list of offsets grows up to maxCells or, where each is used for a whole fold, maxFoldedCells.
	maxCells, maxFoldedCells = 256, 64
	// foldedWork is the number of multiplications from which an op repays a loop of its own.
	foldedWork = 4096
)

// loop visits every combination of the variables of three tensors, on three
// levels: outer axes, a list of offsets, and a run of neighbouring numbers.
// Unless it folds, the same loop serves a product and the gradients of its operands.
type loop struct {
	outer []axis // innermost first
	cells [3][]int32
	run   int32
	// moves says which tensors advance along the run; at least two do.
	moves [3]bool
	// folds says that the written tensor lacks the first outer axis, so that a kernel may sum along it in one go.
	folds bool
}

type axis struct {
	rank, extent int32
	strides      [3]int32 // 0 for a tensor without the variable
}

func (a axis) members() [3]bool {
	return [3]bool{a.strides[0] != 0, a.strides[1] != 0, a.strides[2] != 0}
}

// axesOf lists the variables of three scopes, innermost first.
func (p *planner) axesOf(scopes [3][]int32) []axis {
	axes, strides := p.plan.axes[:0], [3]int32{1, 1, 1}
	for {
		next := axis{rank: -1}
		for _, scope := range scopes {
			if len(scope) > 0 {
				next.rank = max(next.rank, scope[len(scope)-1])
			}
		}
		if next.rank < 0 {
			p.plan.axes = axes
			return axes
		}
		next.extent = p.tree.extent[next.rank]
		for i, scope := range scopes {
			if len(scope) > 0 && scope[len(scope)-1] == next.rank {
				next.strides[i], scopes[i] = strides[i], scope[:len(scope)-1]
				strides[i] *= next.extent
			}
		}
		axes = append(axes, next)
	}
}

// takeRun turns the innermost axes into the run, at most limit of them, and returns the rest.
func (l *loop) takeRun(axes []axis, limit int) []axis {
	l.run, l.moves = 1, [3]bool{true, true, true}
	if limit == 0 || len(axes) == 0 {
		return axes
	}
	members := axes[0].members()
	if a, b, c := members[0], members[1], members[2]; !(a && b || a && c || b && c) {
		return axes
	}
	for l.moves = members; limit > 0 && len(axes) > 0 && axes[0].members() == members; limit-- {
		l.run, axes = l.run*axes[0].extent, axes[1:]
	}
	return axes
}

// takeFold removes the longest axis that a tensor lacks, if the axes make a large loop.
func (l *loop) takeFold(axes []axis, writes uint8) (fold axis, rest []axis) {
	work, longest := int(l.run), -1
	for i, a := range axes {
		work *= int(a.extent)
		if a.strides[writes] == 0 && a.extent > fold.extent {
			fold, longest = a, i
		}
	}
	l.folds = longest >= 0 && work >= foldedWork
	if !l.folds {
		return axis{}, axes
	}
	return fold, slices.Delete(axes, longest, longest+1)
}

// addLoop adds the loop over three dense tensors, the first being the result, for an op that writes one of them.
func (p *planner) addLoop(scopes [3][]int32, writes uint8) int32 {
	var l loop
	axes := p.axesOf(scopes)
	var fold axis
	listed, count, most := 0, 1, maxCells
	if p.plan.shared {
		// One list of all cells, from which those that are always zero can be dropped.
		axes = l.takeRun(axes, 1)
	} else {
		fold, axes = l.takeFold(l.takeRun(axes, len(axes)), writes)
	}
	if l.folds {
		most = maxFoldedCells
	}
	for ; listed < len(axes) && (p.plan.shared || count < 16 || count*int(axes[listed].extent) <= most); listed++ {
		count *= int(axes[listed].extent)
	}
	offsets := p.plan.offsets.take(3 * count)
	for i := range l.cells {
		cells := offsets[i*count : (i+1)*count]
		cells[0] = 0
		filled := 1
		for _, a := range axes[:listed] {
			total, stride := filled*int(a.extent), a.strides[i]
			for at := filled; at < total; at++ {
				cells[at] = cells[at-filled] + stride
			}
			filled = total
		}
		l.cells[i] = cells
	}
	outer := axes[listed:]
	// With the summed axes next to the list, a block of the result is finished while it is in the cache.
	summedAxesFirst(outer, writes)
	if l.folds {
		outer = slices.Insert(outer, 0, fold)
	}
	return p.plan.addLoop(l, outer)
}

func (p *plan) addLoop(l loop, outer []axis) int32 {
	if len(outer) > 0 {
		l.outer = p.outers.clone(outer)
	}
	p.loops = append(p.loops, l)
	return int32(len(p.loops) - 1)
}

// summedAxesFirst moves the axes that the written tensor lacks to the inside.
func summedAxesFirst(axes []axis, writes uint8) {
	slices.SortStableFunc(axes, func(a, b axis) int { return int(min(a.strides[writes], 1) - min(b.strides[writes], 1)) })
}

// addFunctionLoop adds the loop for result = operand × function. Its list holds
// the function's nonzero cells, and its third tensor is the scalar one.
func (p *planner) addFunctionLoop(result, operand, function *tensor) int32 {
	v := int(p.list[function.factor].source)
	node := &p.net.Nodes[v]
	axes := p.axesOf([3][]int32{result.scope, operand.scope, function.scope})
	stridesOf := func(member int) [3]int32 {
		if i := slices.IndexFunc(axes, func(a axis) bool { return int(p.tree.nodeOf[a.rank]) == member }); i >= 0 {
			return axes[i].strides
		}
		return [3]int32{}
	}
	var l loop
	rows, position, own := p.liveRows(v), p.positions(v), stridesOf(v)
	for i := range 2 {
		cells := append(p.plan.offsets.take(len(rows))[:0], 0)
		for _, parent := range slices.Backward(node.Parents) {
			cells = spread(cells, p.states[:len(p.live[parent])], stridesOf(parent)[i])
		}
		l.cells[i] = cells[:0]
		for r, row := range rows {
			if place := position[node.Function[row]]; place >= 0 {
				l.cells[i] = append(l.cells[i], cells[r]+place*own[i])
			}
		}
	}
	if len(p.plan.zeros) < len(rows) {
		p.plan.zeros = make([]int32, 2*len(rows))
	}
	l.cells[2] = p.plan.zeros[:len(l.cells[0])]
	inFunction := func(a axis) bool { return a.strides[2] != 0 }
	axes = l.takeRun(axes, slices.IndexFunc(axes, inFunction))
	outer := slices.DeleteFunc(axes, inFunction)
	summedAxesFirst(outer, 0)
	return p.plan.addLoop(l, outer)
}

// walk calls visit for each combination of the outer axes, with the three
// tensors' offsets moved accordingly, until visit returns false.
func walk(outer []axis, at [3]int, visit func(at [3]int) bool) bool {
	if len(outer) == 0 {
		return visit(at)
	}
	last := outer[len(outer)-1]
	for range last.extent {
		if !walk(outer[:len(outer)-1], at, visit) {
			return false
		}
		for i, stride := range last.strides {
			at[i] += int(stride)
		}
	}
	return true
}
