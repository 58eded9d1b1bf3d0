package records

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/number"
	"github.com/credence/credence/internal/textio"
	"github.com/credence/credence/table"
)

// Findings appends what one row observes. A cell that names a state is that
// state, even NA; otherwise it may be empty or a code for missing, a number on
// the node's scale, or a state's initials, as vl is for very_low.
func (b *Binding) Findings(findings []elicit.Finding, cells []string) ([]elicit.Finding, error) {
	for column, cell := range cells {
		node := b.Nodes[column]
		if cell == "" || node < 0 {
			continue
		}
		finding, err := b.Model.Find(node, textio.FromSpreadsheet(cell), b.readNumber)
		if err != nil {
			if table.IsMissingCode(cell) {
				continue
			}
			if finding = b.findLoosely(node, cell); finding.State < 0 {
				return findings, fmt.Errorf("column %s: %w", b.Header[column], err)
			}
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

// findLoosely tries the other ways in which a table may write a finding. The state is -1 if none fits.
func (b *Binding) findLoosely(node int, cell string) elicit.Finding {
	cell = table.Fold(cell)
	if finding, err := b.Model.Find(node, cell, b.readNumber); err == nil {
		return finding
	}
	n := &b.Model.Nodes[node]
	state := abbreviated(cell, n.States)
	if other := b.asTyped(cell); state < 0 && other != "" {
		state = n.FindState(other)
	}
	return elicit.Finding{Observation: bn.Observation{Node: node, State: state}}
}

// asTyped returns what a spreadsheet may have turned into a cell's value: yes for true, 10% for 0.1.
func (b *Binding) asTyped(cell string) string {
	switch cell {
	case "true":
		return "yes"
	case "false":
		return "no"
	}
	share, err := b.readNumber(cell)
	if err != nil || share > 1 || share < 0 {
		return ""
	}
	return number.Exact(math.Round(share*1e12)/1e10) + "%"
}

func (b *Binding) readNumber(text string) (float64, error) {
	if b.DecimalComma && !strings.Contains(text, ".") {
		if value, ok := number.Parse(strings.Replace(text, ",", ".", 1)); ok {
			return value, nil
		}
	} else if whole, fraction, _ := strings.Cut(text, "."); b.DecimalComma && len(fraction) == 3 && len(whole) <= 3 && whole != "0" {
		return 0, fmt.Errorf("%q is ambiguous in a table with decimal commas: write it without the point, or with a comma", text)
	}
	return number.Typed(text)
}

// abbreviated returns the only state that text spells another way or gives the initials of, or -1.
func abbreviated(text string, states []string) int {
	text, found := table.Fold(text), -1
	for state, name := range states {
		initials := ""
		for word := range strings.FieldsFuncSeq(table.Fold(name), func(r rune) bool { return r == '_' || r == ' ' || r == '-' }) {
			if word == "extra" {
				word = "x"
			}
			_, size := utf8.DecodeRuneInString(word)
			initials += word[:size]
		}
		if _, isNumber := number.Parse(text); text == table.Fold(name) || text == initials && !isNumber {
			if found >= 0 {
				return -1
			}
			found = state
		}
	}
	return found
}

// numberTally describes, by node, the numbers that a table gave in place of states.
type numberTally []struct {
	count    int
	greatest float64
}

func (t numberTally) add(findings []elicit.Finding) {
	for _, f := range findings {
		if f.Value != nil {
			t[f.Node].count++
			t[f.Node].greatest = max(t[f.Node].greatest, *f.Value)
		}
	}
}

// misfits reports the columns whose numbers are evidently on another scale than their nodes.
func (t numberTally) misfits(b *Binding) (faults []error) {
	const enoughRatings, greatestRating, enoughShares = 5, 10, 2
	for column, v := range b.Nodes {
		if v < 0 {
			continue
		}
		switch n, seen := &b.Model.Nodes[v], t[v]; {
		case seen.count >= enoughRatings && seen.greatest <= greatestRating && n.Scale == nil && n.Edges == nil:
			// Ratings from 1 to 5, or multipliers, would all fall into the first state.
			faults = append(faults, fmt.Errorf(
				"column %s has only numbers up to %v, which do not look like places on %s's scale of 0 to 100; use its states' names, or give it a scale",
				b.Header[column], seen.greatest, n.Name))
		case seen.count >= enoughShares && seen.greatest > 0 && seen.greatest <= 1 && takesPercentages(n):
			faults = append(faults, fmt.Errorf(
				"column %s has only numbers up to %v, but %s runs from %s; a workbook stores 70%% as 0.7, so write 70, or use its states' names",
				b.Header[column], seen.greatest, n.Name, n.Scale))
		}
	}
	return faults
}

// takesPercentages reports whether a node counts in percent, and has every share from 0 to 1 deep in its first state.
func takesPercentages(n *elicit.Node) bool {
	const leastWidth = 5
	_, firstEdge := n.Interval(0)
	return (n.Scale == nil || n.Scale.Unit == "%" || strings.EqualFold(n.Scale.Unit, "percent")) && firstEdge >= leastWidth
}
