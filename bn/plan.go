package bn

import "slices"

// plan is a straight-line program on one arena of numbers.
type plan struct {
	ops []op
	// forward counts the ops that multiply up the tree.
	forward int
	loops   []loop
	// places says where each of the tree's tensors is.
	places   []place
	readings []reading
	// leaves is the start of the arena that is filled before the ops run, and size all of it.
	leaves, size int
	shared       bool

	free []block
	// small has the places of the free blocks below joinable, by their size.
	small   [joinable][]int
	source  []int32 // of each rank: the tensor that its marginal is read from
	offsets pool[int32]
	outers  pool[axis]
	axes    []axis
	zeros   []int32 // the offsets of the scalar one
}

// op overwrites one of a loop's three tensors with the sum of the products of the other two.
type op struct {
	at     [3]int
	size   int32 // of the tensor that is written
	loop   int32
	writes uint8
}

type place struct {
	value, gradient int
	loop            int32 // of a product
	// reading is the first of a list of the tensor's readings, counted from 1.
	reading int32
}

// reading is an answer, not yet normalised, that the plan leaves in the arena.
type reading struct {
	at, size int
	node     int32
	// tensor is the one that it is read from.
	tensor, next int32
	family       bool
}

type block struct{ at, size int }

// joinable is the size from which free blocks of the arena are split and joined.
const joinable = 256

// schedule turns the tree into a plan for what is wanted.
func (p *planner) schedule(want Want, shared bool) {
	pl, tensors := &p.plan, p.tree.tensors
	pl.ops = emptied(pl.ops, 2*len(tensors))
	pl.loops = emptied(pl.loops, len(tensors))
	pl.places = zeroed(pl.places, len(tensors))
	pl.free = pl.free[:0]
	for size := range pl.small {
		pl.small[size] = pl.small[size][:0]
	}
	pl.size = 0
	pl.shared = shared
	pl.offsets.reset()
	pl.outers.reset()
	for id := range tensors {
		if x := &tensors[id]; x.kind == leafTensor || x.kind == indicatorTensor {
			pl.places[id].value = pl.allocate(x.size)
		}
	}
	// The gradient of a root is one, for each case.
	ones := pl.allocate(lanes)
	pl.leaves = pl.size
	for id := range tensors {
		if tensors[id].kind == productTensor {
			p.scheduleProduct(id)
		}
	}
	pl.forward = len(pl.ops)
	p.chooseReadings(want)
	for _, id := range p.tree.roots {
		pl.places[id].gradient = ones
	}
	for id := len(tensors) - 1; id > one; id-- {
		if tensors[id].kind == productTensor && tensors[id].wanted {
			p.scheduleGradients(id)
		}
	}
}

func (p *planner) scheduleProduct(id int) {
	pl, tensors := &p.plan, p.tree.tensors
	x, here := &tensors[id], &pl.places[id]
	a, b := &tensors[x.operands[0]], &tensors[x.operands[1]]
	here.value = pl.allocate(x.size)
	if b.kind == functionTensor {
		here.loop = p.addFunctionLoop(x, a, b)
	} else {
		here.loop = p.addLoop([3][]int32{x.scope, a.scope, b.scope}, 0)
	}
	// A function's place is 0, where the scalar one is.
	at := [3]int{here.value, pl.places[x.operands[0]].value, pl.places[x.operands[1]].value}
	pl.ops = append(pl.ops, op{at: at, size: int32(x.size), loop: here.loop})
}

// chooseReadings decides from which tensor each answer is read: any tensor times
// its gradient is the joint distribution of its variables with the evidence.
func (p *planner) chooseReadings(want Want) {
	pl, t := &p.plan, &p.tree
	pl.readings = emptied(pl.readings, len(want.Nodes)+len(want.Families))
	pl.source = zeroed(pl.source, len(t.extent))
	cost := func(id int32) float64 {
		// The gradient of a product is mostly needed anyway; that of a leaf is not.
		if x := &t.tensors[id]; x.kind != productTensor {
			return x.size + x.work
		}
		return t.tensors[id].size
	}
	for id := int32(1); int(id) < len(t.tensors); id++ {
		if x := &t.tensors[id]; x.kind != functionTensor && !(pl.shared && x.kind == leafTensor) {
			for _, rank := range x.scope {
				if pl.source[rank] == one || cost(id) < cost(pl.source[rank]) {
					pl.source[rank] = id
				}
			}
		}
	}
	add := func(node int, id int32, family bool) {
		pl.readings = append(pl.readings, reading{node: int32(node), tensor: id, next: pl.places[id].reading, family: family})
		pl.places[id].reading, t.tensors[id].wanted = int32(len(pl.readings)), true
	}
	for _, v := range want.Nodes {
		if variable := p.variable[v]; variable >= 0 {
			add(v, pl.source[t.rank[variable]], false)
		}
	}
	for _, v := range want.Families {
		if id := p.tableTensor(v); id != one && pl.shared {
			// The table times its indicator, which alone has the axis of cases.
			add(v, int32(len(p.list))+2*id, true)
		} else if id != one {
			add(v, id, true)
		}
	}
	for id := range t.tensors {
		if x := &t.tensors[id]; x.kind == productTensor {
			x.wanted = x.wanted || t.tensors[x.operands[0]].wanted || t.tensors[x.operands[1]].wanted
		}
	}
}

