package contract

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Small whole numbers make every order of summation exact, and any overrun shows.
func TestRunsMatchesThePlainForm(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	numbers := func() []float64 {
		values := make([]float64, 100)
		for i := range values {
			values[i] = float64(rng.IntN(100))
		}
		return values
	}
	for _, shape := range []Shape{Elementwise, Scaled, Dot} {
		for n := 1; n <= 35; n++ {
			var at [3][]int32
			for i := range 3 * rng.IntN(6) {
				at[i%3] = append(at[i%3], rng.Int32N(int32(101-n)))
			}
			got, x, y := numbers(), numbers(), numbers()
			want := slices.Clone(got)
			Runs(shape, n, got, x, y, at[0], at[1], at[2])
			runsPlain(shape, n, want, x, y, at[0], at[1], at[2])
			if !slices.Equal(got, want) {
				t.Fatalf("shape %d, length %d:\n got %v\nwant %v", shape, n, got, want)
			}
			fold := Fold{Count: 1 + rng.IntN(5), XStride: rng.IntN(20), YStride: rng.IntN(20)}
			x, y = append(x, numbers()...), append(y, numbers()...)
			FoldedRuns(shape, n, fold, got, x, y, at[0], at[1], at[2])
			foldedPlain(shape, n, fold, want, x, y, at[0], at[1], at[2])
			if !slices.Equal(got, want) {
				t.Fatalf("shape %d, length %d, %+v:\n got %v\nwant %v", shape, n, fold, got, want)
			}
		}
	}
}

func TestRunsRefusesWhatIsOutOfBounds(t *testing.T) {
	const length = 40
	refuses := func(shape Shape, n int, at [3][]int32) (refused bool) {
		defer func() { refused = recover() != nil }()
		Runs(shape, n, make([]float64, length), make([]float64, length), make([]float64, length), at[0], at[1], at[2])
		return false
	}
	for _, shape := range []Shape{Elementwise, Scaled, Dot} {
		for _, n := range []int{1, 2, 3, 8, 13} {
			for operand := range 3 {
				last := int32(length - n)
				if shape == Dot && operand == 0 || shape == Scaled && operand == 2 {
					last = length - 1
				}
				for offset, want := range map[int32]bool{-1: true, last: false, last + 1: true} {
					at := [3][]int32{{0, 0}, {0, 0}, {0, 0}}
					at[operand][1] = offset
					if refuses(shape, n, at) != want {
						t.Errorf("shape %d, length %d, offsets %v: refusal is not %v", shape, n, at, want)
					}
				}
			}
		}
		if !refuses(shape, 1, [3][]int32{{0, 0}, {0}, {0, 0}}) || !refuses(shape, length+1, [3][]int32{{0}, {0}, {0}}) {
			t.Errorf("shape %d takes a short list or a long run", shape)
		}
	}
}

func TestFoldedRunsRefusesAStepPastTheEnd(t *testing.T) {
	refuses := func(fold Fold) (refused bool) {
		defer func() { refused = recover() != nil }()
		FoldedRuns(Elementwise, 19, fold, make([]float64, 19), make([]float64, 40), make([]float64, 40), []int32{0}, []int32{1}, []int32{1})
		return false
	}
	for fold, want := range map[Fold]bool{{3, 10, 10}: false, {3, 11, 0}: true, {3, 0, 11}: true, {2, -1, 0}: true} {
		if refuses(fold) != want {
			t.Errorf("%+v: refusal is not %v", fold, want)
		}
	}
}
