// Package number reads numbers from files and from people, and rounds them for
// people to read.
package number

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/credence/credence/internal/simd"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

var wholePowersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// Scan reads the decimal number at the start of text, such as 12, -.5 or 2.0E-4,
// and returns it with its length in bytes. The length is 0 if there is no
// finite number; NaN, Inf and hexadecimal forms are not numbers.
func Scan[T string | []byte](text T) (value float64, length int) { return ScanMarked(text, '.') }

// ScanMarked is Scan with the given decimal mark.
func ScanMarked[T string | []byte](text T, mark byte) (value float64, length int) {
	if len(text) == 0 {
		return 0, 0
	}
	// A column's signs cannot be predicted, so no branch depends on them.
	negative := simd.One(text[0] == '-')
	i, decimals := negative|simd.One(text[0] == '+'), 0
	var mantissa, overflow uint64
	start := i
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		overflow |= mantissa >> 60
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	digits := i - start
	if i < len(text) && text[i] == mark {
		i++
		start = i
		// Taking up to eight at a time, no branch depends on the exact number of decimals.
		for {
			more, count := leadingDigits(wordAt(text, i))
			high, low := bits.Mul64(mantissa, wholePowersOfTen[count])
			overflow |= high | low>>63
			mantissa = low + more
			if count < 8 {
				i += count
				break
			}
			i += 8
		}
		decimals = i - start
		digits += decimals
	}
	switch {
	case digits == 0:
		return 0, 0
	case digits > 15 || i < len(text) && text[i]|0x20 == 'e':
		value, i = scanLong(text, i, mantissa, overflow == 0, decimals)
	default:
		// Up to 15 digits, both operands are exact and the one division rounds correctly.
		value = float64(int64(mantissa)) / powersOfTen[decimals]
	}
	return math.Float64frombits(math.Float64bits(value) | uint64(negative)<<63), i
}

// wordAt returns eight bytes of text, the first in the lowest place, with zeros past its end.
func wordAt[T string | []byte](text T, at int) (word uint64) {
	if at+8 <= len(text) {
		return binary.LittleEndian.Uint64([]byte(text[at : at+8]))
	}
	for i := len(text) - 1; i >= at; i-- {
		word = word<<8 | uint64(text[i])
	}
	return word
}

// leadingDigits reads the digits that a word starts with, by joining them into pairs and fours side by side.
func leadingDigits(word uint64) (n uint64, count int) {
	digits := word ^ 0x3030303030303030
	// Adding 6 carries a half-byte above 9 into the upper half.
	count = bits.TrailingZeros64((digits|(digits+0x0606060606060606))&0xf0f0f0f0f0f0f0f0) / 8
	digits <<= uint(64 - 8*count)
	pairs := (digits*10 + digits>>8) & 0x00ff00ff00ff00ff
	fours := (pairs*100 + pairs>>16) & 0x0000ffff0000ffff
	return (fours*10000 + fours>>32) & 0xffffffff, count
}

// Parse reads text that is one finite decimal number and nothing else.
func Parse[T string | []byte](text T) (float64, bool) {
	value, length := Scan(text)
	return value, length > 0 && length == len(text)
}
