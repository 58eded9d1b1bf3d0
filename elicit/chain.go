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
		if cells += len(values) * sizes[place]; cells > maxChainCells {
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
					known[after], reached = id, append(reached, after)
				}
				next = append(next, id)
			}
		}
		c.links, values, reached = append(c.links, link{next, len(reached)}), reached, values[:0]
	}
	return c, values, true
}

// chainOrder lists the places of a node's parents so that those which depend on
// each other are next to each other. Inference then carries their dependence
// along a short stretch of the chain, not all of it. Otherwise parents with few
// points come first, which keeps the early sums few; points may be nil.
func (m *Model) chainOrder(node int, points [][]int64) []int {
	// Only the parents' ancestors can tie them together without evidence.
	near, stack := map[int][]int{}, m.ParentNodes(node)
	for done := map[int]bool{}; len(stack) > 0; {
		v := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !done[v] {
			done[v] = true
			for _, p := range m.Nodes[v].Parents {
				near[v], near[p.Node], stack = append(near[v], p.Node), append(near[p.Node], v), append(stack, p.Node)
			}
		}
	}
	placeOf := map[int]int{}
	for place, p := range m.Nodes[node].Parents {
		placeOf[p.Node] = place
	}
	// A depth-first walk from the least connected parent follows a path from its end.
	starts, seen, order := m.ParentNodes(node), map[int]bool{}, []int(nil)
	if points != nil {
		slices.SortStableFunc(starts, func(a, b int) int { return cmp.Compare(slices.Max(points[placeOf[a]]), slices.Max(points[placeOf[b]])) })
	}
	slices.SortStableFunc(starts, func(a, b int) int { return len(near[a]) - len(near[b]) })
	slices.Reverse(starts)
	for stack = starts; len(stack) > 0; {
		v := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[v] {
			seen[v], stack = true, append(stack, near[v]...)
			if place, isParent := placeOf[v]; isParent {
				order = append(order, place)
			}
		}
	}
	return order
}

func (m *Model) parentSizes(node int) []int {
	sizes := make([]int, len(m.Nodes[node].Parents))
	for i, p := range m.Nodes[node].Parents {
		sizes[i] = len(m.Nodes[p.Node].States)
	}
	return sizes
}
