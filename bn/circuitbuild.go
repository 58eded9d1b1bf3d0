package bn

import (
	"context"
	"encoding/binary"
	"slices"
)

// CircuitOptions are the settings of [Engine.Circuit].
type CircuitOptions struct {
	// Networks is how many run side by side, at least 1.
	Networks int
	// OwnTables, if set, lists the nodes whose tables a case shares with no other.
	OwnTables func(Evidence) []int
	// MaxBytes is the size from which the circuit takes no further case.
	MaxBytes int
}

// maxCaseWork is the number of multiplications from which a case is better off with a plan, whose loops run along whole axes.
const maxCaseWork = 10_000

// Circuit writes out the cases that are small enough, and have no likelihoods.
// It takes none from a network with hidden nodes. Only the network's arcs matter.
func (e *Engine) Circuit(ctx context.Context, cases []Evidence, options CircuitOptions) (*Circuit, error) {
	c := &Circuit{networks: options.Networks, size: int32(options.Networks)}
	if len(e.net.Visible()) < len(e.sizes) {
		return c, nil
	}
	// The tables to come need not have the zeros of these.
	dense := *e
	dense.zeros = make([]zeros, len(e.sizes))
	b := circuitBuilder{
		circuit: c, planner: dense.acquirePlanner(), depth: []int32{0},
		inputs: map[Input]int32{}, sums: map[string]int32{}, roots: map[int32]int32{},
	}
	defer b.release()
	for i, evidence := range cases {
		if b.bytes() >= options.MaxBytes {
			break
		}
		if len(evidence.Likelihoods) > 0 || b.reduce(evidence, Want{}) != nil {
			continue
		}
		// Many runs will repay a longer search for a good order.
		const runs = 20
		best, err := b.search(ctx, Want{}, runs)
		if err != nil {
			return nil, err
		}
		if best.cost.work > maxCaseWork {
			continue
		}
		if options.OwnTables != nil {
			b.ownTables = options.OwnTables(evidence)
		}
		b.addCase(i)
	}
	return c, nil
}

// circuitBuilder adds the planner's trees to a circuit, and makes each distinct value once.
type circuitBuilder struct {
	*planner
	circuit *Circuit
	inputs  map[Input]int32
	sums    map[string]int32 // by their terms' operands
	roots   map[int32]int32  // their places, by value
	// depth has, for each value, the number of layers after which it is complete.
	depth     []int32
	terms     int
	ownTables []int
	key       []byte
}

// bytes allows for the circuit, and for its caller's copies of the inputs.
func (b *circuitBuilder) bytes() int {
	const perTerm, perInput, copies = 12, 16, 3
	c := b.circuit
	return perTerm*b.terms + len(c.Inputs)*(perInput+copies*8*c.networks)
}

// addCase adds the case whose tree is built.
func (b *circuitBuilder) addCase(place int) {
	c := b.circuit
	c.Cases = append(c.Cases, place)
	tensors := make([][]int32, len(b.tree.tensors))
	tensors[one] = []int32{0}
	for id := one + 1; id < len(tensors); id++ {
		if x := &b.tree.tensors[id]; x.kind == productTensor {
			tensors[id] = b.product(x, tensors[x.operands[0]], tensors[x.operands[1]])
		} else {
			tensors[id] = b.leaf(x)
		}
	}
	var roots []int32
	for _, id := range b.tree.roots {
		roots = append(roots, b.root(tensors[id][0]))
	}
	for v, relevant := range b.relevant {
		if relevant && b.tableTensor(v) == one {
			roots = append(roots, b.root(b.input(v, b.fixedCell(v))))
		}
	}
	c.rootsOf = append(c.rootsOf, roots)
}

func (b *circuitBuilder) newValue(depth int32) int32 {
	c := b.circuit
	b.depth = append(b.depth, depth)
	c.size += int32(c.networks)
	return c.size - int32(c.networks)
}

func (b *circuitBuilder) root(value int32) int32 {
	c := b.circuit
	place, known := b.roots[value]
	if !known {
		place = int32(len(c.roots))
		b.roots[value] = place
		c.roots = append(c.roots, value)
	}
	return place
}

// input returns the value of a cell, as the last case has it.
func (b *circuitBuilder) input(node int, cell int32) int32 {
	c := b.circuit
	input := Input{Node: int32(node), Cell: cell, Case: -1}
	if slices.Contains(b.ownTables, node) {
		input.Case = int32(c.Cases[len(c.Cases)-1])
	}
	value, known := b.inputs[input]
	if !known {
		value = b.newValue(0)
		b.inputs[input] = value
		c.Inputs = append(c.Inputs, input)
		c.inputAt = append(c.inputAt, value)
	}
	return value
}

func (b *circuitBuilder) leaf(x *tensor) []int32 {
	values := make([]int32, 0, int(x.size))
	outer, inner := b.tableCells(x)
	for _, start := range outer {
		for _, offset := range inner {
			values = append(values, b.input(int(b.list[x.factor].source), start+offset))
		}
	}
	return values
}

// product returns the values of a product's cells, given those of its operands.
func (b *circuitBuilder) product(x *tensor, first, second []int32) []int32 {
	axes := b.axesOf([3][]int32{x.scope, b.tree.tensors[x.operands[0]].scope, b.tree.tensors[x.operands[1]].scope})
	// The terms of one cell then follow each other.
	summedAxesFirst(axes, 0)
	var terms [][2]int32
	walk(axes, [3]int{}, func(at [3]int) bool {
		p, q := first[at[1]], second[at[2]]
		terms = append(terms, [2]int32{min(p, q), max(p, q)})
		return true
	})
	values := make([]int32, 0, int(x.size))
	for own := range slices.Chunk(terms, len(terms)/int(x.size)) {
		values = append(values, b.sum(own))
	}
	return values
}

// sum returns the value that is the sum of some products of two values.
func (b *circuitBuilder) sum(terms [][2]int32) int32 {
	c := b.circuit
	b.key = b.key[:0]
	for _, term := range terms {
		b.key = binary.LittleEndian.AppendUint64(b.key, pairKey(term[0], term[1]))
	}
	if value, known := b.sums[string(b.key)]; known {
		return value
	}
	depth := int32(0)
	for _, term := range terms {
		depth = max(depth, b.depth[int(term[0])/c.networks], b.depth[int(term[1])/c.networks])
	}
	if int(depth) == len(c.layers) {
		c.layers = append(c.layers, layer{})
	}
	value, l := b.newValue(depth+1), &c.layers[depth]
	for _, term := range terms {
		l.sum = append(l.sum, value)
		l.x = append(l.x, term[0])
		l.y = append(l.y, term[1])
	}
	b.sums[string(b.key)] = value
	b.terms += len(terms)
	return value
}
