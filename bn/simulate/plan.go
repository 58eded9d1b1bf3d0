package simulate

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/credence/credence/bn"
)

// plan is the steps that fill a block's columns for one question.
type plan struct {
	*Model
	steps []step
	// weighing counts the first steps, which are all that the evidence depends on.
	weighing int
	// latent lists the dimensions that those steps take.
	latent []int
	// seedColumns is how many columns of seeds particles need.
	seedColumns int
	// logExact is the log-probability of the evidence that the exact engine took.
	logExact float64
	// favour is the least chance with which a possible state is drawn.
	favour float64
	// tables are those of the nodes that are drawn, and priors those of the nodes that a total draws afresh.
	tables, priors map[int]*table
	bounds         []*bound
	// hasState and hasValue mark the columns that the steps fill.
	hasState, hasValue []bool

	observed    map[int]int
	likelihoods map[int][]float64
	values      map[int]bn.Value
	// informed marks the nodes that are drawn from the exact posterior, and fromPosterior lists those that are needed.
	informed      []bool
	fromPosterior []int
	// given marks the nodes whose columns come from a recording, and need no steps. It may be nil.
	given []bool
}

// step fills one or two columns of a block, or weighs its draws.
type step func(w *worker)

// newPlan takes what it can of the evidence exactly, and the rest by weights.
func (m *Model) newPlan(ctx context.Context, q *Question) (*plan, error) {
	if !q.Approximate {
		p, err := m.planWith(ctx, q, q.Evidence.Without(func(v int) bool { return m.sampled[v] }))
		if !errors.Is(err, errTooLarge) {
			return p, err
		}
	}
	return m.planWith(ctx, q, bn.Evidence{})
}

func (m *Model) emptyPlan() *plan {
	count := len(m.net.Nodes)
	return &plan{Model: m, tables: map[int]*table{}, priors: map[int]*table{}, hasState: make([]bool, count), hasValue: make([]bool, count), informed: make([]bool, count)}
}

func (p *plan) isGiven(v int) bool { return p.given != nil && p.given[v] }

func (m *Model) planWith(ctx context.Context, q *Question, exact bn.Evidence) (*plan, error) {
	p := m.emptyPlan()
	if err := p.index(q); err != nil {
		return nil, err
	}
	for _, v := range exact.Nodes() {
		p.inform(v)
	}
	for _, v := range q.Evidence.Nodes() {
		if !p.informed[v] {
			p.needState(v)
		}
	}
	for _, value := range q.Evidence.Values {
		p.needValue(value.Node)
	}
	p.weighing = len(p.steps)
	latent := p.latent
	p.seedColumns = p.seedsNeeded()
	for _, v := range slices.Concat(q.Nodes, q.Watched) {
		p.needState(v)
		if m.amounts[v].valued() {
			p.needValue(v)
		}
	}
	p.latent = latent
	if len(exact.Nodes()) > 0 {
		posteriors, logExact, err := m.posterior(ctx, exact, p.informed, p.fromPosterior)
		if err != nil {
			return nil, err
		}
		p.logExact = logExact
		for i, v := range p.fromPosterior {
			*p.tables[v] = *m.newTable(&posteriors[i])
		}
	}
	p.favourRareStates(q.unweighted)
	return p, nil
}

// seedsNeeded looks at the steps so far.
func (p *plan) seedsNeeded() int {
	const forTotals = 32
	for v, a := range p.amounts {
		if p.hasValue[v] && a.Formula != nil && a.Formula.Totals {
			return forTotals
		}
	}
	return 1
}

// index gathers the evidence by node. Items that contradict each other give [bn.ErrImpossible].
func (p *plan) index(q *Question) error {
	p.observed = map[int]int{}
	for _, o := range q.Evidence.Observed {
		if state, seen := p.observed[o.Node]; seen && state != o.State {
			return bn.ErrImpossible
		}
		p.observed[o.Node] = o.State
	}
	p.likelihoods = map[int][]float64{}
	for _, l := range q.Evidence.Likelihoods {
		logs := append(p.likelihoods[l.Node], make([]float64, len(l.Ratios))...)[:len(l.Ratios)]
		for state, ratio := range l.Ratios {
			logs[state] += math.Log(ratio)
		}
		p.likelihoods[l.Node] = logs
	}
	p.values = map[int]bn.Value{}
	for _, value := range q.Evidence.Values {
		if other, seen := p.values[value.Node]; seen {
			value = bn.Value{Node: value.Node, Low: max(value.Low, other.Low), High: min(value.High, other.High)}
		}
		if !(value.Low <= value.High) {
			return bn.ErrImpossible
		}
		p.values[value.Node] = value
	}
	return nil
}

func (p *plan) inform(v int) {
	if !p.informed[v] {
		p.informed[v] = true
		for _, parent := range p.net.Nodes[v].Parents {
			p.inform(parent)
		}
	}
}

func (p *plan) add(s step) { p.steps = append(p.steps, s) }

