package elicit

import (
	"cmp"
	"slices"
)

// chainOrder lists the places of a node's parents in the order of its chain:
// that of common, if it has one for the node. Otherwise dependent parents stand
// together, and those with few points come first, which keeps the early sums
// few; points may be nil.
func (m *Model) chainOrder(node int, points [][]int64, common commonOrders) []int {
	if order := common[node]; order != nil {
		return order
	}
	parents := m.ParentNodes(node)
	starts := placesBy(len(parents), func(place int) int64 {
		if points == nil {
			return 0
		}
		return slices.Max(points[place])
	})
	for i, place := range starts {
		starts[i] = parents[place]
	}
	return m.parentsByRank(node, m.rankByDependence(starts))
}

// commonOrders has the chain's order of each wide node that shares a parent with
// another. All take their parents in one order, so that their chains run side by
// side; in different orders, inference would have to hold all parents at once.
type commonOrders map[int][]int

func (m *Model) commonOrders() commonOrders {
	var wide []int
	wideChildren := map[int]int{}
	for v := range m.Nodes {
		if m.Wide(v) {
			wide = append(wide, v)
			for _, p := range m.Nodes[v].Parents {
				wideChildren[p.Node]++
			}
		}
	}
	wide = slices.DeleteFunc(wide, func(v int) bool {
		return !slices.ContainsFunc(m.Nodes[v].Parents, func(p Parent) bool { return wideChildren[p.Node] > 1 })
	})
	if len(wide) == 0 {
		return nil
	}
	var parents []int
	for _, v := range wide {
		parents = append(parents, m.ParentNodes(v)...)
	}
	slices.Sort(parents)
	rank := m.rankByDependence(slices.Compact(parents))
	for _, v := range wide {
		rank[v] += len(m.Nodes) // as a parent, it is known only at the end of its own chain
	}
	common := commonOrders{}
	for _, v := range wide {
		common[v] = m.parentsByRank(v, rank)
	}
	return common
}

func (m *Model) parentsByRank(node int, rank map[int]int) []int {
	parents := m.Nodes[node].Parents
	return placesBy(len(parents), func(place int) int { return rank[parents[place].Node] })
}

// placesBy sorts the numbers below count by a key, stably.
func placesBy[K cmp.Ordered](count int, key func(place int) K) []int {
	places := make([]int, count)
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(key(a), key(b)) })
	return places
}

// rankByDependence numbers some nodes so that those which depend on each other
// are next to each other, and the rest keep their order. Inference then carries
// their dependence along a short stretch of a chain, not all of it.
func (m *Model) rankByDependence(nodes []int) map[int]int {
	// A depth-first walk from the least connected node follows a path from its end.
	near, starts := m.neighboursAbove(nodes), slices.Clone(nodes)
	slices.SortStableFunc(starts, func(a, b int) int { return len(near[a]) - len(near[b]) })
	slices.Reverse(starts)
	rank := map[int]int{}
	depthFirst(starts, func(v int) []int {
		rank[v] = len(rank)
		return near[v]
	})
	return rank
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
