package bn

import (
	"cmp"
	"slices"
)

// tree is an elimination order worked out as pairwise products. Each product
// also sums out every variable that no other tensor still has.
//
// Here a variable is known by its rank: its place by number of states, and then
// by the order. Every tensor lays out its axes by rising rank, so the axes that
// two tensors share are in the same order, and the innermost form long runs.
type tree struct {
	tensors []tensor // the scalar one, the factors, then products after their operands
	roots   []int32  // one for each connected piece; their product is the evidence's probability
	rank    []int32  // of each variable
	nodeOf  []int32  // of each rank
	extent  []int32  // of each rank; the last is the axis of cases in a shared plan
	users   []int32  // of each rank: the tensors that have it and await their product
	turn    []int32  // of each rank: its place in the order
	waiting []int32  // of each turn: the first of a list of tensors that wait for it
	keys    []uint64
	bucket  []int32
	scopes  pool[int32]
	cost    treeCost
}

// one is the tensor that holds the number 1: the partner of a tensor that is only summed.
const one = 0

type tensor struct {
	scope []int32
	// size counts cells: for a function, only the nonzero ones.
	size float64
	// work counts the multiplications of the product that uses this tensor.
	work float64
	// operands are those of a product, a function being the second.
	operands [2]int32
	next     int32
	factor   int32 // of a leaf
	kind     tensorKind
	// wanted marks a tensor whose gradient is needed.
	wanted bool
}

type tensorKind uint8

const (
	productTensor tensorKind = iota
	leafTensor
	functionTensor
	// indicatorTensor holds, in a shared plan, each case's evidence on a node.
	indicatorTensor
)

// treeCost is what a tree costs to run.
type treeCost struct {
	work, cells, largest float64
	unfinished           bool
}

// time estimates nanoseconds; fresh memory costs more than arithmetic.
func (c treeCost) time() float64 { return 0.6*c.work + 6*c.cells }

// bytes allows for all values, and for the gradients that are alive at one time.
func (c treeCost) bytes() float64 { return 8 * min(2*c.cells, c.cells+3*c.largest) }

func (t *tree) caseAxis() int32 { return int32(len(t.nodeOf)) }

// build makes the tree for an order. A shared tree answers several cases at
// once: each table is first multiplied by its node's indicator.
func (t *tree) build(f *factors, order []int32, shared bool) treeCost {
	count := len(order)
	t.rankVariables(f, order)
	t.users, t.waiting = zeroed(t.users, count+1), zeroed(t.waiting, count+1)
	t.tensors = emptied(t.tensors, 2*len(f.list)+count/2+1)
	t.roots = t.roots[:0]
	t.cost = treeCost{}
	t.scopes.reset()
	t.users[count] = 1 // so that the cases are never summed
	t.add(tensor{kind: leafTensor, size: 1, factor: -1})
	for i, factor := range f.list {
		leaf := tensor{kind: leafTensor, factor: int32(i), scope: t.scopes.take(len(factor.scope))}
		for j, v := range factor.scope {
			leaf.scope[j] = t.rank[v]
		}
		leaf.size = t.cells(leaf.scope)
		if factor.kind == functionFactor {
			leaf.kind = functionTensor
			if v := f.variable[factor.source]; v >= 0 {
				leaf.size /= float64(f.counts[v])
			}
		}
		slices.Sort(leaf.scope)
		t.add(leaf)
	}
	for i, factor := range f.list {
		id := int32(i + 1)
		if shared {
			scope := append(t.scopes.take(2)[:0], t.rank[f.variable[factor.source]], t.caseAxis())
			id = t.multiply(t.add(tensor{kind: indicatorTensor, factor: int32(i), scope: scope, size: t.cells(scope)}), id, false)
		}
		t.addToBucket(id)
	}
	for turn := range count {
		t.eliminate(turn)
	}
	return t.cost
}

func (t *tree) rankVariables(f *factors, order []int32) {
	count := len(order)
	t.rank, t.nodeOf = zeroed(t.rank, count), zeroed(t.nodeOf, count)
	t.extent, t.turn = zeroed(t.extent, count+1), zeroed(t.turn, count+1)
	t.keys = zeroed(t.keys, count)
	for turn, v := range order {
		t.keys[turn] = uint64(f.counts[v])<<32 | uint64(turn)
	}
	slices.Sort(t.keys)
	for rank, key := range t.keys {
		turn := int32(key)
		v := order[turn]
		t.rank[v] = int32(rank)
		t.nodeOf[rank], t.extent[rank], t.turn[rank] = f.nodes[v], f.counts[v], turn
	}
	t.extent[count], t.turn[count] = lanes, int32(count)
}

