package bn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/credence/credence/internal/parallel"
)

// DefaultMemoryLimit is the memory, in bytes, that an engine's queries may hold at once.
const DefaultMemoryLimit = 4 << 30

// Options are the settings of an engine. The zero value gives the defaults.
type Options struct {
	// MemoryLimit, in bytes, is at most 16 GB. A query that needs more is
	// refused, and large queries wait for each other.
	MemoryLimit int64
}

// Engine answers questions about one network. It is safe for use from several goroutines.
type Engine struct {
	net      *Network
	order    []int // parents first
	children [][]int32
	sizes    []int32
	zeros    []zeros
	states   []int32 // 0, 1, 2, ...: every node's states before any is struck out
	limit    int64
	memory   *semaphore.Weighted
	all      func() (*Query, error)
}

// Compile checks a network and prepares it for queries. The network must not
// change afterwards.
func Compile(net *Network, options Options) (*Engine, error) {
	count := len(net.Nodes)
	e := &Engine{net: net, sizes: make([]int32, count), zeros: make([]zeros, count)}
	e.limit = min(cmp.Or(max(options.MemoryLimit, 0), DefaultMemoryLimit), 8*math.MaxInt32)
	e.memory = semaphore.NewWeighted(e.limit)
	err := parallel.For(context.Background(), count, func(v int) (err error) {
		e.sizes[v] = int32(net.Nodes[v].Size())
		e.zeros[v], err = net.checkNode(v)
		if err != nil {
			return fmt.Errorf("node %s: %w", net.Nodes[v].Name, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	parents := func(v int) []int { return net.Nodes[v].Parents }
	var cycles [][]int
	e.order, cycles = ParentsFirst(count, parents)
	if cycles != nil {
		var path []string
		for _, v := range append(cycles[0], cycles[0][0]) {
			path = append(path, net.Nodes[v].Name)
		}
		return nil, fmt.Errorf("the network has a cycle: %s", strings.Join(path, " -> "))
	}
	e.children = childLists(count, parents)
	for _, size := range e.sizes {
		for state := int32(len(e.states)); state < size; state++ {
			e.states = append(e.states, state)
		}
	}
	e.prepareAllOnce()
	return e, nil
}

// Recompile is Compile for a network that shares most of its tables with the
// engine's, and checks only the others. The two share their memory limit.
func (e *Engine) Recompile(net *Network) (*Engine, error) {
	sameArcs := func(a, b Node) bool { return a.Size() == b.Size() && slices.Equal(a.Parents, b.Parents) }
	if !slices.EqualFunc(net.Nodes, e.net.Nodes, sameArcs) {
		return Compile(net, Options{MemoryLimit: e.limit})
	}
	changed := *e
	changed.net = net
	changed.zeros = slices.Clone(e.zeros)
	changed.prepareAllOnce()
	for v := range net.Nodes {
		if now, before := &net.Nodes[v], &e.net.Nodes[v]; sameMemory(now.Table, before.Table) && sameMemory(now.Function, before.Function) {
			continue
		}
		var err error
		if changed.zeros[v], err = net.checkNode(v); err != nil {
			return nil, fmt.Errorf("node %s: %w", net.Nodes[v].Name, err)
		}
	}
	return &changed, nil
}

func sameMemory[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func (e *Engine) prepareAllOnce() {
	e.all = sync.OnceValues(func() (*Query, error) { return e.Prepare(Want{Nodes: e.net.Visible()}, 1) })
}

// Network returns the network that the engine was compiled from.
func (e *Engine) Network() *Network { return e.net }

// Posterior returns the posteriors of the given nodes, or of all nodes if none
// is given. Impossible evidence gives an [ImpossibleError].
func (e *Engine) Posterior(ctx context.Context, evidence Evidence, nodes ...int) (*Posterior, error) {
	prepare := e.all
	if len(nodes) > 0 {
		prepare = func() (*Query, error) { return e.Prepare(Want{Nodes: nodes}, 0) }
	}
	query, err := prepare()
	if err != nil {
		return nil, err
	}
	answer := make([]Posterior, 1)
	query.Answer(ctx, []Evidence{evidence}, answer)
	if answer[0].Err != nil {
		return nil, e.Diagnose(ctx, evidence, answer[0].Err)
	}
	return &answer[0], nil
}

// Answer answers a few cases. Impossible evidence leaves the bare [ErrImpossible] in
// its answer, and any other error is returned. For many cases, see [Engine.Prepare].
func (e *Engine) Answer(ctx context.Context, want Want, cases ...Evidence) ([]Posterior, error) {
	query, err := e.Prepare(want, len(cases)-1) // planning ahead pays from the second case on
	if err != nil {
		return nil, err
	}
	answers := make([]Posterior, len(cases))
	query.Answer(ctx, cases, answers)
	for i := range answers {
		if err := answers[i].Err; err != nil && err != ErrImpossible {
			return nil, err
		}
	}
	return answers, nil
}

// LogEvidence returns the natural logarithm of the evidence's probability, or
// the bare [ErrImpossible].
func (e *Engine) LogEvidence(ctx context.Context, evidence Evidence) (float64, error) {
	var answer Posterior
	(&Query{engine: e}).answerAlone(ctx, evidence, &answer)
	return answer.LogEvidence, answer.Err
}

// Cost is what exact inference takes.
type Cost struct {
	// Multiplications counts those of one pass up the tree of products.
	Multiplications float64 `json:"multiplications"`
	Bytes           float64 `json:"bytes"`
	// Fits says whether Bytes is within the engine's limit.
	Fits bool `json:"fits"`
}

// Cost returns what all posteriors take without evidence; evidence on a node's
// parents lowers it, and evidence on their common children can raise it.
func (e *Engine) Cost(ctx context.Context) (Cost, error) {
	p := e.acquirePlanner()
	defer p.release()
	want := Want{Nodes: e.net.Visible()}
	if err := p.reduce(Evidence{}, want); err != nil {
		return Cost{}, err
	}
	parts, err := p.divide(ctx, want)
	var cost Cost
	for _, part := range parts {
		cost.Multiplications += part.cost.work
		cost.Bytes = max(cost.Bytes, part.cost.bytes())
	}
	cost.Fits = cost.Bytes <= float64(e.limit)
	return cost, err
}

// TooLargeError refuses a query before its memory is allocated.
type TooLargeError struct {
	// Needed and Limit are in bytes. Needed is a lower bound if AtLeast is set.
	Needed, Limit float64
	AtLeast       bool
}

func (e *TooLargeError) Error() string {
	needed := "about " + FormatBytes(e.Needed)
	if e.AtLeast {
		needed = "more than " + FormatBytes(e.Needed)
	}
	return fmt.Sprintf("the network is too large for exact inference: it would need %s of memory, and the limit is %s", needed, FormatBytes(e.Limit))
}

// FormatBytes writes an amount of memory for people.
func FormatBytes(bytes float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB"}
	for ; bytes >= 1000 && len(units) > 1; units = units[1:] {
		bytes /= 1024
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
