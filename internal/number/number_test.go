package number

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestParseAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := strconv.FormatFloat(rng.NormFloat64()*powersOfTen[rng.IntN(8)], "feE"[rng.IntN(3)], rng.IntN(20)-1, 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := Parse([]byte(text)); !ok || got != want {
			t.Fatalf("%s: got %v", text, got)
		}
	}
	// Digits on both sides of what 64 bits hold, with the point anywhere.
	for range 20000 {
		digits := strconv.FormatUint(rng.Uint64()>>rng.IntN(8), 10) + "000500"[:rng.IntN(7)]
		at := rng.IntN(len(digits) + 1)
		text := digits[:at] + "." + digits[at:]
		want, _ := strconv.ParseFloat(text, 64)
		if got, length := Scan(text + ", 0.25"[:rng.IntN(7)]); length != len(text) || got != want {
			t.Fatalf("%s: got %v from %d bytes", text, got, length)
		}
	}
	for _, text := range []string{"", "-", ".", "NaN", "Inf", "0x10", "1e", "1e+", "1e999", "1_0", "1 "} {
		if got, ok := Parse(text); ok {
			t.Errorf("%q read as %v", text, got)
		}
	}
}

func TestTyped(t *testing.T) {
	for text, want := range map[string]float64{"12,5": 12.5, " 1.200": 1.2, "0,125": 0.125, "1,200.5": 1200.5, "1.200,5": 1200.5, "1 200": 1200, "1,200,000": 1.2e6} {
		if got, err := Typed(text); err != nil || got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if _, err := Typed("1,200"); err == nil || !strings.Contains(err.Error(), "write 1200 or 1.2") {
		t.Errorf("got %v", err)
	}
}

func TestFormats(t *testing.T) {
	got := []string{Short(1234.5678), Short(12.345), Short(0.5), Short(100), Percent(1e-9), Percent(0), Percent(0.99999), Exact(1e-7), Count(2, "row")}
	if want := "1235 12.3 0.5 100 <0.1% 0.0% >99.9% 1e-07 2 rows"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestExactAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 300_000 {
		x := math.Pow(10, -6*rng.Float64())
		switch i % 3 {
		case 1: // few digits, and their neighbours
			x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', rng.IntN(17), 64), 64)
			x = math.Float64frombits(math.Float64bits(x) + uint64(rng.IntN(2)))
		case 2: // few bits, which can fall halfway between two decimals
			x = math.Float64frombits(math.Float64bits(x) &^ (1<<rng.IntN(53) - 1))
		}
		if got, want := Exact(x), strconv.FormatFloat(x, 'f', -1, 64); x >= 1e-6 && got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestLargeNumbersHaveCommas(t *testing.T) {
	for got, want := range map[string]string{
		Short(9999): "9999", Short(12345.6): "12,346", Short(-753100): "-753,100", Short(2e15): "2e+15",
		Compact(60342): "60.3k", Compact(-999999): "-1M",
		Full(1234567.125): "1,234,567.125", Full(0.123456): "0.123456", Exact(Rounded(12345.6)): "12346",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLongNumbersAreRoundedAsByStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	texts := []string{"0.00000000000000000000", "-0e5", "9999999999999999999", "18446744073709551617", "1e-27", "1e-28", "1e-99999999999999999999", "0.1234567:9"}
	for range 50_000 {
		digits := strconv.FormatUint(rng.Uint64()>>rng.IntN(20), 10)
		texts = append(texts, "0."+strings.Repeat("0", rng.IntN(12))+digits, "-"+digits[:1]+"."+digits[1:]+"e-"+strconv.Itoa(rng.IntN(15)))
		// Halfway between two floats, and just beside that.
		whole := strconv.FormatUint(1<<52+rng.Uint64N(1<<52), 10)
		texts = append(texts, whole+".5", whole+".49", whole+".51")
	}
	for _, text := range texts {
		numeral, _, _ := strings.Cut(text, ":")
		want, _ := strconv.ParseFloat(numeral, 64)
		if got, length := Scan(text); length != len(numeral) || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s: got %v from %d bytes, want %v", text, got, length, want)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	for _, digits := range []int{3, 17} {
		rng := rand.New(rand.NewPCG(1, 1))
		var text []byte
		// The numbers are too many for the processor to learn their lengths.
		for range 100_000 {
			text = append(strconv.AppendFloat(text, rng.Float64()/10, 'g', digits, 64), ',')
		}
		b.Run(strconv.Itoa(digits)+" digits", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for at := 0; at < len(text); at++ {
					_, length := Scan(text[at:])
					at += length
				}
			}
		})
	}
}
