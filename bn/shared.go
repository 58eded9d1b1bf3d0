package bn

import (
	"context"
	"math"
	"runtime"
	"slices"
)

// lanes is the number of cases that a shared plan answers at once.
const lanes = 8

// sharedPlan serves every case of a small network, where planning for each
// would take longer than answering. Evidence enters as indicators, the cases are
// the innermost axis, and cells that are zero in every case are left out.
type sharedPlan struct {
	*planner
	// indicators has the place of each node's indicator.
	indicators []int
	// cells has, for each reading of a family, its cells' places in the node's table.
	cells [][]int32
	start []float64 // the leaves, without evidence
	// spare has arenas that are not in use. A sync.Pool would keep every short-lived plan through two collections.
	spare chan []float64
}

// planShared returns a shared plan, or nil where planning for each case is better.
func planShared(e *Engine, want Want, cases int) *sharedPlan {
	const (
		// Planning for one case takes as long as this many of a shared plan's multiplications a node.
		breakEven = 300
		// maxWork keeps the plan and its arena near the processor's cache.
		maxWork = 200_000
		// For a few cases on a larger network, even the attempt costs too much.
		fewCases, fewNodes = 2 * lanes, 64
	)
	if cases < fewCases {
		if len(e.sizes) > fewNodes {
			return nil
		}
		cases = 1
	}
	budget, entries := min(maxWork, breakEven*len(e.sizes)*min(cases, lanes)), 0
	for v := range e.net.Nodes {
		entries += len(e.net.Nodes[v].Table)
		if entries > budget/2 || e.net.Nodes[v].Function != nil || e.sizes[v] == 1 {
			return nil
		}
	}
	p := &planner{Engine: e}
	p.live = make([][]int32, len(e.sizes))
	for v, size := range e.sizes {
		p.live[v] = e.states[:size]
	}
	// Any node may be observed, so all are relevant.
	best, err := p.search(context.Background(), Want{Nodes: e.order}, float64(min(cases, 10_000))/lanes)
	if err != nil || best.cost.work > float64(budget) {
		return nil
	}
	p.tree.build(&p.factors, best.order, true)
	p.schedule(want, true)
	s := &sharedPlan{planner: p, indicators: make([]int, len(e.sizes))}
	p.arena = make([]float64, p.plan.size) // no larger case follows, so it needs no spare room
	arena := p.loadArena(p.plan.size)
	for id, x := range p.tree.tensors {
		if x.kind == indicatorTensor {
			at := p.plan.places[id].value
			s.indicators[p.list[x.factor].source] = at
			for i := range int(x.size) {
				arena[at+i] = 1
			}
		}
	}
	s.start = slices.Clone(arena[:p.plan.leaves])
	s.locateFamilies()
	if cases >= fewCases {
		s.dropZeros(arena)
	}
	s.spare = make(chan []float64, runtime.GOMAXPROCS(0))
	s.release(arena)
	return s
}

func (s *sharedPlan) takeArena() []float64 {
	select {
	case arena := <-s.spare:
		return arena
	default:
		return make([]float64, s.plan.size)
	}
}

func (s *sharedPlan) release(arena []float64) {
	select {
	case s.spare <- arena:
	default:
	}
}

func (s *sharedPlan) locateFamilies() {
	s.cells = make([][]int32, len(s.plan.readings))
	for i, r := range s.plan.readings {
		if r.family {
			outer, inner := s.tableCells(&s.tree.tensors[s.tableTensor(int(r.node))])
			s.cells[i] = spread(slices.Clone(inner), outer, 1)
		}
	}
}

// dropZeros runs the plan without evidence, and removes from its loops the cells
// that contribute nothing. Evidence can only add zeros.
func (s *sharedPlan) dropZeros(arena []float64) {
	pl := &s.plan
	_ = execute(context.Background(), pl, pl.ops, arena, sumProduct) // only a context can fail it
	for id, x := range s.tree.tensors {
		if x.kind != productTensor {
			continue
		}
		l, gradient := &pl.loops[pl.places[id].loop], arena[pl.places[id].gradient:]
		a, b := arena[pl.places[x.operands[0]].value:], arena[pl.places[x.operands[1]].value:]
		kept := 0
		for i, cell := range l.cells[0] {
			if a[l.cells[1][i]] != 0 && b[l.cells[2][i]] != 0 && (!x.wanted || gradient[cell] != 0) {
				l.cells[0][kept], l.cells[1][kept], l.cells[2][kept] = cell, l.cells[1][i], l.cells[2][i]
				kept++
			}
		}
		l.cells = [3][]int32{l.cells[0][:kept], l.cells[1][:kept], l.cells[2][:kept]}
	}
}

// answer handles up to lanes cases.
func (s *sharedPlan) answer(ctx context.Context, q *Query, cases []Evidence, answers []Posterior) {
	arena := s.takeArena()
	defer s.release(arena)
	copy(arena, s.start)
	for lane, evidence := range cases {
		answers[lane].reset(q)
		answers[lane].Err = s.net.CheckEvidence(evidence)
		if answers[lane].Err == nil {
			answers[lane].LogEvidence = s.enter(evidence, arena[lane:])
		}
	}
	err := execute(ctx, &s.plan, s.plan.ops, arena, sumProduct)
	for lane, evidence := range cases {
		answer := &answers[lane]
		switch {
		case answer.Err != nil:
		case err != nil:
			answer.Err = err
		case !s.readLane(arena[lane:], answer):
			q.answerAlone(ctx, evidence, answer)
		case len(evidence.Observed)+len(evidence.Likelihoods) == 0:
			answer.LogEvidence = 0
		}
	}
}

// enter writes one case into its lane, and returns the logarithm of what its likelihoods were divided by.
func (s *sharedPlan) enter(evidence Evidence, lane []float64) (logScale float64) {
	for _, o := range evidence.Observed {
		indicator := lane[s.indicators[o.Node]:]
		for state := range int(s.sizes[o.Node]) {
			if state != o.State {
				indicator[state*lanes] = 0
			}
		}
	}
	for _, l := range evidence.Likelihoods {
		scale := s.likelihoodScale(l)
		logScale += logOf(scale)
		for state, ratio := range l.Ratios {
			lane[s.indicators[l.Node]+state*lanes] *= ratio / scale
		}
	}
	return logScale
}

// readLane fills one case's answer, unless its evidence is too unlikely for plain floats.
func (s *sharedPlan) readLane(lane []float64, answer *Posterior) bool {
	for _, root := range s.tree.roots {
		probability := lane[s.plan.places[root].value]
		if probability < safeEvidence {
			return false
		}
		answer.LogEvidence += math.Log(probability)
	}
	for i := range s.plan.readings {
		r := &s.plan.readings[i]
		values, to, cells := lane[r.at:], answer.Marginal(int(r.node)), s.states[:s.sizes[r.node]]
		if r.family {
			to, cells = answer.Family(int(r.node)), s.cells[i]
		}
		sum := 0.0
		for j := range cells {
			sum += values[j*lanes]
		}
		for j, cell := range cells {
			to[cell] = values[j*lanes] / sum
		}
	}
	return true
}
