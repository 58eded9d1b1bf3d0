package bn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/internal/parallel"
)

// MutualInformation returns, by node, the bits that each of the given nodes
// shares with the target under the evidence. The target's own entry is its
// entropy. It takes one query for each of the target's states.
func (e *Engine) MutualInformation(ctx context.Context, evidence Evidence, target int, nodes []int) ([]float64, error) {
	base, err := e.Posterior(ctx, evidence, append(slices.Clip(nodes), target)...)
	if err != nil {
		return nil, err
	}
	chances := base.Marginal(target)
	q := base.query
	// A fixed number of streams fixes the order of every sum.
	const maxStreams = 8
	sums := make([][]float64, min(len(chances), maxStreams))
	err = parallel.For(ctx, len(sums), func(stream int) error {
		sums[stream] = make([]float64, len(e.sizes))
		given := make([]Posterior, 1)
		for state := stream; state < len(chances); state += len(sums) {
			if chances[state] == 0 {
				continue
			}
			q.Answer(ctx, []Evidence{evidence.With(Observation{target, state})}, given)
			if given[0].Err != nil {
				return given[0].Err
			}
			for _, v := range q.want.Nodes {
				sums[stream][v] += chances[state] * divergence(given[0].Marginal(v), base.Marginal(v))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, sum := range sums[1:] {
		floats.Add(sums[0], sum)
	}
	return sums[0], nil
}

// divergence is Kullback and Leibler's, in bits. Where q has underflowed, so has the term's weight.
func divergence(p, q []float64) (bits float64) {
	for i := range p {
		if p[i] > 0 && q[i] > 0 {
			bits += p[i] * (math.Log2(p[i]) - math.Log2(q[i]))
		}
	}
	return max(bits, 0)
}

// TotalVariation is the most that two distributions differ on any set of states.
func TotalVariation(a, b []float64) float64 { return floats.Distance(a, b, 1) / 2 }
