package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// dropTotals removes the rows of totals or averages that end many a spreadsheet,
// and returns a note on each. Where every record counts, it only notes them.
func (g *grid) dropTotals(l *layout) (notes []string) {
	const mostRows, fewestAbove = 3, 2
	end := len(g.places)
	for last := end - 1; l.declared == nil && last >= max(fewestAbove, len(g.places)-mostRows); last-- {
		// An average may stand below the total, so the upper row decides.
		if label := g.rowLabel(last); g.isTotal(last, label) && (last == end-1 || isSummaryLabel(g.rowLabel(end-1))) {
			end = last
		}
	}
	for _, p := range g.places[end:] {
		fate := "is left out"
		if l.everyRecord {
			fate = "counts like any other; remove it if it should not"
		}
		notes = append(notes, fmt.Sprintf("%s:%d sums up the rows above it, and %s.", l.file, p.line, fate))
	}
	if l.everyRecord {
		return notes
	}
	g.places = g.places[:end]
	for c := range g.values {
		if g.values[c] != nil {
			g.values[c] = g.values[c][:end]
		} else {
			g.cells[c] = g.cells[c][:end]
		}
	}
	return notes
}

// rowLabel returns a row's first text, folded, unless the row above has it too.
func (g *grid) rowLabel(row int) string {
	for _, cells := range g.cells {
		if cells == nil || IsMissingCode(cells[row]) {
			continue
		}
		if _, isNumber := readNumeral(cells[row]); !isNumber {
			if label := strings.TrimSuffix(Fold(cells[row]), ":"); !slices.Contains(cells[:row], cells[row]) {
				return label
			}
			return "(a label of the data)"
		}
	}
	return ""
}

func isTotalLabel(label string) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "gesamt", "summe", "totale", "totaal", "total general"}, label)
}

// isSummaryLabel adds the labels that could also name a module.
func isSummaryLabel(label string) bool {
	return isTotalLabel(label) || slices.Contains([]string{"sum", "average", "avg", "mean", "median", "all", "overall"}, label)
}

// isTotal reports whether a row is called a total, or has the sums or the means of
// the rows above it.
func (g *grid) isTotal(row int, label string) bool {
	if isTotalLabel(label) {
		return true
	}
	if label != "" && !isSummaryLabel(label) {
		return false
	}
	sums, means, filled := 0, 0, 0
	for c := range g.values {
		value := g.number(c, row)
		if math.IsNaN(value) || value == 0 {
			continue
		}
		// Without a label, only a sum of several values is proof, and must hold in every column.
		if label == "" && filled > sums {
			return false
		}
		var sum float64
		var count, nonzero int
		for above := range row {
			if x := g.number(c, above); !math.IsNaN(x) {
				if sum, count = sum+x, count+1; x != 0 {
					nonzero++
				}
			}
		}
		const rounding, several = 1e-3, 4
		if filled++; math.Abs(sum-value) <= rounding*math.Abs(value) && (label != "" || nonzero >= several) {
			sums++
		} else if math.Abs(sum/float64(count)-value) <= 10*rounding*math.Abs(value) {
			means++
		}
	}
	if label == "" {
		// In a table of one column, a lone large value can be the sum by chance.
		return sums == filled && (sums > 1 || sums == 1 && g.hasGap(row))
	}
	return 2*max(sums, means) > filled
}

// number returns a cell's value, or NaN.
func (g *grid) number(c, row int) float64 {
	if g.values[c] != nil {
		return g.values[c][row]
	}
	if n, ok := readNumeral(g.cells[c][row]); ok {
		return n.value(g.mark)
	}
	return math.NaN()
}

// hasGap reports whether a row has a cell that is not a number.
func (g *grid) hasGap(row int) bool {
	for c := range g.values {
		if math.IsNaN(g.number(c, row)) {
			return true
		}
	}
	return false
}
