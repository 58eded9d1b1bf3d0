package tree

import "slices"

const (
	// A column is rare if it is 1 in at most one row in rareShare, and 0 in the others.
	rareShare = 8
	// fewestRare is how many rare columns make it worth listing them by row.
	fewestRare = 64
)

// binRare is binColumn for a rare column, as a label or a word gives. It also returns the rows with a 1.
func binRare(values []float64) (c column, rows []uint32) {
	for row, v := range values {
		if v == 0 {
			continue
		}
		if v != 1 || len(rows) >= len(values)/rareShare {
			return c, nil
		}
		rows = append(rows, uint32(row))
	}
	if rows != nil {
		c = column{make([]uint8, len(values)), []float64{0, 1}, []float64{0, 1}, true}
	}
	for _, row := range rows {
		c.bins[row] = 1
	}
	return c, rows
}

// rareLists has for each row the rare columns in which it is 1. One pass over a
// node's lists totals all those columns at once.
type rareLists struct {
	starts  []int
	columns []int32
}

// newRareLists takes the rows of each column. It returns nil if few columns have any.
func newRareLists(rowsOf [][]uint32, rows int) *rareLists {
	if len(slices.DeleteFunc(slices.Clone(rowsOf), func(rows []uint32) bool { return rows == nil })) < fewestRare {
		return nil
	}
	l := &rareLists{starts: make([]int, rows+1)}
	for _, listed := range rowsOf {
		for _, row := range listed {
			l.starts[row+1]++
		}
	}
	for row := range rows {
		l.starts[row+1] += l.starts[row]
	}
	l.columns = make([]int32, l.starts[rows])
	next := slices.Clone(l.starts)
	for j, listed := range rowsOf {
		for _, row := range listed {
			l.columns[next[row]] = int32(j)
			next[row]++
		}
	}
	return l
}

// perRow is the mean length of a list.
func (l *rareLists) perRow() int { return len(l.columns) / (len(l.starts) - 1) }

// total sets ones, for each rare column, to the total of the samples that have a 1.
func (l *rareLists) total(ones []tally, samples []sample) {
	clear(ones)
	for _, s := range samples {
		for _, j := range l.columns[l.starts[s.row]:l.starts[s.row+1]] {
			ones[j].add(s)
		}
	}
}
