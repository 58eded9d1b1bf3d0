package influence

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/internal/parallel"
)

// exact takes its means from the exact engine.
type exact struct{ *Diagram }

func (e exact) maxCells() float64 {
	// bytesPerCell covers the decision's table, its posterior and its scores.
	const most, bytesPerCell = 1 << 24, 32
	return min(most, float64(cmp.Or(e.Options.MemoryLimit, bn.DefaultMemoryLimit)/bytesPerCell))
}

// score gives each goal a gauge. Observing it weights every cell of the decision's family by the goal's mean there.
func (e exact) score(ctx context.Context, open *Rule, later Policy, goals []int) (*scores, error) {
	even := evenTable(open.options, open.rows())
	values := make([]float64, len(even))
	logUnit := math.Inf(-1) // of values; unlikely evidence must not underflow
	for i := range e.Members {
		member := &e.Members[i]
		net := e.under(member, later)
		net.Nodes[open.Decision].Parents = open.Known
		net.Nodes[open.Decision].Table = even
		gauges := make([]bn.Gauge, len(goals))
		for k, goal := range goals {
			means := slices.Clone(member.Means[goal])
			floats.Scale(e.Goals[goal].Weight, means)
			least := slices.Min(means)
			gauges[k] = net.AddGauge(net.Family(e.Goals[goal].Node), means, least, cmp.Or(slices.Max(means)-least, 1))
		}
		answers, err := e.askGauged(ctx, net, open.Decision, gauges)
		if err != nil {
			return nil, err
		}
		for k, answer := range answers {
			if answer.Err != nil {
				continue
			}
			logWeight := math.Log(member.Share*gauges[k].Span) + answer.LogEvidence
			if logWeight > logUnit {
				floats.Scale(math.Exp(logUnit-logWeight), values)
				logUnit = logWeight
			}
			floats.AddScaled(values, math.Exp(logWeight-logUnit), answer.Family(open.Decision))
		}
	}
	best := make([]bool, 0, len(values))
	for row := range slices.Chunk(values, open.options) {
		least := slices.Max(row) * (1 - rounding)
		for _, value := range row {
			best = append(best, value >= least)
		}
	}
	return &scores{values, best}, nil
}

func (e exact) askGauged(ctx context.Context, net *bn.Network, decision int, gauges []bn.Gauge) ([]bn.Posterior, error) {
	engine, err := bn.Compile(net, e.Options)
	if err != nil {
		return nil, err
	}
	answers := make([]bn.Posterior, len(gauges))
	return answers, parallel.For(ctx, len(gauges), func(k int) error {
		own, err := engine.Answer(ctx, bn.Want{Families: []int{decision}}, e.Evidence.With(gauges[k].Reading()))
		copy(answers[k:], own)
		return err
	})
}

// askAll returns each member's posteriors of some families under a policy.
func (e exact) askAll(ctx context.Context, policy Policy, nodes ...int) (answers []bn.Posterior, logEvidence []float64, err error) {
	answers = make([]bn.Posterior, len(e.Members))
	logEvidence = slices.Repeat([]float64{math.Inf(-1)}, len(e.Members))
	return answers, logEvidence, parallel.For(ctx, len(e.Members), func(i int) error {
		engine, err := bn.Compile(e.under(&e.Members[i], policy), e.Options)
		if err != nil {
			return err
		}
		own, err := engine.Answer(ctx, bn.Want{Families: nodes}, e.Evidence)
		copy(answers[i:], own)
		if err == nil && answers[i].Err == nil {
			logEvidence[i] = answers[i].LogEvidence
		}
		return err
	})
}

func (e exact) evaluate(ctx context.Context, policy Policy) (Value, error) {
	nodes := e.nodesOf(e.allGoals())
	answers, logEvidence, err := e.askAll(ctx, policy, nodes...)
	if err != nil {
		return Value{}, err
	}
	return e.pool(logEvidence, func(member, goal int) (float64, []float64) {
		return floats.Dot(answers[member].Family(nodes[goal]), e.Members[member].Means[goal]), nil
	})
}

func (e exact) rowChances(ctx context.Context, policy Policy, rule *Rule) ([][]float64, []float64, error) {
	answers, logEvidence, err := e.askAll(ctx, policy, rule.Decision)
	if err != nil {
		return nil, nil, err
	}
	members := make([][]float64, len(answers))
	for i, answer := range answers {
		for row := range slices.Chunk(answer.Family(rule.Decision), rule.options) {
			members[i] = append(members[i], floats.Sum(row))
		}
	}
	return members, logEvidence, nil
}