func (p *plan) needParents(v int) {
	for _, parent := range p.net.Nodes[v].Parents {
		p.needState(parent)
	}
}

// needState adds the steps that fill a node's states, after those that they depend on.
func (p *plan) needState(v int) {
	if p.hasState[v] {
		return
	}
	p.hasState[v] = true
	node := &p.net.Nodes[v]
	state, observed := p.observed[v]
	switch {
	case node.Size() == 1 || p.isGiven(v):
		return
	case p.amounts[v].computed():
		p.needValue(v)
	case observed && p.informed[v]:
		p.add(fixState(v, state))
	case observed:
		p.needParents(v)
		p.add(p.newTable(node).observe(state))
		p.add(fixState(v, state))
	case p.informed[v]:
		p.fromPosterior = append(p.fromPosterior, v)
		p.draw(v, new(table))
	default:
		p.needParents(v)
		p.draw(v, p.newTable(node))
	}
	if logs := p.likelihoods[v]; logs != nil && !p.informed[v] {
		p.add(func(w *worker) { w.weighBy(w.States[v], logs) })
	}
}

func (p *plan) draw(v int, t *table) {
	p.tables[v] = t
	dimension := p.stateDimension[v]
	if p.net.Nodes[v].Function == nil {
		p.latent = append(p.latent, dimension)
	} else if p.informed[v] {
		// It is no function of the nodes before it in the posterior, and has no dimension of its own.
		dimension = p.dimensions + v
		p.latent = append(p.latent, dimension)
	}
	p.add(func(w *worker) { t.draw(w, w.States[v], w.at(dimension)) })
}

// needValue adds the steps that fill a node's values, after those that they depend on.
func (p *plan) needValue(v int) {
	if p.hasValue[v] {
		return
	}
	p.hasValue[v] = true
	if p.isGiven(v) {
		return
	}
	a := &p.amounts[v]
	value, seen := p.values[v]
	exactly := seen && value.Low == value.High
	if a.Curve != nil {
		p.needState(v)
	}
	// A number for a node with a table and states counts by its state, which is evidence of its own.
	if exactly && a.Curve != nil && p.net.Nodes[v].Size() > 1 {
		p.add(fixValue(v, value.Low))
		return
	}
	p.needInputs(v)
	for k := range p.valueDimensions(v) {
		p.latent = append(p.latent, p.valueDimension[v]+k)
	}
	switch state, observed := p.observed[v]; {
	case exactly && (a.Curve != nil || a.Formula.Observable(value.Low)):
		p.add(p.observeValue(v, value.Low))
	case observed && a.computed() && a.Edges == nil:
		p.add(p.observeCondition(v, state))
	default:
		p.add(p.evaluate(v))
		if seen {
			p.add(p.newBound(value).step)
		}
	}
	if exactly {
		p.add(fixValue(v, value.Low))
	}
	if a.computed() && (p.net.Nodes[v].Size() > 1 || a.Edges != nil) {
		p.classify(v)
	}
}

// needInputs adds the steps for all that a node's value, or a fresh draw of the node, is made from.
func (p *plan) needInputs(v int) {
	program := p.amounts[v].Formula
	if program == nil {
		p.needParents(v)
		return
	}
	for _, input := range program.Inputs {
		switch {
		case input.Fresh:
			p.priors[input.Node] = p.newTable(&p.net.Nodes[input.Node])
			p.priors[input.Node].favour(0)
			p.needInputs(input.Node)
		case input.Value:
			p.needValue(input.Node)
		default:
			p.needState(input.Node)
		}
	}
}

// classify adds the steps that give a formula's node its state.
func (p *plan) classify(v int) {
	a := &p.amounts[v]
	state, observed := p.observed[v]
	if observed && a.Edges != nil {
		high := a.Edges[state+1]
		if state+2 < len(a.Edges) {
			high = math.Nextafter(high, math.Inf(-1))
		}
		p.add(p.newBound(bn.Value{Node: v, Low: a.Edges[state], High: high}).step)
	}
	p.add(func(w *worker) {
		states := w.States[v]
		for row, value := range w.Values[v] {
			states[row] = int32(a.State(value))
			if states[row] < 0 {
				w.fail(v, row, "the value lies outside the node's edges; an edge may be -.inf or .inf")
				states[row] = 0
			}
		}
	})
	if observed {
		p.add(fixState(v, state))
	}
}

// favourRareStates has every possible state drawn now and then, so that a rare large
// loss or a rare explanation is not missed. Together they take about a quarter of the draws at most.
func (p *plan) favourRareStates(unweighted bool) {
	const mostFavour = 1.0 / 128
	rare := 1
	for _, t := range p.tables {
		rare += t.statesBelow(mostFavour)
	}
	for v, a := range p.amounts {
		if p.hasValue[v] && a.Formula != nil && !p.isGiven(v) {
			rare += a.Formula.Counts
		}
	}
	if !unweighted {
		p.favour = min(mostFavour, 0.25/float64(rare))
	}
	for _, t := range p.tables {
		t.favour(p.favour)
	}
}