// tableTensor returns the leaf of a node's table, or one if all of its family is fixed.
func (p *planner) tableTensor(v int) int32 {
	i, found := slices.BinarySearchFunc(p.list, v, func(f factor, v int) int {
		if f.kind == likelihoodFactor {
			return 1
		}
		return int(f.source) - v
	})
	if !found {
		return one
	}
	return int32(i + 1)
}

// scheduleGradients passes a product's gradient on to its operands, and takes their readings.
func (p *planner) scheduleGradients(id int) {
	pl, tensors := &p.plan, p.tree.tensors
	x, here := &tensors[id], &pl.places[id]
	for i, operand := range x.operands {
		if y, there := &tensors[operand], &pl.places[operand]; y.wanted {
			there.gradient = pl.allocate(y.size)
			at := [3]int{here.gradient, pl.places[x.operands[0]].value, pl.places[x.operands[1]].value}
			at[i+1] = there.gradient
			writes := uint8(i + 1)
			pl.ops = append(pl.ops, op{at: at, size: int32(y.size), loop: p.gradientLoop(id, writes), writes: writes})
			p.scheduleReadings(y, there)
		}
	}
	if len(x.scope) > 0 { // the roots share their gradient
		pl.release(here.gradient, x.size)
	}
	for _, operand := range x.operands {
		y, there := &tensors[operand], &pl.places[operand]
		if y.kind != functionTensor && operand != one {
			pl.release(there.value, y.size)
		}
		if y.kind != productTensor && y.wanted {
			pl.release(there.gradient, y.size)
		}
	}
}

// gradientLoop returns the loop for the gradient of one of a product's operands: the product's own, unless that is large.
func (p *planner) gradientLoop(product int, writes uint8) int32 {
	x := &p.tree.tensors[product]
	a, b := &p.tree.tensors[x.operands[0]], &p.tree.tensors[x.operands[1]]
	if p.plan.shared || b.kind == functionTensor || a.work < foldedWork && !p.plan.loops[p.plan.places[product].loop].folds {
		return p.plan.places[product].loop
	}
	return p.addLoop([3][]int32{x.scope, a.scope, b.scope}, writes)
}

func (p *planner) scheduleReadings(x *tensor, here *place) {
	pl := &p.plan
	for next := here.reading; next != 0; next = pl.readings[next-1].next {
		r := &pl.readings[next-1]
		scope := x.scope
		if !r.family {
			own := [2]int32{p.tree.rank[p.variable[r.node]], p.tree.caseAxis()}
			scope = own[:]
			if !pl.shared {
				scope = own[:1]
			}
		}
		size := p.tree.cells(scope)
		r.at, r.size = pl.allocate(size), int(size)
		loop := p.addLoop([3][]int32{scope, x.scope, x.scope}, 0)
		pl.ops = append(pl.ops, op{at: [3]int{r.at, here.value, here.gradient}, size: int32(size), loop: loop})
	}
}

// allocate returns the place of a new tensor: in the smallest free block that
// holds it, or at the arena's end.
func (p *plan) allocate(cells float64) int {
	size, best := int(cells), -1
	if p.shared {
		// Whole cache lines, one for each cell's cases.
		size = (size + lanes - 1) / lanes * lanes
	}
	if size < joinable && len(p.small[size]) > 0 {
		last := len(p.small[size]) - 1
		at := p.small[size][last]
		p.small[size] = p.small[size][:last]
		return at
	}
	if size >= joinable {
		for i, b := range p.free {
			if b.size >= size && (best < 0 || b.size < p.free[best].size) {
				best = i
			}
		}
	}
	if best < 0 {
		p.size += size
		return p.size - size
	}
	taken := p.free[best]
	p.free = slices.Delete(p.free, best, best+1)
	p.release(taken.at+size, float64(taken.size-size))
	return taken.at
}

// release frees a block, joining it to its free neighbours. A shared plan is
// small, and keeps every tensor so that its zeros can be found.
func (p *plan) release(at int, cells float64) {
	// maxFree keeps the search for a block short.
	const maxFree = 64
	freed := block{at, int(cells)}
	if p.shared || freed.size == 0 {
		return
	} else if freed.size < joinable {
		p.small[freed.size] = append(p.small[freed.size], at)
		return
	}
	p.free = slices.DeleteFunc(p.free, func(b block) bool {
		adjacent := b.at+b.size == freed.at || freed.at+freed.size == b.at
		if adjacent {
			freed = block{min(b.at, freed.at), b.size + freed.size}
		}
		return adjacent
	})
	if len(p.free) == maxFree {
		smallest := slices.MinFunc(p.free, func(a, b block) int { return a.size - b.size })
		p.free = slices.DeleteFunc(p.free, func(b block) bool { return b == smallest })
	}
	p.free = append(p.free, freed)
}
