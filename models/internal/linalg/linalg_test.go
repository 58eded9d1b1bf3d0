package linalg

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/credence/credence/models/internal/learnertest"
)

func TestSymmetricAgreesWithGonum(t *testing.T) {
	random := learnertest.Random(1)
	for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 13, 40, 97, 98, 200} {
		length := n + 35
		vectors := mat.NewDense(n, length, nil)
		vectors.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, vectors)
		var want mat.SymDense
		want.SymOuterK(1, vectors)
		gram, outer := NewSymmetric(n), NewSymmetric(n)
		gram.AddGram(vectors.RawMatrix().Data, length)
		outer.AddOuter(mat.DenseCopyOf(vectors.T()).RawMatrix().Data)
		for i := range n {
			for j := range n {
				if math.Abs(gram.At(i, j)-want.At(i, j)) > 1e-10 || math.Abs(outer.At(i, j)-want.At(i, j)) > 1e-10 {
					t.Fatalf("cell %d, %d of %d: %v and %v, want %v", i, j, n, gram.At(i, j), outer.At(i, j), want.At(i, j))
				}
			}
		}
		x := mat.Col(nil, 0, vectors)
		var right mat.VecDense
		right.MulVec(&want, mat.NewVecDense(n, x))
		if err := gram.Factor(t.Context()); err != nil {
			t.Fatal(err)
		}
		if gram.Solve(right.RawVector().Data); !floats.EqualApprox(right.RawVector().Data, x, 1e-9) {
			t.Errorf("the solution of %d equations is wrong", n)
		}
	}
	if err := (Symmetric{2, []float64{1, 2, 2, 4}}).Factor(t.Context()); !errors.Is(err, ErrSingular) {
		t.Errorf("a singular matrix gave %v", err)
	}
}

func TestSmallestAgreesWithSorting(t *testing.T) {
	random := learnertest.Random(2)
	for range 1000 {
		values, distinct := make([]float64, 1+random.IntN(200)), 1+random.IntN(60)
		for i := range values {
			values[i] = float64(random.IntN(distinct))
		}
		sorted, k, n := slices.Sorted(slices.Values(values)), random.IntN(len(values)), len(values)
		if got := Smallest(slices.Clone(values), k); got != sorted[k] {
			t.Fatalf("value %d of %v is not %v", k, sorted, got)
		}
		if got := Quantile(values, 0.5); got != (sorted[n/2]+sorted[(n-1)/2])/2 {
			t.Fatalf("the median of %v is not %v", sorted, got)
		}
	}
}

func TestSweepVisitsEachRowOnce(t *testing.T) {
	for _, rows := range []int{1, TileRows, TileRows + 1, 2700, 30_000} {
		x, total := learnertest.Friedman(rows, 5, 1).X, []float64{7, 7}
		err := Sweep(t.Context(), x, 1, total, func(tile Tile, sums []float64) {
			sums[0] += floats.Sum(tile.Vector(4))
			sums[1] += floats.Sum(tile.Vector(5))
			Fill(tile.Cells, 1)
		})
		if want := []float64{floats.Sum(x.Columns[4]), 0}; err != nil || !floats.EqualApprox(total, want, 1e-9) {
			t.Errorf("%d rows: %v, %v, want %v", rows, total, err, want)
		}
	}
}
