package table

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/credence/credence/internal/number"
)

// numeral is a cell read as a number under each of the two decimal marks.
type numeral struct {
	point, comma     float64
	byPoint, byComma bool
}

// ambiguous reports whether the two marks give two numbers, as for 1,200.
func (n numeral) ambiguous() bool { return n.byPoint && n.byComma && n.point != n.comma }

// value returns the number under the given mark, or under the only one that fits.
func (n numeral) value(mark byte) float64 {
	if n.byComma && (mark == ',' || !n.byPoint) {
		return n.comma
	}
	return n.point
}

// readNumeral reads a number as spreadsheets show it: with either decimal mark,
// groups of thousands, a currency sign, or a percent sign (5% is 0.05).
func readNumeral(cell string) (n numeral, ok bool) {
	const longest = 400
	if cell == "" || len(cell) > longest || cell[0] > '9' && cell[0] < utf8.RuneSelf {
		return n, false
	}
	if strings.ContainsFunc(cell, func(r rune) bool { return r >= utf8.RuneSelf }) {
		// Full-width digits and no-break spaces, but not ² or ½.
		cell = strings.Map(func(r rune) rune {
			switch {
			case r == '−':
				return '-'
			case r == '’':
				return '\''
			case unicode.IsSpace(r):
				return ' '
			}
			return r
		}, width.Fold.String(cell))
	}
	sign, exponent := "", ""
	if last := cell[len(cell)-1]; last-'0' > 9 || cell[0]-'0' > 9 && cell[0] != '-' || strings.HasPrefix(cell, "-$") {
		if rest, isPercent := strings.CutSuffix(cell, "%"); isPercent {
			cell, exponent = rest, "e-2"
		}
		if rest, negative := strings.CutPrefix(cell, "-"); negative {
			cell, sign = rest, "-"
		}
		cell = sign + strings.Trim(cell, "$€£¥ ") + exponent
	}
	n.point, n.byPoint = parseMarked(cell, '.', ',')
	n.comma, n.byComma = parseMarked(cell, ',', '.')
	return n, n.byPoint || n.byComma
}

// parseMarked reads a number with the given decimal mark, whose thousands may be
// set off by group, a space or an apostrophe.
func parseMarked(cell string, mark, group byte) (float64, bool) {
	var buffer [32]byte
	plain := buffer[:0]
	digits, grouped, whole := 0, false, true
	for i := range len(cell) {
		b := cell[i]
		switch {
		case b-'0' < 10:
			digits++
		case b == group || b == ' ' || b == '\'':
			if !whole || digits == 0 || digits > 3 || grouped && digits != 3 || !grouped && cell[i-digits] == '0' {
				return 0, false
			}
			digits, grouped = 0, true
			continue
		case i > 0 || b == mark:
			if whole && grouped && digits != 3 {
				return 0, false
			}
			if whole = false; b == mark {
				b = '.'
			}
		}
		plain = append(plain, b)
	}
	if whole && grouped && digits != 3 {
		return 0, false
	}
	return number.Parse(plain)
}

// marks counts the cells that only one decimal mark can explain.
type marks struct{ point, comma int }

func (m *marks) add(n numeral) {
	if n.byPoint && !n.byComma {
		m.point++
	} else if n.byComma && !n.byPoint {
		m.comma++
	}
}

func (m marks) plus(other marks) marks { return marks{m.point + other.point, m.comma + other.comma} }

// shown returns the mark that the cells show, or 0 if they show none or both.
func (m marks) shown() byte {
	switch {
	case m.point > 0 && m.comma == 0:
		return '.'
	case m.comma > 0 && m.point == 0:
		return ','
	}
	return 0
}

// sampleMarks counts the marks in a file's first records.
func (l *layout) sampleMarks() (m marks) {
	for c, name := range l.names {
		// A version such as 1.7 says nothing about numbers.
		if inColumn := l.columnMarks(c); inColumn != (marks{}) && !hasIdentifierName(name) {
			m = m.plus(inColumn)
		}
	}
	return m
}

func (l *layout) columnMarks(c int) (m marks) {
	for _, cells := range l.sample {
		if strings.ContainsAny(cells[c], ".,") {
			n, _ := readNumeral(cells[c])
			m.add(n)
		}
	}
	return m
}

// isMissing reports whether a cell is one of the usual codes for no value.
func isMissing(cell string) bool {
	switch cell {
	case "", "?", "NA", "N/A", "n/a", "N/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", `\N`:
		return true
	}
	return false
}

// IsMissingCode reports whether a cell is a usual code for no value. That includes
// those, such as None, that could be labels outside a column of numbers or dates.
func IsMissingCode(cell string) bool {
	if len(cell) > len("null") {
		return false
	}
	switch strings.ToLower(cell) {
	case "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "none", "null":
		return true
	}
	return isMissing(cell)
}
