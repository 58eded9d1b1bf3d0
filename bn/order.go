package bn

import (
	"math"
	"math/rand/v2"
)

// hopeless is the number of cells in one product beyond which ordering gives up:
// no machine holds them, and finishing the order could take very long.
const hopeless = 1 << 60

// orderer finds elimination orders greedily. It keeps, for every vertex of the
// graph that joins the variables of each factor, the weight of the edges that
// eliminating it would add, and updates that edge by edge, so that a hub with
// thousands of neighbours stays cheap.
type orderer struct {
	vertices []vertex
	edges    pairSet
	queue    queue
	lists    pool[int32]
	result   []int32
	touched  []int32
	bySize   bool
	steps    int
}

type vertex struct {
	near []int32 // may still hold eliminated vertices
	// weight is the vertex's own, around the sum of its neighbours', and fill the
	// sum over pairs of neighbours without an edge of their weights' product.
	weight, around, fill float64
	bits, bitsAround     float64 // log2 of states
	bias                 float64
	// costly marks the variables of a function. They are joined, but no table over
	// all of them exists, so eliminating one is not free even without fill.
	costly, gone, touched bool
}

// effort estimates the nanoseconds that the last order and its tree took.
func (o *orderer) effort() float64 { return 400*float64(len(o.vertices)) + 4*float64(o.steps) + 1000 }

// order returns an elimination order, valid until the next call. Tries 0 to 2
// are weighted min-fill, min-fill and min-size; later ones repeat these with
// noise. If the order is hopeless, it returns the size at which it gave up.
func (o *orderer) order(f *factors, try int) (order []int32, abandoned float64) {
	o.start(f, try)
	for len(o.queue.items) > 0 {
		v := o.queue.pop()
		if bits := o.vertices[v].bitsAround; bits > math.Log2(hopeless) {
			return nil, hopeless
		}
		o.eliminate(v)
		o.result = append(o.result, v)
	}
	return o.result, 0
}

func (o *orderer) start(f *factors, try int) {
	count := len(f.counts)
	o.vertices = zeroed(o.vertices, count)
	o.result = emptied(o.result, count)
	o.steps = 0
	o.bySize = try%3 == 2
	o.touched = emptied(o.touched, count)
	o.lists.reset()
	o.edges.reset(2 * count)
	o.queue.reset(count)
	noise := rand.NewPCG(uint64(try), 0)
	for v, states := range f.counts {
		x := &o.vertices[v]
		x.weight = float64(states)
		x.bits = math.Log2(float64(states))
		x.bias = 1
		x.near = o.lists.take(4)[:0]
		if try%3 == 1 {
			x.weight = 1
		}
		if try >= 3 {
			x.bias += float64(noise.Uint64()>>11) / (1 << 53)
		}
		o.touch(int32(v))
	}
	for _, factor := range f.list {
		o.join(factor.scope)
		for _, v := range factor.scope {
			o.vertices[v].costly = o.vertices[v].costly || factor.kind == functionFactor
		}
	}
	o.rescore()
}

func (o *orderer) touch(v int32) {
	if !o.vertices[v].touched {
		o.vertices[v].touched = true
		o.touched = append(o.touched, v)
	}
}

func (o *orderer) rescore() {
	for _, v := range o.touched {
		x := &o.vertices[v]
		x.touched = false
		if x.gone {
			continue
		}
		score := x.fill
		if x.costly || o.bySize && x.fill > 0 {
			score = math.Exp2(min(x.bitsAround, 1000))
		}
		o.queue.set(v, score*x.bias+(x.bits+x.bitsAround)/1024)
	}
	o.steps += 4 * len(o.touched)
	o.touched = o.touched[:0]
}

// neighbours drops the eliminated vertices from v's list, and returns it.
func (o *orderer) neighbours(v int32) []int32 {
	near := o.vertices[v].near
	kept := 0
	for _, u := range near {
		if !o.vertices[u].gone {
			near[kept] = u
			kept++
		}
	}
	o.vertices[v].near = near[:kept]
	return near[:kept]
}

func (o *orderer) join(clique []int32) {
	for i, a := range clique {
		for _, b := range clique[:i] {
			if !o.edges.has(a, b) {
				o.connect(a, b)
			}
		}
		o.steps += i
	}
}

func (o *orderer) connect(a, b int32) {
	if len(o.vertices[a].near) > len(o.vertices[b].near) {
		a, b = b, a
	}
	x, y := &o.vertices[a], &o.vertices[b]
	common := 0.0
	for _, c := range o.neighbours(a) {
		if o.edges.has(b, c) {
			common += o.vertices[c].weight
			o.vertices[c].fill -= x.weight * y.weight
			o.touch(c)
		}
	}
	o.steps += len(x.near) + 4
	o.edges.add(a, b)
	o.attach(a, b, common)
	o.attach(b, a, common)
}

// attach makes b a neighbour of a; common is the weight of the neighbours that they share.
func (o *orderer) attach(a, b int32, common float64) {
	x, y := &o.vertices[a], &o.vertices[b]
	x.fill += y.weight * (x.around - common)
	x.around += y.weight
	x.bitsAround += y.bits
	if len(x.near) == cap(x.near) {
		x.near = append(o.lists.take(2 * cap(x.near))[:0], x.near...)
	}
	x.near = append(x.near, b)
	o.touch(a)
}

func (o *orderer) eliminate(v int32) {
	x, near := &o.vertices[v], o.neighbours(v)
	if x.fill > 0 {
		o.join(near)
	}
	x.gone = true
	for _, u := range near {
		y := &o.vertices[u]
		y.around -= x.weight
		y.bitsAround -= x.bits
		y.fill -= x.weight * (y.around - (x.around - y.weight))
		o.touch(u)
	}
	o.rescore()
}
