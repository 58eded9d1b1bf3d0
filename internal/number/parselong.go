package number

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// powersOfFive are those that fit into 64 bits.
var powersOfFive = [...]uint64{
	1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125,
	6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625, 476837158203125,
	2384185791015625, 11920928955078125, 59604644775390625, 298023223876953125, 1490116119384765625, 7450580596923828125,
}

// scanLong finishes Scan, but for the sign, for a number with many digits or an
// exponent. Its digits end at end, and make up mantissa if they fit.
func scanLong[T string | []byte](text T, end int, mantissa uint64, fits bool, decimals int) (float64, int) {
	if end < len(text) && text[end]|0x20 == 'e' {
		exponent, length := scanExponent(text[end:])
		end += length
		decimals -= exponent
	}
	if fits && 0 <= decimals && decimals < len(powersOfFive) {
		return shiftPoint(mantissa, decimals), end
	}
	value, err := strconv.ParseFloat(strings.Replace(string(text[:end]), ",", ".", 1), 64)
	if err != nil {
		return 0, 0
	}
	return math.Abs(value), end
}

// scanExponent reads such as e-05 from text that starts with an e. A vast exponent is cut short.
func scanExponent[T string | []byte](text T) (exponent, length int) {
	if len(text) < 2 {
		return 0, 0
	}
	i := 1
	if text[1] == '-' || text[1] == '+' {
		i++
	}
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		exponent = min(exponent*10+int(text[i]-'0'), math.MaxInt32/16)
		length = i + 1
	}
	if text[1] == '-' {
		exponent = -exponent
	}
	return exponent, length
}

// shiftPoint returns mantissa / 10^decimals, correctly rounded. It divides whole
// numbers by the power of five, and leaves the power of two to the float's exponent.
func shiftPoint(mantissa uint64, decimals int) float64 {
	five := powersOfFive[decimals]
	// With both moved to the top of 64 bits, and the dividend 62 further, the quotient has 62 or 63 bits.
	mantissaShift, fiveShift := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(five)
	mantissa <<= mantissaShift
	quotient, remainder := bits.Div64(mantissa>>2, mantissa<<62, five<<fiveShift)
	quotient |= min(remainder, 1) // so that it is not rounded as a tie
	const bias, fractionBits = 1023, 52
	powerOfTwo := math.Float64frombits(uint64(bias+fiveShift-mantissaShift-62-decimals) << fractionBits)
	return float64(int64(quotient)) * powerOfTwo
}
