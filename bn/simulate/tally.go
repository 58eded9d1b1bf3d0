package simulate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn/formula"
	"github.com/credence/credence/internal/simd"
)

// tally sums up the weighted draws of one replicate.
type tally struct {
	draws           int
	weight, squares float64
	// states and bins are by wanted node.
	states [][]stateSum
	bins   [][]binSum
	// faults are those of draws with a weight. unweighed are those that left a draw without one, among tried draws.
	faults, unweighed faultWeights
	tried             int
	work              int
	watch             func(*Block)
}

type stateSum struct{ weight, draws float64 }

// binSum has the weight of a bin's values, and their weighted sum.
type binSum struct{ weight, sum float64 }

type faultWeights map[formula.Fault]float64

// add moves the weights of a block's faulty draws here.
func (f faultWeights) add(w *worker, weights []float64) {
	for row, fault := range w.Faults {
		if fault.Cause != "" && weights[row] > 0 {
			f[fault] += weights[row]
			weights[row] = 0
		}
	}
}

// shares lists the faults, the commonest first.
func (f faultWeights) shares(total float64) (list []Fault) {
	for fault, weight := range f {
		list = append(list, Fault{fault, weight / total})
	}
	sortFaults(list)
	return list
}

func sortFaults(list []Fault) {
	slices.SortFunc(list, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), a.Node-b.Node, a.Offset-b.Offset, cmp.Compare(a.Text+a.Cause, b.Text+b.Cause))
	})
}

// dropUnweighed clears the Ratios of the draws whose likelihood is not known, and counts them as the prior would.
func (t *tally) dropUnweighed(w *worker) {
	t.unweighed.add(w, w.Ratios)
	t.tried += BlockSize
}

func (r *run) newTally(replicate int) *tally {
	nodes := r.question.Nodes
	t := &tally{states: make([][]stateSum, len(nodes)), bins: make([][]binSum, len(nodes)), faults: faultWeights{}, unweighed: faultWeights{}}
	for i, v := range nodes {
		t.states[i] = make([]stateSum, r.net.Nodes[v].Size())
		if r.grids[i] != nil {
			t.bins[i] = make([]binSum, r.grids[i].bins)
		}
	}
	if r.question.Watch != nil {
		t.watch = r.question.Watch(replicate)
	}
	return t
}

// addWeights completes the weights of a worker's block, and adds them up.
func (t *tally) addWeights(w *worker) {
	floats.Mul(w.weights, w.Ratios)
	t.faults.add(w, w.weights)
	t.draws += BlockSize
	t.weight += floats.Sum(w.weights)
	t.squares += simd.Dot(w.weights, w.weights)
}

// count adds the worker's block to a tally.
func (r *run) count(t *tally, w *worker) {
	t.addWeights(w)
	if w.ranges == nil {
		w.ranges = make([][]extremes, len(r.grids))
	}
	for i, v := range r.question.Nodes {
		if sums := t.states[i]; len(sums) > 1 {
			for row, state := range w.States[v] {
				sums[state].weight += w.weights[row]
				sums[state].draws += float64(simd.One(w.weights[row] > 0))
			}
		}
		if g := r.grids[i]; g != nil {
			if w.ranges[i] == nil {
				w.ranges[i] = noExtremes(g.bins)
			}
			g.locate(w.cells, w.Values[v])
			addValues(t.bins[i], w.ranges[i], w.cells, w.Values[v], w.weights)
			w.Work += 2 * BlockSize
		}
	}
	if t.watch != nil {
		t.watch(&Block{w.weights, w.Values, w.States})
	}
}

func addValues(sums []binSum, ranges []extremes, bins []int32, values, weights []float64) {
	for row, bin := range bins {
		weight := weights[row]
		if weight == 0 {
			continue
		}
		x := values[row]
		sums[bin].weight += weight
		sums[bin].sum += weight * x
		e := &ranges[bin]
		if x < e.least {
			e.least = x
		}
		if x > e.greatest {
			e.greatest = x
		}
		if weight > e.heaviest {
			e.heaviest = weight
		}
		if !e.fraction && x != math.Floor(x) {
			e.fraction = true
		}
	}
}
