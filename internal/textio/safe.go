package textio

import (
	"strings"
	"unicode"

	"github.com/credence/credence/internal/number"
)

// ForTerminal replaces the characters that a terminal would obey, and those that
// reorder text, so that text from a file stays on its line and stays text.
func ForTerminal(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// ForSpreadsheet puts an apostrophe before a CSV cell that a spreadsheet would
// run as a formula. Numbers stay as they are.
func ForSpreadsheet(cell string) string {
	if !startsFormula(cell) {
		return cell
	}
	return "'" + cell
}

// FromSpreadsheet undoes ForSpreadsheet.
func FromSpreadsheet(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && startsFormula(rest) {
		return rest
	}
	return cell
}

func startsFormula(cell string) bool {
	cell = strings.TrimLeft(cell, " ")
	if cell == "" || !strings.ContainsRune("=+-@\t\r", rune(cell[0])) {
		return false
	}
	_, isNumber := number.Parse(cell)
	return !isNumber
}
