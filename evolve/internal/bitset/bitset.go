// Package bitset holds sets of row numbers, one bit a row.
package bitset

import (
	"math/bits"

	"github.com/credence/credence/internal/simd"
)

// Set is a set of row numbers.
type Set []uint64

// New returns an empty set with room for that many rows.
func New(rows int) Set { return make(Set, (rows+63)/64) }

// Add puts a row into the set.
func (b Set) Add(row int) { b[uint(row)/64] |= 1 << (uint(row) % 64) }

// Has reports whether a row is in the set.
func (b Set) Has(row int) bool { return b[uint(row)/64]>>(uint(row)%64)&1 != 0 }

// Intersect keeps only the rows that are also in other.
func (b Set) Intersect(other Set) {
	for i, word := range other[:len(b)] {
		b[i] &= word
	}
}

// Unite adds the rows of other.
func (b Set) Unite(other Set) {
	for i, word := range other[:len(b)] {
		b[i] |= word
	}
}

// Count returns the number of rows.
func (b Set) Count() int { return b.Common(b) }

// Common counts the rows that are also in other, which may be shorter.
func (b Set) Common(other Set) (n int) {
	b = b[:len(other)]
	for i, word := range other {
		n += bits.OnesCount64(b[i] & word)
	}
	return n
}

// AppendRows appends the rows in rising order.
func (b Set) AppendRows(rows []int32) []int32 {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			rows = append(rows, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return rows
}

// Bit is [simd.One] as a word of a set.
func Bit(b bool) uint64 { return uint64(simd.One(b)) }
