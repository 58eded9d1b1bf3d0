package netfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/names"
	"github.com/credence/credence/internal/number"
	"github.com/credence/credence/internal/parallel"
)

// bifReader reads the Interchange Format for Bayesian Networks, in the dialects
// of bnlearn, JavaBayes and aGrUM. One pass finds the variables and where each
// table is; the tables, which are nearly all of a file, are then read on all cores.
type bifReader struct {
	bifScanner
	model  *elicit.Model
	blocks []bifBlock
	names  [][]byte // the families of all blocks
	faults elicit.Faults
	lost   losses
	// line is that of the byte at counted.
	line, counted int
}

// bifBlock is a probability block.
type bifBlock struct {
	family     [2]int // in names: the child, then the parents
	start, end int    // of the body
	line       int
	node       int
}

func readBIF(file *File, text []byte) error {
	m, text := file.Model, withLineFeeds(text)
	r := &bifReader{bifScanner: bifScanner{text: text}, model: m, line: 1}
	for r.peek() != 0 {
		switch start := r.at; strings.ToLower(string(r.word())) {
		case "network":
			r.readNetwork()
		case "variable":
			r.readVariable()
		case "probability":
			r.findBlock()
		default:
			r.at = start
			r.unexpected("network, variable or probability")
		}
	}
	if r.err != nil {
		return m.Fault(-1, r.lineAt(r.errAt), r.err)
	}
	r.linkBlocks()
	r.faults = append(r.faults, m.StructureFaults()...)
	if len(r.faults) == 0 {
		r.readTables()
	}
	file.Lost = r.lost.lines()
	return r.faults.Err()
}

// lineAt returns the line of a byte that is not before the last one asked for.
func (r *bifReader) lineAt(at int) int {
	at = max(at, r.counted)
	r.line, r.counted = r.line+bytes.Count(r.text[r.counted:at], []byte("\n")), at
	return r.line
}

func (r *bifReader) readNetwork() {
	name := string(bytes.Join(r.words(nil, '{', -1), []byte(" ")))
	if name != "unknown" {
		r.model.Name = name
	}
	r.skipBlock()
}

func (r *bifReader) readVariable() {
	node := elicit.Node{Line: r.lineAt(r.at), Name: string(r.word())}
	r.expect('{')
	for r.err == nil && !r.accept('}') {
		switch start := r.at; strings.ToLower(string(r.word())) {
		case "type":
			r.readStates(&node)
		case "property":
			var at elicit.Position
			text := strings.NewReplacer(`"`, "", " ", "").Replace(string(r.property()))
			if _, err := fmt.Sscanf(text, "position=(%f,%f)", &at.X, &at.Y); err == nil && at.X-at.X+at.Y-at.Y == 0 {
				node.Position = &at
			} else {
				r.lost.add(lostProperties, node.Name)
			}
		default:
			r.at = start
			r.unexpected("type, property or }")
		}
	}
	if len(r.model.Nodes) == cap(r.model.Nodes) {
		// Nodes are large, and append would copy a long list many times.
		r.model.Nodes = slices.Grow(r.model.Nodes, 2*len(r.model.Nodes)+16)
	}
	r.model.Nodes = append(r.model.Nodes, node)
}

func (r *bifReader) readStates(node *elicit.Node) {
	if kind := r.word(); !bytes.EqualFold(kind, []byte("discrete")) {
		r.fail(fmt.Errorf("node %s has the type %q; only discrete nodes can be read", node.Name, kind))
	}
	r.expect('[')
	count, err := strconv.Atoi(string(r.word()))
	if err != nil {
		r.fail(fmt.Errorf("node %s: the number of its states should be in the brackets", node.Name))
	}
	r.expect(']')
	r.expect('{')
	first := len(r.names)
	r.names = r.words(r.names, '}', count)
	if node.States = make([]string, len(r.names)-first); len(node.States) != count {
		r.fail(fmt.Errorf("node %s lists %s, not %d", node.Name, number.Count(len(node.States), "state"), count))
	}
	for i, state := range r.names[first:] {
		node.States[i] = string(state)
	}
	r.names = r.names[:first]
	r.accept(';')
}

func (r *bifReader) findBlock() {
	block := bifBlock{line: r.lineAt(r.at)}
	r.expect('(')
	block.family[0] = len(r.names)
	r.names = r.words(r.names, ')', -1)
	if block.family[1] = len(r.names); block.family[1] == block.family[0] {
		r.fail(errors.New("the probability block names no node"))
	}
	r.expect('{')
	block.start = r.at
	r.skipBlock()
	block.end = r.at
	r.blocks = append(r.blocks, block)
}

// linkBlocks gives each node its parents, and checks that it has one block.
func (r *bifReader) linkBlocks() {
	m := r.model
	index, hasBlock, cells := names.NewIndex(m.NodeNames()), make([]bool, len(m.Nodes)), 0.0
	parents := make([]elicit.Parent, 0, len(r.names)-len(r.blocks))
	for i := range r.blocks {
		b := &r.blocks[i]
		var err error
		if b.node, err = index.Match("node", string(r.names[b.family[0]])); err == nil && hasBlock[b.node] {
			err = errors.New("it has a second probability block")
		}
		r.faults.Add(m, b.node, b.line, err)
		if err != nil {
			continue
		}
		hasBlock[b.node] = true
		for _, name := range r.names[b.family[0]+1 : b.family[1]] {
			parent, err := index.Match("node", string(name))
			r.faults.Add(m, b.node, b.line, err)
			if err == nil {
				parents = append(parents, elicit.Parent{Node: parent})
			}
		}
		m.Nodes[b.node].Parents, parents = slices.Clip(parents), parents[len(parents):]
		r.faults.Add(m, b.node, b.line, checkTableSize(m, b.node))
		cells += m.Rows(b.node) * float64(len(m.Nodes[b.node].States))
	}
	for v := range m.Nodes {
		if !hasBlock[v] {
			r.faults.Add(m, v, 0, errors.New("it has no probability block"))
		}
	}
	if cells > maxFileCells && len(r.faults) == 0 {
		r.faults.Add(m, -1, 0, errTooManyCells)
	}
}

func (r *bifReader) readTables() {
	// Longest first, so that no core is left with a long one at the end.
	slices.SortFunc(r.blocks, func(a, b bifBlock) int { return (b.end - b.start) - (a.end - a.start) })
	workers := make([]bifTable, parallel.Workers())
	_ = parallel.ForWorker(context.Background(), len(r.blocks), func(worker, i int) error {
		workers[worker].read(r.model, r.text, r.blocks[i])
		return nil // every table's faults are wanted, not only the first
	})
	for i := range workers {
		r.faults = append(r.faults, workers[i].faults...)
	}
}
