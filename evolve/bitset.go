package evolve

import "math/bits"

// bitset is a set of row numbers.
type bitset []uint64

func newBitset(rows int) bitset { return make(bitset, (rows+63)/64) }

func (b bitset) add(row int)      { b[uint(row)/64] |= 1 << (uint(row) % 64) }
func (b bitset) has(row int) bool { return b[uint(row)/64]>>(uint(row)%64)&1 != 0 }

func (b bitset) intersect(other bitset) {
	for i, word := range other[:len(b)] {
		b[i] &= word
	}
}

func (b bitset) unite(other bitset) {
	for i, word := range other[:len(b)] {
		b[i] |= word
	}
}

func (b bitset) count() int { return b.common(b) }

// common counts the rows that are also in other, which may be shorter.
func (b bitset) common(other bitset) (n int) {
	b = b[:len(other)]
	for i, word := range other {
		n += bits.OnesCount64(b[i] & word)
	}
	return n
}

// appendRows appends the rows in rising order.
func (b bitset) appendRows(rows []int32) []int32 {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			rows = append(rows, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return rows
}

// bit is 1 for true. It compiles without a branch.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
