package simulate

import (
	"math"

	"github.com/credence/credence/bn/formula"
	"github.com/credence/credence/bn/internal/points"
)

// BlockSize is the number of draws that are made together.
const BlockSize = points.Block

// worker holds one block of draws. Its frame's Ratios undo the favour of rare states.
type worker struct {
	*formula.Frame
	plan   *plan
	points formula.Points
	sobol  points.Sobol
	// logLikelihood is that of the evidence which a draw agrees with. gap says how far it is from
	// the rest, in spreads of the values concerned; a draw with a gap has no weight.
	logLikelihood, gap []float64
	weights            []float64

	scratch, shares    []float64
	cells, freshStates []int32
	// ranges has the extremes in each bin of each wanted node.
	ranges [][]extremes
	// proposal and noise serve Metropolis moves.
	proposal *particles
	noise    points.Sobol
	white    [][]float64
}

func newColumn() []float64 { return make([]float64, BlockSize) }

func (p *plan) newWorker() *worker {
	w := &worker{Frame: formula.NewFrame(BlockSize, len(p.net.Nodes)), plan: p}
	for _, column := range []*[]float64{&w.Ratios, &w.logLikelihood, &w.gap, &w.weights, &w.scratch, &w.shares} {
		*column = newColumn()
	}
	w.cells = make([]int32, BlockSize)
	w.freshStates = make([]int32, BlockSize)
	w.Favour = p.favour
	w.Redraw = w.redraw
	onlyState := make([]int32, BlockSize)
	for v := range p.net.Nodes {
		w.States[v] = onlyState
		if p.isGiven(v) {
			continue
		}
		if p.net.Nodes[v].Size() > 1 && (p.hasState[v] || p.hasValue[v]) {
			w.States[v] = make([]int32, BlockSize)
		}
		if p.hasValue[v] {
			w.Values[v] = newColumn()
		}
	}
	return w
}

// at returns all of the block's draws, with their random numbers from a dimension on.
func (w *worker) at(dimension int) formula.Draws {
	all := w.All(w.points)
	all.First = dimension
	return all
}

// use points the worker at a block of a Sobol sequence, and returns that.
func (w *worker) use(seed uint64, block int) *points.Sobol {
	w.sobol.Seed = seed
	w.sobol.Block = block
	return &w.sobol
}

// weigh starts a block, and runs the steps that the evidence depends on.
func (w *worker) weigh(random formula.Points) {
	w.Faults = nil
	fill(w.Ratios, 1)
	clear(w.logLikelihood)
	clear(w.gap)
	w.run(w.plan.steps[:w.plan.weighing], random)
}

// complete runs the other steps.
func (w *worker) complete(random formula.Points) { w.run(w.plan.steps[w.plan.weighing:], random) }

func (w *worker) run(steps []step, random formula.Points) {
	w.points = random
	for _, s := range steps {
		s(w)
	}
	w.Work += len(steps) * BlockSize / 4
}

func (w *worker) faulty(row int) bool { return w.Faults != nil && w.Faults[row].Cause != "" }

func (w *worker) fail(node, row int, cause string) {
	w.Node = node
	w.Fail(int32(row), formula.Place{}, cause)
}

// weighBy adds to each draw's log-likelihood the one of logs that it picks.
func (w *worker) weighBy(picks []int32, logs []float64) {
	for row, pick := range picks {
		if log := logs[pick]; math.IsInf(log, -1) {
			w.miss(row, 1)
		} else {
			w.logLikelihood[row] += log
		}
	}
}

// miss notes that a draw contradicts the evidence. A faulty one has only stand-ins, which contradict nothing.
func (w *worker) miss(row int, distance float64) {
	const leastGap, greatestGap = 1e-9, 1e9
	if !w.faulty(row) {
		w.gap[row] += min(max(distance, leastGap), greatestGap)
	}
}

// redraw draws a node afresh. Its value takes the first dimension and its state the second.
func (w *worker) redraw(v int, out []float64, at formula.Draws) {
	a := &w.plan.amounts[v]
	if a.Formula != nil {
		outer := w.Node
		w.Node = v
		a.Formula.Evaluate(w.Frame, out, at)
		w.Node = outer
		if a.Edges == nil && w.plan.net.Nodes[v].Size() > 1 {
			for i, truth := range out {
				out[i] = float64(a.State(truth))
			}
		}
		return
	}
	t := w.plan.priors[v]
	states := w.freshStates[:len(out)]
	clear(states)
	if t.size > 1 {
		t.draw(w, states, formula.Draws{Rows: at.Rows, Points: at.Points, First: at.First + 1})
	}
	if a.Curve != nil {
		t.drawValues(w, a.Curve, out, states, at)
		return
	}
	for i, state := range states {
		out[i] = float64(state)
	}
}
