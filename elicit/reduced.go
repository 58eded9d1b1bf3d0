package elicit

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn"
)

// ErrNoCaseFits says why a reduced estimate is 0/0.
var ErrNoCaseFits = errors.New("the evidence matches none of the five cases")

// HasCases reports whether a node's table comes from the five cases.
func (m *Model) HasCases(node int) bool {
	return m.Nodes[node].Kind() == KindElicited && len(m.Nodes[node].Parents) > 0
}

// Reduced returns the estimate at which Esteban, Rodríguez and Dolado stop: the
// mixture of a child's five cases, each weighted by the probability of its
// combination of parents, given the evidence less any on the node or below it.
// The members for whom it exists are pooled; with none, the error is [ErrNoCaseFits].
func (p *Panel) Reduced(ctx context.Context, evidence bn.Evidence, node int) ([]float64, error) {
	m := p.Model
	if !m.HasCases(node) {
		return nil, m.Fault(node, 0, errors.New("only an elicited child has a reduced estimate"))
	}
	below := m.descendants(node)
	evidence = evidence.Without(func(v int) bool { return below[v] })
	pooled, total := make([]float64, len(m.Nodes[node].States)), 0.0
	for _, member := range p.Members {
		own, err := p.reducedBy(ctx, member, evidence, node)
		if err != nil {
			return nil, err
		}
		if own != nil {
			floats.AddScaled(pooled, member.Share, own)
			total += member.Share
		}
	}
	if total == 0 {
		return nil, ErrNoCaseFits
	}
	floats.Scale(1/total, pooled)
	return pooled, nil
}

// descendants marks a node and all below it.
func (m *Model) descendants(node int) []bool {
	below := make([]bool, len(m.Nodes))
	for _, v := range m.Order() {
		below[v] = v == node || slices.ContainsFunc(m.Nodes[v].Parents, func(p Parent) bool { return below[p.Node] })
	}
	return below
}

func (p *Panel) reducedBy(ctx context.Context, member *Member, evidence bn.Evidence, node int) ([]float64, error) {
	n, j := &p.Model.Nodes[node], p.Model.judge(node, p.recipeOf(member, node).author, nil)
	var logWeights []float64
	var curves []Normal
	for _, c := range RisingCases {
		when, estimate := j.scenarioOf(c), j.answers.Cases[c]
		if when == nil {
			continue
		} else if estimate == nil {
			estimate = j.override(when)
		}
		joint := evidence
		joint.Observed = slices.Clone(evidence.Observed)
		for i, parent := range n.Parents {
			joint.Observed = append(joint.Observed, bn.Observation{Node: parent.Node, State: when[i]})
		}
		switch logWeight, err := member.Engine.LogEvidence(ctx, joint); err {
		case nil:
			logWeights, curves = append(logWeights, logWeight), append(curves, j.normalOf(estimate))
		case bn.ErrImpossible:
		default:
			return nil, err
		}
	}
	if len(curves) == 0 {
		return nil, nil
	}
	mixture, logTotal := make([]float64, len(n.States)), floats.LogSumExp(logWeights)
	for i, curve := range curves {
		floats.AddScaled(mixture, math.Exp(logWeights[i]-logTotal), curve.Bars(n.InnerEdges()))
	}
	return mixture, nil
}
