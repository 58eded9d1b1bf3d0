package netfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/names"
	"github.com/credence/credence/internal/number"
)

// bifTable reads probability blocks, one after another.
type bifTable struct {
	bifScanner
	model  *elicit.Model
	block  bifBlock
	node   *elicit.Node
	faults elicit.Faults
	filled []bool
	labels [][]byte
	// when has the states of the last row, which predict those of the next.
	when []int
	// Workers that shared a cache line would slow each other down.
	_ [64]byte
}

// maxBlockFaults keeps a table that is wrong throughout from burying the other faults.
const maxBlockFaults = 5

func (t *bifTable) read(m *elicit.Model, text []byte, block bifBlock) {
	t.bifScanner, t.model, t.block, t.node = bifScanner{text: text[:block.end], at: block.start}, m, block, &m.Nodes[block.node]
	rows, size := int(m.Rows(block.node)), len(t.node.States)
	t.node.Table = make([]float64, rows*size)
	t.filled, t.when = append(t.filled[:0], make([]bool, rows)...), append(t.when[:0], make([]int, len(t.node.Parents))...)
	var fallback []float64
	before := len(t.faults)
	for t.err == nil && !t.accept('}') && len(t.faults) < before+maxBlockFaults {
		start := t.at
		if t.accept('(') {
			t.report(start, t.readRow())
			continue
		}
		switch word := t.word(); {
		case bytes.EqualFold(word, []byte("default")):
			fallback = make([]float64, size)
			t.report(start, t.readNumbers(fallback))
		case bytes.EqualFold(word, []byte("table")):
			t.report(start, t.readWhole())
		case bytes.EqualFold(word, []byte("property")):
			t.property()
		default:
			t.at = start
			t.unexpected("a row in parentheses, table or default")
		}
	}
	if t.report(t.errAt, t.err); len(t.faults) > before {
		return
	}
	for row, done := range t.filled {
		if !done && fallback != nil {
			t.filled[row] = true
			copy(t.node.Table[row*size:], fallback)
		}
	}
	t.report(block.start, missingRows(m, block.node, t.filled))
}

func (t *bifTable) report(at int, err error) {
	if err != nil {
		t.faults.Add(t.model, t.block.node, t.block.line+bytes.Count(t.text[t.block.start:at], []byte("\n")), err)
	}
}

func (t *bifTable) readNumbers(row []float64) error {
	if count := t.numbers(row); t.err != nil {
		return nil
	} else if count != len(row) {
		return fmt.Errorf("the row has %s, but the node has %s", number.Count(count, "number"), number.Count(len(row), "state"))
	}
	return elicit.NormalizeRow(row)
}

// readRow reads a row that is labelled with its parents' states.
func (t *bifTable) readRow() error {
	row, err := t.readLabels()
	if err == nil && t.err == nil && t.filled[row] {
		err = errors.New("the row is given twice")
	}
	if err != nil || t.err != nil {
		t.numbers(nil)
		return err
	}
	t.filled[row] = true
	size := len(t.node.States)
	return t.readNumbers(t.node.Table[row*size:][:size])
}

func (t *bifTable) readLabels() (row int, err error) {
	parents := t.node.Parents
	if t.labels = t.words(t.labels[:0], ')', len(parents)); t.err != nil {
		return 0, nil
	} else if len(t.labels) != len(parents) {
		return 0, fmt.Errorf("the row names %s, but the node has %s", number.Count(len(t.labels), "state"), number.Count(len(parents), "parent"))
	}
	for i, label := range t.labels {
		parent := &t.model.Nodes[parents[i].Node]
		states, state := parent.States, t.when[i]
		// Whichever parent changes fastest, a state is nearly always the last one, the next or the first.
		if states[state] != string(label) {
			if state++; state == len(states) || states[state] != string(label) {
				state = slices.IndexFunc(states, func(s string) bool { return s == string(label) })
			}
		}
		if state < 0 {
			if state, err = names.Match("state", string(label), states); err != nil {
				return 0, fmt.Errorf("for %s: %w", parent.Name, err)
			}
		}
		t.when[i], row = state, row*len(states)+state
	}
	return row, nil
}

// readWhole reads a table in one list. There the node's own state changes
// slowest, and the last parent's fastest.
func (t *bifTable) readWhole() error {
	table, rows := t.node.Table, len(t.filled)
	given := make([]float64, len(table))
	if count := t.numbers(given); t.err != nil {
		return nil
	} else if count != len(given) {
		return fmt.Errorf("its table has %s, but needs %d", number.Count(count, "number"), len(given))
	}
	if slices.Contains(t.filled, true) {
		return errors.New("its table gives rows that it already has")
	}
	for row := range rows {
		cells := table[row*len(t.node.States):][:len(t.node.States)]
		for state := range cells {
			cells[state] = given[state*rows+row]
		}
		if t.filled[row] = true; elicit.NormalizeRow(cells) != nil {
			return fmt.Errorf("row %d of its table: %w", row+1, elicit.NormalizeRow(cells))
		}
	}
	return nil
}
