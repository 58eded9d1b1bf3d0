package simulate

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn"
)

// maxPosteriorCells bounds the tables that stand for the exact posterior.
const maxPosteriorCells = 1 << 20

var errTooLarge = errors.New("the exact posterior does not fit")

// posterior rewrites the joint posterior of some nodes by the chain rule: it returns
// for each a table given those before it, of which it keeps the ones that matter.
// informed marks the evidence and all above it. It also returns the evidence's log-probability.
func (m *Model) posterior(ctx context.Context, evidence bn.Evidence, informed []bool, nodes []int) ([]bn.Node, float64, error) {
	neighbours := m.moralGraph(evidence, informed)
	earlier := make([]bool, len(informed))
	tables := make([]bn.Node, len(nodes))
	// A child of one state makes the engine give the joint posterior of its parents.
	extended := &bn.Network{Nodes: slices.Clone(m.net.Nodes)}
	var want bn.Want
	cells := 0.0
	for i, v := range nodes {
		tables[i] = bn.Node{Hidden: m.net.Nodes[v].Size(), Parents: boundary(neighbours, earlier, v)}
		earlier[v] = true
		child := len(extended.Nodes)
		extended.Nodes = append(extended.Nodes, bn.Node{Hidden: 1, Parents: append(slices.Clone(tables[i].Parents), v)})
		cells += extended.Rows(child)
		if cells > maxPosteriorCells {
			return nil, 0, errTooLarge
		}
		extended.Nodes[child].Table = slices.Repeat([]float64{1}, int(extended.Rows(child)))
		want.Families = append(want.Families, child)
	}
	answer, err := m.ask(ctx, extended, evidence, want)
	if _, tooLarge := errors.AsType[*bn.TooLargeError](err); tooLarge {
		return nil, 0, errTooLarge
	}
	if err != nil {
		return nil, 0, err
	}
	for i, child := range want.Families {
		tables[i].Table = answer.Family(child)
		for row := range slices.Chunk(tables[i].Table, tables[i].Size()) {
			sum := floats.Sum(row)
			if sum == 0 {
				row[0] = 1 // no draw reaches this row
				continue
			}
			for state := range row {
				row[state] /= sum
			}
		}
	}
	return tables, answer.LogEvidence, nil
}

func (m *Model) ask(ctx context.Context, net *bn.Network, evidence bn.Evidence, want bn.Want) (*bn.Posterior, error) {
	engine, err := bn.Compile(net, m.options)
	if err != nil {
		return nil, err
	}
	answers, err := engine.Answer(ctx, want, evidence)
	if err != nil {
		return nil, err
	}
	return &answers[0], answers[0].Err
}

// moralGraph links the informed nodes that share a table, less the observed ones.
func (m *Model) moralGraph(evidence bn.Evidence, informed []bool) [][]int {
	observed := make([]bool, len(informed))
	for _, o := range evidence.Observed {
		observed[o.Node] = true
	}
	neighbours := make([][]int, len(informed))
	for v := range informed {
		if informed[v] {
			family := slices.DeleteFunc(append(slices.Clone(m.net.Nodes[v].Parents), v), func(u int) bool { return observed[u] })
			for _, u := range family {
				neighbours[u] = append(neighbours[u], family...)
			}
		}
	}
	return neighbours
}

// boundary lists the walls that can be reached from a node without crossing one.
func boundary(neighbours [][]int, wall []bool, start int) (reached []int) {
	seen := map[int]bool{start: true}
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, v := range neighbours[queue[0]] {
			switch {
			case seen[v]:
			case wall[v]:
				reached = append(reached, v)
			default:
				queue = append(queue, v)
			}
			seen[v] = true
		}
	}
	return reached
}
