package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/bn/formula"
	"github.com/credence/credence/bn/internal/points"
	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/internal/simd"
)

const (
	// Replicates is the number of independent runs behind each answer.
	Replicates = 16
	// fewReplicates do for a rough answer, unless evidence weights the draws.
	fewReplicates = 4
	// RoughDraws is the aim up to which an answer is rough.
	RoughDraws = fewReplicates * BlockSize
	// DefaultDraws is the number of plain draws whose precision is the aim.
	DefaultDraws = 1_000_000
	// workPerDraw bounds the effort, in quick draws of one number for each draw of the aim.
	workPerDraw = 150
)

// Question is what is asked of a model.
type Question struct {
	// Evidence may have Values for amounts. One number for a node with a curve and
	// several states only fixes its value, so observe its state as well.
	Evidence bn.Evidence
	// Nodes are those to answer.
	Nodes []int
	// Limits has, by node, values at which the chance of staying within must be sharp.
	Limits map[int][]float64
	// Shares are the percentiles, from 0 to 1, that must be precise besides 0.1, 0.5 and 0.9.
	Shares []float64
	// Draws is the number of plain draws whose precision is the aim; 0 means [DefaultDraws].
	Draws int
	// Blocks, if not 0, is the number of blocks in each replicate, whatever their precision. Questions
	// with the same Seed and Blocks use the same points, unless the evidence must be brought in by steps.
	Blocks int
	Seed   uint64
	// Approximate does without the exact engine.
	Approximate bool
	// Watch, if set, is called when a replicate starts, and again if it starts over. What it returns
	// gets that replicate's blocks in order. Replicates run at the same time.
	Watch func(replicate int) func(*Block)
	// Watched are further nodes that those blocks have, and the result does not.
	Watched []int

	unweighted bool
}

// Block is [BlockSize] weighted draws. Its memory is reused.
type Block struct {
	// Weights share one unit in all blocks of an answer.
	Weights []float64
	// Values and States have a column for each node that was asked for.
	Values [][]float64
	States [][]int32
}

// ErrNoSample means that every draw contradicted the evidence.
var ErrNoSample = errors.New("no sample agreed with the evidence: it is impossible, or too unlikely to be found")

// MaxFaultShare is the greatest share of the draws that may have no value. They are left out, and reported.
const MaxFaultShare = 1e-3

// Fault says that a formula has no value in some of the draws.
type Fault struct {
	formula.Fault
	Share float64
}

func (f *Fault) Error() string {
	often := fmt.Sprintf("%.3g%% of the", 100*f.Share)
	if f.Share < 0.01 {
		often = fmt.Sprintf("1 in %.0f", 1/f.Share)
	}
	if f.Text == "" {
		return fmt.Sprintf("in %s draws, %s", often, f.Cause)
	}
	return fmt.Sprintf("%v, in %s draws: %s", f.Place, often, f.Cause)
}

// run is the answering of one question.
type run struct {
	*plan
	question *Question
	workers  []*worker
	grids    []*grid
	tallies  []*tally
}

// method makes the weighted draws of the replicates.
type method interface {
	// next fills the worker with a block of a replicate, but for the Ratios of the steps
	// after the evidence, which are not in its weights yet. Blocks are asked for in order.
	next(ctx context.Context, w *worker, t *tally, replicate, block int) error
	// logUnit is the log-likelihood that a weight of 1 stands for.
	logUnit() float64
	// aim is the number of effective draws at which to stop.
	aim(draws float64, so *Result) float64
}

// Run answers a question. Evidence that cannot hold gives the bare [bn.ErrImpossible] or
// [ErrNoSample], and a formula that often has no value a [*Fault].
func (m *Model) Run(ctx context.Context, q Question) (*Result, error) {
	if err := m.check(&q); err != nil {
		return nil, err
	}
	p, err := m.newPlan(ctx, &q)
	if err != nil {
		return nil, err
	}
	r := &run{plan: p, question: &q, workers: make([]*worker, parallel.Workers())}
	probe, err := r.probe(ctx)
	if err != nil {
		return nil, err
	}
	var weighted *Result
	if probe.promising() {
		weighted, err = r.sample(ctx, probe, probe.pilot())
		if err != nil || weighted.carriers >= leastCarriers*float64(weighted.Draws) {
			return weighted, err
		}
	}
	return r.runByStages(ctx, probe)
}

// runByStages answers a question with unlikely evidence. Where the stages find no trail to
// follow, or leave their particles stuck, many weighted draws may still do better.
func (r *run) runByStages(ctx context.Context, probe *weighting) (*Result, error) {
	var staged *Result
	stages, err := r.anneal(ctx, probe.unit)
	if err == nil {
		staged, err = r.sample(ctx, stages, stages.pilot)
	}
	if errors.Is(err, ErrNoSample) {
		return r.sample(ctx, probe, probe.pilot())
	}
	if err != nil || staged.Effective >= stuckShare*stages.aim(r.question.draws(), staged) {
		return staged, err
	}
	// Draws that found much less probability for the evidence have missed an explanation.
	const missed = 0.2
	weighted, err := r.sample(ctx, probe, probe.pilot())
	switch {
	case err == nil && min(weighted.Effective, weighted.carriers) > staged.Effective && weighted.LogEvidence > staged.LogEvidence-missed:
		return weighted, nil
	case r.question.Watch != nil:
		return r.sample(ctx, stages, stages.pilot)
	}
	return staged, ctx.Err()
}

