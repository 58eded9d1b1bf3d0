package elicit

import (
	"cmp"
	"slices"
)

// maxChainCells bounds the links of one node's chain, and so its memory to some hundred megabytes.
const maxChainCells = 1 << 24

// chain folds a node's parents, one at a time, into a value such as their sum.
// Each link says which value follows from the one so far and the next input.
// As hidden nodes, the links give the answers of a table that is never built.
type chain struct {
	// order has the places, among the node's parents, of the links' inputs.
	order []int
	links []link
}

type link struct {
	next []int32 // by value so far, then input
	size int     // of the values after the link
}

// fold builds the links for inputs with the given sizes, and returns the values
// at the end. Only values that can be reached take room. It fails if they are too many.
func fold[V comparable](order, sizes []int, start V, step func(value V, place, input int) V) (c chain, values []V, ok bool) {
	c.order, values = order, []V{start}
	cells, known := 0, map[V]int32{}
	var reached []V
	for _, place := range order {
		cells += len(values) * sizes[place]
		if cells > maxChainCells {
			return c, nil, false
		}
		next := make([]int32, 0, len(values)*sizes[place])
		clear(known)
		for _, value := range values {
			for input := range sizes[place] {
				after := step(value, place, input)
				id, seen := known[after]
				if !seen {
					id = int32(len(reached))
					known[after] = id
					reached = append(reached, after)
				}
				next = append(next, id)
			}
		}
		c.links = append(c.links, link{next, len(reached)})
		values, reached = reached, values[:0]
	}
	return c, values, true
}

// chainOrder lists the places of a node's parents so that those which depend on
// each other are next to each other. Inference then carries their dependence
// along a short stretch of the chain, not all of it. Wide nodes that share
// parents take them in one order, so that their chains run side by side.
// Otherwise parents with few points come first, which keeps the early sums few;
// points may be nil.
func (m *Model) chainOrder(node int, points [][]int64) []int {
	starts := m.ParentNodes(node)
	placeOf := map[int]int{}
	for place, parent := range starts {
		placeOf[parent] = place
	}
	if shared := m.parentsOfFellows(node); shared != nil {
		starts = shared
	} else if points != nil {
		reach := func(parent int) int64 { return slices.Max(points[placeOf[parent]]) }
		slices.SortStableFunc(starts, func(a, b int) int { return cmp.Compare(reach(a), reach(b)) })
	}
	// A depth-first walk from the least connected parent follows a path from its end.
	near := m.neighboursAbove(starts)
	slices.SortStableFunc(starts, func(a, b int) int { return len(near[a]) - len(near[b]) })
	slices.Reverse(starts)
	var order []int
	depthFirst(starts, func(v int) []int {
		if place, isParent := placeOf[v]; isParent {
			order = append(order, place)
		}
		return near[v]
	})
	return order
}

// neighboursAbove has the arcs, both ways, among some nodes and their
// ancestors, which alone can tie them together without evidence.
func (m *Model) neighboursAbove(nodes []int) map[int][]int {
	near := map[int][]int{}
	depthFirst(nodes, func(v int) []int {
		parents := m.ParentNodes(v)
		near[v] = append(near[v], parents...)
		for _, parent := range parents {
			near[parent] = append(near[parent], v)
		}
		return parents
	})
	return near
}

// parentsOfFellows lists, in the model's order, the parents of a wide node and
// of all wide nodes that share parents with it, directly or through others. It
// is nil if there is no such node.
func (m *Model) parentsOfFellows(node int) (parents []int) {
	if !m.Wide(node) {
		return nil
	}
	wideChildren := map[int][]int{}
	for v := range m.Nodes {
		if m.Wide(v) {
			for _, p := range m.Nodes[v].Parents {
				wideChildren[p.Node] = append(wideChildren[p.Node], v)
			}
		}
	}
	fellows := 0
	depthFirst([]int{node}, func(v int) (next []int) {
		fellows++
		for _, p := range m.Nodes[v].Parents {
			if children, fresh := wideChildren[p.Node]; fresh {
				delete(wideChildren, p.Node)
				parents = append(parents, p.Node)
				next = append(next, children...)
			}
		}
		return next
	})
	if fellows == 1 {
		return nil
	}
	slices.Sort(parents)
	return parents
}

// depthFirst visits each node that can be reached once, from the last of starts
// on. visit returns the nodes that one leads to.
func depthFirst(starts []int, visit func(v int) []int) {
	seen := map[int]bool{}
	for stack := slices.Clone(starts); len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !seen[v] {
			seen[v] = true
			stack = append(stack, visit(v)...)
		}
	}
}

func (m *Model) parentSizes(node int) []int {
	sizes := make([]int, len(m.Nodes[node].Parents))
	for i, p := range m.Nodes[node].Parents {
		sizes[i] = len(m.Nodes[p.Node].States)
	}
	return sizes
}
