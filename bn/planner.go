package bn

import (
	"context"
	"slices"
	"sync"
)

// planner holds the working memory for planning and answering one case at a time.
type planner struct {
	*Engine
	domains
	factors
	orderer orderer
	tree    tree
	plan    plan
	arena   []float64
}

// planners serve all engines, so that a panel of networks needs the working memory of one.
var planners = sync.Pool{New: func() any { return new(planner) }}

func (e *Engine) acquirePlanner() *planner {
	p := planners.Get().(*planner)
	p.Engine = e
	return p
}

func (p *planner) release() {
	p.Engine = nil
	planners.Put(p)
}

// keptArena is the largest arena, in numbers, that a planner keeps for its next case.
const keptArena = 8 << 20

// part is a set of answers that one plan gives.
type part struct {
	want  Want
	order []int32 // of the variables that collect finds for want
	cost  treeCost
}

func (p *planner) answer(ctx context.Context, evidence Evidence, want Want, answer *Posterior) error {
	if err := p.reduce(evidence, want); err != nil {
		return err
	}
	parts, err := p.divide(ctx, want)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := p.fits(part.cost, 1); err != nil {
			return err
		}
	}
	for _, part := range parts {
		if len(parts) > 1 {
			p.collect(part.want)
			p.tree.build(&p.factors, part.order, false)
		}
		if err := p.run(ctx, part, answer); err != nil {
			return err
		}
	}
	return nil
}

// fits refuses a plan whose memory, taken the given number of times, is over the limit.
func (p *planner) fits(cost treeCost, times float64) error {
	if needed := cost.bytes() * times; needed > float64(p.limit) {
		return &TooLargeError{Needed: needed, Limit: float64(p.limit), AtLeast: cost.unfinished}
	}
	return nil
}

// reserve waits until the engine has room for a large plan. release gives the room back.
func (p *planner) reserve(ctx context.Context, cost treeCost, times float64) (release func(), err error) {
	if err := p.fits(cost, times); err != nil {
		return nil, err
	}
	bytes := int64(cost.bytes() * times)
	if bytes <= 8*keptArena {
		return func() {}, nil
	}
	if err := p.memory.Acquire(ctx, bytes); err != nil {
		return nil, err
	}
	return func() {
		p.arena = nil
		p.memory.Release(bytes)
	}, nil
}

// divide returns one plan for all that is wanted, and leaves its tree built; or,
// where that is cheaper, several plans. A node without evidence at or below it
// matters to none but itself and its descendants, so plans that each hold only
// some such nodes can be exponentially smaller.
func (p *planner) divide(ctx context.Context, want Want) ([]part, error) {
	whole, err := p.search(ctx, want, 1)
	if err != nil {
		return nil, err
	}
	effort := p.orderer.effort()
	if whole.cost.time() < 20*effort {
		return []part{whole}, nil
	}
	wants := p.separate(want)
	if len(wants) < 2 || float64(len(wants))*effort > whole.cost.time()/2 && p.fits(whole.cost, 1) == nil {
		return []part{whole}, nil
	}
	var parts []part
	total := 0.0
	for i, want := range wants {
		next, err := p.search(ctx, want, 1)
		if err != nil {
			return nil, err
		}
		parts = append(parts, next)
		total += next.cost.time() + 2*p.orderer.effort()
		// After a few parts, their mean predicts the rest.
		expected := total * float64(len(wants)) / float64(max(i+1, min(len(wants), 8)))
		if p.fits(next.cost, 1) != nil || expected > whole.cost.time() && p.fits(whole.cost, 1) == nil {
			p.collect(whole.want)
			p.tree.build(&p.factors, whole.order, false)
			return []part{whole}, nil
		}
	}
	return parts, nil
}

// separate groups what is wanted under the lowest nodes that have no evidence at or below them.
func (p *planner) separate(want Want) []Want {
	const core = -1
	group := make([]int, len(p.sizes)) // counted from 1
	wanted := make([]bool, len(p.sizes))
	for _, v := range slices.Concat(want.Nodes, want.Families) {
		wanted[v] = true
	}
	for _, v := range p.informed {
		group[v] = core
	}
	count := 0
	for _, v := range slices.Backward(p.order) {
		if group[v] == 0 && wanted[v] {
			count++
			group[v] = count
		}
		for _, parent := range p.net.Nodes[v].Parents {
			if group[parent] == 0 || group[v] == core {
				group[parent] = group[v]
			}
		}
	}
	wants := make([]Want, max(count, 1))
	for _, v := range want.Nodes {
		w := &wants[max(group[v], 1)-1]
		w.Nodes = append(w.Nodes, v)
	}
	for _, v := range want.Families {
		w := &wants[max(group[v], 1)-1]
		w.Families = append(w.Families, v)
	}
	return wants
}

// search tries elimination orders for as long as a better one could repay the
// search over the given number of runs, and leaves the best one's tree built.
func (p *planner) search(ctx context.Context, want Want, runs float64) (part, error) {
	const (
		maxTries = 200
		// Searching may take this share of the time that the best plan so far would take.
		share    = 0.05
		maxSpent = 1e9 // nanoseconds
		// A plan this many times over the memory limit, after each heuristic has had a try, stays over it.
		hopelessFactor = 100
	)
	p.collect(want)
	best := part{want: want}
	for try, spent := 0, 0.0; ; try++ {
		if err := ctx.Err(); err != nil {
			return best, err
		}
		order, abandoned := p.orderer.order(&p.factors, try)
		cost := treeCost{cells: abandoned, work: abandoned, unfinished: true}
		if abandoned == 0 {
			cost = p.tree.build(&p.factors, order, false)
		}
		improved := try == 0 || cost.time() < best.cost.time()
		if improved {
			best.order = append(best.order[:0], order...)
			best.cost = cost
		}
		spent += p.orderer.effort()
		if try+1 == maxTries || spent > min(share*runs*best.cost.time(), maxSpent) || try >= 2 && p.fits(best.cost, 1.0/hopelessFactor) != nil {
			if !improved && !best.cost.unfinished {
				p.tree.build(&p.factors, best.order, false)
			}
			return best, nil
		}
	}
}
