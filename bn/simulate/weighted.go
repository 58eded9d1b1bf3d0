package simulate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/internal/simd"
)

const (
	// probeBlocks are drawn to see how many draws carry the weight of the evidence.
	probeBlocks = 8
	// leastCarriers is the share of the draws that must, or else the evidence is brought in by steps.
	leastCarriers = 0.003
	// leastAim is the least number of effective draws to aim for, however unlikely the evidence.
	leastAim = 20_000
)

// weighting is the method that weighs Sobol points by the evidence, with the probe that it starts from.
type weighting struct {
	*run
	unit float64
	// weights are those of the probe's draws, and values their values for each wanted node.
	weights []float64
	values  [][]float64
}

func (r *run) probe(ctx context.Context) (*weighting, error) {
	blocks := 1
	if r.weighing > 0 {
		blocks = probeBlocks
	}
	p := &weighting{run: r, weights: make([]float64, blocks*BlockSize), values: r.newPilot(blocks)}
	logs := make([]float64, len(p.weights))
	draw := func(worker, block int) error {
		w := r.worker(worker)
		w.weigh(w.use(r.question.seed(Replicates), block))
		for row, log := range w.logLikelihood {
			logs[block*BlockSize+row] = log
			p.weights[block*BlockSize+row] = w.Ratios[row] * float64(simd.One(w.gap[row] == 0 && !w.faulty(row)))
		}
		w.complete(&w.sobol)
		r.keep(p.values, w, block)
		return nil
	}
	_ = draw(0, 0) // alone, as it calibrates the bounds
	err := parallel.ForWorker(ctx, blocks-1, func(worker, i int) error { return draw(worker, i+1) })
	p.unit = slices.Max(logs)
	if slices.Max(p.weights) > 0 {
		p.unit = math.Inf(-1)
		for i, weight := range p.weights {
			if weight > 0 {
				p.unit = max(p.unit, logs[i])
			}
		}
	}
	p.toLikelihoods(logs)
	floats.Mul(p.weights, logs)
	return p, err
}

// newPilot makes room for some blocks of each wanted node's values.
func (r *run) newPilot(blocks int) [][]float64 {
	pilot := make([][]float64, len(r.question.Nodes))
	for i, v := range r.question.Nodes {
		if r.amounts[v].valued() {
			pilot[i] = make([]float64, blocks*BlockSize)
		}
	}
	return pilot
}

func (r *run) keep(pilot [][]float64, w *worker, block int) {
	for i, v := range r.question.Nodes {
		if pilot[i] != nil {
			copy(pilot[i][block*BlockSize:], w.Values[v])
		}
	}
}

func (p *weighting) toLikelihoods(logs []float64) {
	// greatestLog keeps the sums of squared weights finite. A draw that reaches it carries all the weight anyway.
	const greatestLog = 300
	for i, log := range logs {
		logs[i] = min(log-p.unit, greatestLog)
	}
	simd.Exp(logs, 1)
}

// promising reports whether the evidence is likely enough for weights alone, beside the best draw's
// likelihood. If it is not, an explanation that no draw has hit may outweigh those that were found.
func (p *weighting) promising() bool {
	return floats.Sum(p.weights) >= leastCarriers*float64(len(p.weights))
}

// carriers is Kish's effective number of weighted draws.
func carriers(weights []float64) float64 {
	sum := floats.Sum(weights)
	if sum == 0 {
		return 0
	}
	return sum * sum / simd.Dot(weights, weights)
}

// pilot returns values that lie where the posterior does.
func (p *weighting) pilot() [][]float64 {
	if p.weighing == 0 || carriers(p.weights) == 0 {
		return p.values
	}
	picks := slices.Compact(resample(p.weights, 0.5))
	pilot := make([][]float64, len(p.values))
	for i, values := range p.values {
		if values != nil {
			pilot[i] = pick(values, picks)
		}
	}
	return pilot
}

func (p *weighting) next(_ context.Context, w *worker, t *tally, replicate, block int) error {
	w.weigh(w.use(p.question.seed(replicate), block))
	copy(w.weights, w.logLikelihood)
	p.toLikelihoods(w.weights)
	for row, gap := range w.gap {
		w.Ratios[row] *= float64(simd.One(gap == 0))
	}
	t.dropUnweighed(w)
	floats.Mul(w.weights, w.Ratios)
	return nil
}

func (p *weighting) logUnit() float64 { return p.unit }

// aim allows for the draws that plain sampling would lose to the same weights.
func (p *weighting) aim(draws float64, so *Result) float64 {
	return max(draws*so.carriers/float64(so.Draws), min(draws, leastAim))
}

// resample picks a block of draws in proportion to their weights, at even steps from an offset between 0 and 1.
func resample(weights []float64, offset float64) []int {
	step := floats.Sum(weights) / BlockSize
	picks := make([]int, 0, BlockSize)
	sum := 0.0
	for i, weight := range weights {
		sum += weight
		for len(picks) < BlockSize && (float64(len(picks))+offset)*step < sum {
			picks = append(picks, i)
		}
	}
	for len(picks) < BlockSize { // the sum's rounding error
		picks = append(picks, floats.MaxIdx(weights))
	}
	return picks
}

func pick(column []float64, picks []int) []float64 {
	picked := make([]float64, len(picks))
	for i, from := range picks {
		picked[i] = column[from]
	}
	return picked
}
