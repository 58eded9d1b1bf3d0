package simulate

import (
	"context"
	"slices"
	"sync"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/internal/parallel"
)

// Columns names what is to be drawn of some nodes.
type Columns struct{ Values, States []int }

// Recording has the draws of all that does not depend on some open nodes, such as decisions. A replay
// under other tables for those nodes draws only the rest. It is safe for use from several goroutines.
type Recording struct {
	model *Model
	// question draws the recorded columns.
	question Question
	recorded Columns
	// given marks the nodes that are neither open nor below an open one.
	given []bool
	keeps bool

	once sync.Once
	// blocks are by replicate, if it keeps them.
	blocks      [Replicates][]recordedBlock
	logEvidence float64
	err         error
}

// recordedBlock has the columns in the order of the recording's.
type recordedBlock struct {
	weights []float64
	values  [][]float64
	states  [][]int32
}

// Record prepares the draws behind some columns, by a question's Evidence, Seed and Blocks. No evidence may lie
// on or below an open node. Draws that would take more than room bytes are not kept, but made anew for each replay.
func (m *Model) Record(q Question, open []int, wanted Columns, room int) *Recording {
	r := &Recording{model: m, question: q, given: slices.Repeat([]bool{true}, len(m.net.Nodes))}
	for _, v := range m.order {
		r.given[v] = !slices.Contains(open, v) && !slices.ContainsFunc(m.parents(v), func(parent int) bool { return !r.given[parent] })
	}
	r.recorded = r.plan(m.net, wanted).givenColumns()
	r.question.Watched = slices.Concat(r.recorded.Values, r.recorded.States)
	bytesPerDraw := 8 + 8*len(r.recorded.Values) + 4*len(r.recorded.States)
	r.keeps = bytesPerDraw*q.Blocks*Replicates*BlockSize <= room
	return r
}

// plan has the steps from the given nodes to the wanted ones. The nodes keep
// their random numbers, whatever parents the network gives the open ones.
func (r *Recording) plan(net *bn.Network, wanted Columns) *plan {
	changed := *r.model
	changed.net = net
	p := changed.emptyPlan()
	p.given = r.given
	for _, v := range wanted.Values {
		p.needValue(v)
	}
	for _, v := range wanted.States {
		p.needState(v)
	}
	p.favourRareStates(false)
	return p
}

// givenColumns lists those that the plan reads and does not fill.
func (p *plan) givenColumns() (columns Columns) {
	for v, given := range p.given {
		if given && p.hasValue[v] {
			columns.Values = append(columns.Values, v)
		}
		if given && p.hasState[v] && p.net.Nodes[v].Size() > 1 {
			columns.States = append(columns.States, v)
		}
	}
	return columns
}

// Has reports whether a replay may read a node's states.
func (r *Recording) Has(node int) bool {
	return !r.given[node] || r.model.net.Nodes[node].Size() == 1 || slices.Contains(r.recorded.States, node)
}

// draw makes the recorded columns, and hands them to a watcher of replicates.
func (r *Recording) draw(ctx context.Context, watch func(replicate int) func(recordedBlock)) (logEvidence float64, err error) {
	q := r.question
	q.Watch = func(replicate int) func(*Block) {
		visit := watch(replicate)
		return func(b *Block) {
			visit(recordedBlock{b.Weights, columnsOf(b.Values, r.recorded.Values), columnsOf(b.States, r.recorded.States)})
		}
	}
	result, err := r.model.Run(ctx, q)
	if err != nil {
		return 0, err
	}
	return result.LogEvidence, nil
}

func columnsOf[T any](byNode [][]T, nodes []int) [][]T {
	columns := make([][]T, len(nodes))
	for i, v := range nodes {
		columns[i] = byNode[v]
	}
	return columns
}

// keep is the watcher that stores a replicate's blocks.
func (r *Recording) keep(replicate int) func(recordedBlock) {
	r.blocks[replicate] = nil
	return func(b recordedBlock) {
		b.weights = slices.Clone(b.weights)
		cloneEach(b.values)
		cloneEach(b.states)
		r.blocks[replicate] = append(r.blocks[replicate], b)
	}
}

func cloneEach[T any](columns [][]T) {
	for i, column := range columns {
		columns[i] = slices.Clone(column)
	}
}

// each is draw, from the blocks that are kept if there are any.
func (r *Recording) each(ctx context.Context, watch func(replicate int) func(recordedBlock)) (logEvidence float64, err error) {
	if !r.keeps {
		return r.draw(ctx, watch)
	}
	r.once.Do(func() { r.logEvidence, r.err = r.draw(ctx, r.keep) })
	if r.err != nil {
		return 0, r.err
	}
	return r.logEvidence, parallel.For(ctx, Replicates, func(replicate int) error {
		visit := watch(replicate)
		for _, block := range r.blocks[replicate] {
			visit(block)
		}
		return nil
	})
}

// Replay completes the draws in a network that differs from the model's in the open nodes alone. The wanted
// columns are among those that were recorded for. watch and the errors are as for [Model.Run].
func (r *Recording) Replay(ctx context.Context, net *bn.Network, wanted Columns, watch func(replicate int) func(*Block)) (logEvidence float64, err error) {
	p := r.plan(net, wanted)
	workers := make(chan *worker, Replicates)
	var tallies [Replicates]tally
	logEvidence, err = r.each(ctx, func(replicate int) func(recordedBlock) {
		t, visit := &tallies[replicate], watch(replicate)
		*t = tally{faults: faultWeights{}}
		return func(block recordedBlock) {
			w := p.spareWorker(workers)
			r.load(w, block)
			w.weigh(w.use(r.question.seed(replicate), t.draws/BlockSize))
			w.complete(&w.sobol)
			t.addWeights(w)
			visit(&Block{w.weights, w.Values, w.States})
			workers <- w
		}
	})
	if err != nil {
		return 0, err
	}
	return logEvidence, frequentFault(tallies[:])
}

func (p *plan) spareWorker(spare chan *worker) *worker {
	select {
	case w := <-spare:
		return w
	default:
		return p.newWorker()
	}
}

// load lends a worker the columns of a block.
func (r *Recording) load(w *worker, block recordedBlock) {
	copy(w.weights, block.weights)
	for i, v := range r.recorded.Values {
		w.Values[v] = block.values[i]
	}
	for i, v := range r.recorded.States {
		w.States[v] = block.states[i]
	}
}

// frequentFault returns the commonest fault, if faults take more than their share of the draws.
func frequentFault(tallies []tally) error {
	faults, sound, faulty := faultWeights{}, 0.0, 0.0
	for _, t := range tallies {
		sound += t.weight
		for fault, weight := range t.faults {
			faults[fault] += weight
			faulty += weight
		}
	}
	if faulty > MaxFaultShare*(sound+faulty) {
		return &faults.shares(sound + faulty)[0]
	}
	return nil
}
