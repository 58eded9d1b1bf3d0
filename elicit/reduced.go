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

// Reduced returns, for each elicited child among the nodes, the estimate at which
// Esteban, Rodríguez and Dolado stop: the mixture of its five cases, each weighted
// by the probability of its combination of parents, given the evidence less any
// on the node or below it. The members for whom it exists are pooled; with none,
// the entry is nil.
func (p *Panel) Reduced(ctx context.Context, evidence bn.Evidence, nodes []int) (map[int][]float64, error) {
	m := p.Model
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(v int) bool { return !m.HasCases(v) || p.isSet(v) })
	pooled, totals := map[int][]float64{}, map[int]float64{}
	informed := p.ancestors(evidence.Nodes())
	for _, member := range p.Members {
		// One query serves all nodes that have a table, and no evidence to leave out.
		plain := slices.DeleteFunc(slices.Clone(nodes), func(v int) bool { return informed[v] || len(member.forms[v].hidden) > 0 })
		query, err := member.Engine.Prepare(bn.Want{Families: plain}, 1)
		if err != nil {
			return nil, err
		}
		posterior := make([]bn.Posterior, 1)
		query.Answer(ctx, []bn.Evidence{evidence}, posterior)
		for _, v := range nodes {
			j := member.forms[v].judgment
			weights := j.caseChances(&posterior[0])
			if floats.Sum(weights) < 1e-200 {
				if weights, err = p.caseWeights(ctx, member, j, evidence); err != nil {
					return nil, err
				}
			}
			if pooled[v] == nil {
				pooled[v] = make([]float64, len(m.Nodes[v].States))
			}
			if floats.Sum(weights) > 0 {
				j.addCases(pooled[v], weights, member.Share/floats.Sum(weights))
				totals[v] += member.Share
			}
		}
	}
	for _, v := range nodes {
		if floats.Scale(1/totals[v], pooled[v]); totals[v] == 0 {
			pooled[v] = nil
		}
	}
	return pooled, nil
}

// caseChances reads the probability of each case's combination from a posterior, if that has the node's family.
func (j *judgment) caseChances(posterior *bn.Posterior) []float64 {
	chances, size := make([]float64, CaseCount), len(j.model.Nodes[j.node].States)
	for c := range chances {
		if when := j.scenarioOf(Case(c)); when != nil && posterior.Err == nil && posterior.Family(j.node) != nil {
			chances[c] = floats.Sum(posterior.Family(j.node)[j.model.RowOf(j.node, when)*size:][:size])
		}
	}
	return chances
}

// caseWeights is caseChances up to a factor, with a query for each case, which cannot underflow.
func (p *Panel) caseWeights(ctx context.Context, member *Member, j *judgment, evidence bn.Evidence) ([]float64, error) {
	below := make([]bool, len(p.Model.Nodes))
	for _, v := range p.Model.Order() {
		below[v] = v == j.node || !p.isSet(v) && slices.ContainsFunc(p.Model.Nodes[v].Parents, func(parent Parent) bool { return below[parent.Node] })
	}
	weights := slices.Repeat([]float64{math.Inf(-1)}, CaseCount)
	for c := range weights {
		joint, when := evidence.Without(func(v int) bool { return below[v] }), j.scenarioOf(Case(c))
		if when == nil {
			continue
		}
		for i, parent := range p.Model.Nodes[j.node].Parents {
			joint.Observed = append(joint.Observed, bn.Observation{Node: parent.Node, State: when[i]})
		}
		if logWeight, err := member.Engine.LogEvidence(ctx, joint); err == nil {
			weights[c] = logWeight
		} else if err != bn.ErrImpossible {
			return nil, err
		}
	}
	most := max(slices.Max(weights), -math.MaxFloat64)
	for c := range weights {
		weights[c] = math.Exp(weights[c] - most)
	}
	return weights, nil
}

// addCases adds the cases' distributions as they were given, by their weights times a factor.
func (j *judgment) addCases(sum, weights []float64, factor float64) {
	for c, weight := range weights {
		if weight == 0 {
			continue
		}
		estimate := j.answers.Cases[c]
		if estimate == nil {
			estimate = j.override(j.Scenarios[c])
		}
		floats.AddScaled(sum, factor*weight, j.normalOf(estimate).Bars(j.model.Nodes[j.node].InnerEdges()))
	}
}
