package table

import (
	"math"
	"math/bits"
	"strings"

	"github.com/credence/credence/internal/number"
)

// wholeOnly is the decimal mark of a file that has shown none so far. No number holds it.
const wholeOnly = 0xff

// plainNumber reads a cell that is missing, or a bare number with the given
// decimal mark whose value says it all. 007 is none, since a name keeps its zeros.
func plainNumber(cell string, mark byte) (float64, bool) {
	if isMissing(cell) {
		return math.NaN(), true
	}
	if len(cell) > 1 && cell[0] == '0' && cell[1]-'0' < 10 || mark != '.' && strings.Contains(cell, ".") {
		return 0, false
	}
	if mark == ',' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	value, ok := number.Parse(cell)
	// Beyond 2^53, a float64 would lose the last digits of a serial number.
	return value, ok && (math.Abs(value) < 1<<53 || strings.ContainsAny(cell, ".eE"))
}

// shortWindow is the text that scanShort may look at.
const shortWindow = 24

var shortScales = [8]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// scanShort is the fast lane of plainNumber, for up to seven digits on either
// side of the mark, at the start of at least shortWindow bytes. It returns the
// number and the bytes taken, or 0 bytes. The caller checks that the cell ends
// there. Eight digits are read at once, since a loop over them mispredicts its end
// for nearly every number.
func scanShort(text string, mark byte) (value float64, length int) {
	text = text[:shortWindow]
	negative := 0
	if text[0] == '-' {
		negative = 1
	}
	word := loadDigits(text[negative:])
	whole := countDigits(word)
	if padded := bits.ReverseBytes16(uint16(word)) < 10; whole == 0 || padded {
		return 0, 0
	}
	value, length = digitsValue(word, whole), negative+whole
	if text[length] == mark {
		word = loadDigits(text[length+1:])
		decimals := countDigits(word)
		if decimals == 0 {
			return 0, 0
		}
		// Below 10^14 the sum is exact, so the one division rounds correctly.
		value = (value*shortScales[decimals] + digitsValue(word, decimals)) / shortScales[decimals]
		length += 1 + decimals
	}
	return math.Float64frombits(math.Float64bits(value) | uint64(negative)<<63), length
}

// loadDigits returns eight bytes, the first lowest, with the digits turned into 0 to 9.
func loadDigits(s string) uint64 {
	_ = s[7]
	return (uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56) ^ 0x3030303030303030
}

// countDigits counts a word's leading digits, or returns 0 if all eight are.
func countDigits(word uint64) int {
	return bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3 & 7
}

// digitsValue adds up a word's first digits in pairs, then fours.
func digitsValue(word uint64, digits int) float64 {
	word <<= (64 - 8*digits) & 63
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return float64(int64(word * (10000<<32 + 1) >> 32))
}