func (t *tree) cells(scope []int32) float64 {
	size := 1.0
	for _, rank := range scope {
		size *= float64(t.extent[rank])
	}
	return size
}

func (t *tree) add(x tensor) int32 {
	for _, rank := range x.scope {
		t.users[rank]++
	}
	t.cost.cells += x.size
	t.cost.largest = max(t.cost.largest, x.size)
	t.tensors = append(t.tensors, x)
	return int32(len(t.tensors) - 1)
}

// addToBucket leaves a tensor for the elimination of its first variable.
func (t *tree) addToBucket(id int32) {
	x := &t.tensors[id]
	never := t.turn[t.caseAxis()]
	first := never
	for _, rank := range x.scope {
		first = min(first, t.turn[rank])
	}
	if first == never {
		t.roots = append(t.roots, id)
		return
	}
	x.next, t.waiting[first] = t.waiting[first], id
}

// eliminate multiplies the tensors that have the variable whose turn it is, small ones first.
func (t *tree) eliminate(turn int) {
	// window is how many of the smallest tensors are searched for the best pair.
	const window = 6
	bucket := t.bucket[:0]
	for id := t.waiting[turn]; id != one; id = t.tensors[id].next {
		bucket = append(bucket, id)
	}
	t.bucket = bucket
	if len(bucket) == 0 {
		return
	}
	if len(bucket) == 1 {
		bucket = append(bucket, one)
	}
	if len(bucket) > window {
		slices.SortStableFunc(bucket, func(a, b int32) int { return cmp.Compare(t.tensors[a].size, t.tensors[b].size) })
	}
	for len(bucket) > 2 {
		first, second, least := 0, 1, -1.0
		for j := 1; j < min(window, len(bucket)); j++ {
			for i := range j {
				if size := t.unionCells(bucket[i], bucket[j]); least < 0 || size < least {
					first, second, least = i, j, size
				}
			}
		}
		bucket[second] = t.multiply(bucket[first], bucket[second], true)
		bucket[first], bucket = bucket[0], bucket[1:]
	}
	t.addToBucket(t.multiply(bucket[0], bucket[1], true))
}

func (t *tree) unionCells(a, b int32) float64 {
	first, second := t.tensors[a].scope, t.tensors[b].scope
	size, i := t.cells(first), 0
	for _, rank := range second {
		for i < len(first) && first[i] < rank {
			i++
		}
		if i == len(first) || first[i] != rank {
			size *= float64(t.extent[rank])
		}
	}
	return size
}

// multiply adds the product of two tensors. With sum, it sums out what no other tensor has.
func (t *tree) multiply(a, b int32, sum bool) int32 {
	if t.tensors[a].kind == functionTensor {
		a, b = b, a
	}
	if t.tensors[a].kind == functionTensor {
		// Only one operand can be walked by its nonzero cells.
		if t.cells(t.tensors[a].scope) > t.cells(t.tensors[b].scope) {
			a, b = b, a
		}
		a = t.multiply(one, a, false)
	}
	x, y := &t.tensors[a], &t.tensors[b]
	scope, work := t.scopes.take(len(x.scope) + len(y.scope))[:0], 1.0
	for first, second := x.scope, y.scope; len(first)+len(second) > 0; {
		var rank int32
		switch {
		case len(second) == 0 || len(first) > 0 && first[0] < second[0]:
			rank, first = first[0], first[1:]
		case len(first) == 0 || second[0] < first[0]:
			rank, second = second[0], second[1:]
		default:
			rank, first, second = first[0], first[1:], second[1:]
			t.users[rank]--
		}
		work *= float64(t.extent[rank])
		t.users[rank]--
		if t.users[rank] > 0 || !sum {
			scope = append(scope, rank)
		}
	}
	if y.kind == functionTensor {
		work *= y.size / t.cells(y.scope)
	}
	x.work, y.work = work, work
	t.cost.work += work
	return t.add(tensor{scope: scope, size: t.cells(scope), operands: [2]int32{a, b}})
}
