package tree

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/learner"
)

// leaf stands for the column of a node that does not split.
const leaf = -1

// node is a leaf with its value, or a split: a row whose value in the column is
// at most the node's goes on to the next node, and any other to right.
type node struct {
	value  float64
	column int32
	right  int32
}

// Tree lists each node before its left subtree, and that before its right one.
//
// In JSON it is one base64 string. Each node is a varint, twice its column
// counted from 1 (0 for a leaf) plus 1 if its value needs 64 bits, followed by
// the value as a little-endian float32 or float64.
type Tree []node

// MarshalText implements encoding.TextMarshaler.
func (t Tree) MarshalText() ([]byte, error) {
	raw := make([]byte, 0, 9*len(t))
	for _, n := range t {
		if tag, short := uint64(n.column+1)*2, float32(n.value); float64(short) == n.value {
			raw = binary.LittleEndian.AppendUint32(binary.AppendUvarint(raw, tag), math.Float32bits(short))
		} else {
			raw = binary.LittleEndian.AppendUint64(binary.AppendUvarint(raw, tag+1), math.Float64bits(n.value))
		}
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

var errGarbled = errors.New("a tree is garbled")

// UnmarshalText implements encoding.TextUnmarshaler. The links follow from the
// order of the nodes, so no text can make a cycle.
func (t *Tree) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw) > math.MaxInt32 {
		return errGarbled
	}
	nodes := make(Tree, 0, len(raw)/6)
	var open []int // the splits whose right subtree has not begun
	for {
		tag, length := binary.Uvarint(raw)
		size := 4 << (tag & 1)
		if length <= 0 || tag/2 > learner.MaxInputs || len(raw) < length+size {
			return errGarbled
		}
		n := node{value: float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[length:]))), column: int32(tag/2) - 1}
		if size == 8 {
			n.value = math.Float64frombits(binary.LittleEndian.Uint64(raw[length:]))
		}
		nodes, raw = append(nodes, n), raw[length+size:]
		switch last := len(open) - 1; {
		case n.column != leaf:
			open = append(open, len(nodes)-1)
		case last >= 0:
			nodes[open[last]].right, open = int32(len(nodes)), open[:last]
		case len(raw) > 0:
			return errGarbled
		default:
			*t = nodes
			return nil
		}
	}
}

func (t Tree) validate(inputs int) error {
	if len(t) == 0 {
		return errors.New("a tree is empty")
	}
	for _, n := range t {
		if int(n.column) >= inputs || !(math.Abs(n.value) <= learner.MaxParameter) {
			return errors.New("a tree's node is out of range")
		}
	}
	return nil
}

// addTo adds to out the value of the subtree at a node, for some rows of x, which it
// reorders. The rows descend together, so that a split reads one column in one short loop.
func (t Tree) addTo(out []float64, x learner.Matrix, at int32, rows []int32) {
	for t[at].column != leaf {
		n := t[at]
		left := moveToFront(rows, x.Columns[n.column], n.value)
		small, large := rows[:left], rows[left:]
		smallAt, largeAt := at+1, n.right
		// Only the smaller side takes a call, so no tree is too deep for the stack.
		if len(small) > len(large) {
			small, large = large, small
			smallAt, largeAt = largeAt, smallAt
		}
		if len(small) > 0 {
			t.addTo(out, x, smallAt, small)
		}
		at, rows = largeAt, large
	}
	value := t[at].value
	for _, row := range rows {
		out[row] += value
	}
}

// moveToFront puts first the rows whose value is at most threshold, and returns their number.
// Inlined, its loop would run out of registers.
//
//go:noinline
func moveToFront(rows []int32, values []float64, threshold float64) int {
	front := 0
	for i, row := range rows {
		rows[i], rows[front] = rows[front], row
		front += simd.One(values[row] <= threshold)
	}
	return front
}

// Sum is the function Base + the sum of the trees' values.
type Sum struct {
	Base  float64 `json:"base,omitempty"`
	Trees []Tree  `json:"trees"`
}

// Predict returns the function's value on each row.
func (s *Sum) Predict(x learner.Matrix) []float64 {
	// A block is long enough that most nodes see several rows, and short enough to stay in the cache.
	const blockRows = 4096
	out := slices.Repeat([]float64{s.Base}, x.Rows)
	// Only its context can make the loop fail.
	_ = parallel.For(context.Background(), (x.Rows+blockRows-1)/blockRows, func(block int) error {
		start := block * blockRows
		end := min(start+blockRows, x.Rows)
		part, rows := x.Slice(start, end), make([]int32, end-start)
		for i := range rows {
			rows[i] = int32(i)
		}
		for _, t := range s.Trees {
			t.addTo(out[start:end], part, 0, rows)
		}
		return nil
	})
	return out
}

// Renumber moves trees that grew on some columns of a matrix to the whole of it, where column j is columns[j].
func (s *Sum) Renumber(columns []int) {
	for _, t := range s.Trees {
		for i, n := range t {
			if n.column != leaf {
				t[i].column = int32(columns[n.column])
			}
		}
	}
}

// Validate implements learner.Model.
func (s *Sum) Validate(inputs int) error {
	if len(s.Trees) == 0 {
		return errors.New("it has no trees")
	}
	for _, t := range s.Trees {
		if err := t.validate(inputs); err != nil {
			return err
		}
	}
	return learner.CheckParameters("base", 1, s.Base)
}