func (q *Question) draws() float64 { return float64(cmp.Or(q.Draws, DefaultDraws)) }

func (m *Model) check(q *Question) error {
	for _, v := range slices.Concat(q.Nodes, q.Watched) {
		if v < 0 || v >= len(m.net.Nodes) {
			return fmt.Errorf("there is no node %d", v)
		}
	}
	for _, value := range q.Evidence.Values {
		if value.Node < 0 || value.Node >= len(m.net.Nodes) || !m.amounts[value.Node].valued() {
			return fmt.Errorf("node %d has no values", value.Node)
		}
	}
	return m.net.CheckEvidence(q.Evidence)
}

func (r *run) worker(i int) *worker {
	if r.workers[i] == nil {
		r.workers[i] = r.newWorker()
	}
	return r.workers[i]
}

// seed returns the seed of a replicate. The probe and the pilot take the numbers after the last.
func (q *Question) seed(replicate int) uint64 { return points.Mix(q.Seed, uint64(replicate)) }

// sample adds draws until they are precise enough, or the effort is spent.
func (r *run) sample(ctx context.Context, how method, pilot [][]float64) (*Result, error) {
	r.start(pilot)
	draws := r.question.draws()
	// Few draws can miss what is rare, and look precise.
	blocks := cmp.Or(r.question.Blocks, 1+simd.One(draws >= DefaultDraws/4))
	for done := 0; ; blocks = grow(blocks) {
		err := parallel.ForWorker(ctx, len(r.tallies), func(worker, replicate int) error {
			return r.extend(ctx, how, r.worker(worker), replicate, done, blocks)
		})
		if err != nil {
			return nil, err
		}
		done = blocks
		result, work := r.result(how.logUnit())
		result.Precise = result.Effective >= how.aim(draws, result)
		spent := 1.5*work > workPerDraw*max(draws, DefaultDraws/4) || float64(result.Draws) >= 2*draws
		if result.Precise || spent || r.question.Blocks > 0 || result.faultShare() > 10*MaxFaultShare {
			return r.finish(result)
		}
	}
}

// grow follows 1, 2, 4, 8, 12, 16, 24, 32 and so on: Sobol points are most even at such counts.
func grow(blocks int) int {
	if blocks < 8 {
		return 2 * blocks
	}
	return blocks + 1<<(bits.Len(uint(blocks))-2)
}

func (r *run) start(pilot [][]float64) {
	r.grids = make([]*grid, len(r.question.Nodes))
	_ = parallel.For(context.Background(), len(r.grids), func(i int) error {
		if v := r.question.Nodes[i]; r.amounts[v].valued() {
			r.grids[i] = newGrid(pilot[i], r.question.Limits[v])
		}
		return nil
	})
	r.tallies = make([]*tally, Replicates)
	if r.question.draws() <= RoughDraws && r.question.Blocks == 0 && r.weighing == 0 {
		r.tallies = r.tallies[:fewReplicates]
	}
	for _, w := range r.workers {
		if w != nil {
			w.ranges = nil
		}
	}
}

// extend adds some blocks to a replicate.
func (r *run) extend(ctx context.Context, how method, w *worker, replicate, from, to int) error {
	if r.tallies[replicate] == nil {
		r.tallies[replicate] = r.newTally(replicate)
	}
	t := r.tallies[replicate]
	w.Work = 0
	for block := from; block < to; block++ {
		if err := cmp.Or(ctx.Err(), how.next(ctx, w, t, replicate, block)); err != nil {
			return err
		}
		fill(w.Ratios, 1)
		w.complete(w.use(r.question.seed(replicate), block))
		r.count(t, w)
	}
	t.work += w.Work
	return nil
}

func (r *run) finish(result *Result) (*Result, error) {
	if result.faultShare() > MaxFaultShare {
		return nil, &result.Faults[0]
	}
	if math.IsInf(result.LogEvidence, -1) {
		return nil, ErrNoSample
	}
	for _, b := range r.bounds {
		if b.narrowed {
			result.Narrowed = append(result.Narrowed, b.Value)
			result.LogEvidence -= math.Log(b.High - b.Low)
		}
	}
	return result, nil
}

// Stream makes independent, unweighted draws of a model without evidence.
type Stream struct {
	worker *worker
	blocks int
}

// Stream starts the draws of some nodes.
func (m *Model) Stream(nodes []int, seed uint64) (*Stream, error) {
	p, err := m.newPlan(context.Background(), &Question{Nodes: nodes, unweighted: true})
	if err != nil {
		return nil, err
	}
	w := p.newWorker()
	w.use(seed, 0).Plain = true
	return &Stream{worker: w}, nil
}

// Next returns the next block, in which the weights are 1. A draw without a value gives a [*Fault].
func (s *Stream) Next() (*Block, error) {
	w := s.worker
	w.weigh(w.use(w.sobol.Seed, s.blocks))
	w.complete(&w.sobol)
	s.blocks++
	faults := faultWeights{}
	faults.add(w, w.Ratios)
	if list := faults.shares(BlockSize * float64(s.blocks)); len(list) > 0 {
		return nil, &list[0]
	}
	return &Block{w.Ratios, w.Values, w.States}, nil
}
