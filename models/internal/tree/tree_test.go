package tree

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
)

func TestBinsKeepOrderAndRareValues(t *testing.T) {
	random := learnertest.Random(1)
	for name, draw := range map[string]func(i int) float64{
		"spread":    func(int) float64 { return random.NormFloat64() },
		"long tail": func(int) float64 { return math.Floor(math.Exp(3 * random.NormFloat64())) },
		"periodic":  func(i int) float64 { return float64(i % 1000) },
		"rare":      func(i int) float64 { return map[int]float64{3: -1, 5: 1, 9: math.Copysign(0, -1)}[i] },
		"mostly 0":  func(i int) float64 { return float64(i%10/9) * random.NormFloat64() },
	} {
		for _, rows := range []int{1, 200, 257, 5000, 40_000} {
			values := make([]float64, rows)
			for i := range values {
				values[i] = draw(i)
			}
			c, distinct := binColumn(values), len(slices.Compact(slices.Sorted(slices.Values(values))))
			if bins := len(c.low); bins > maxBins || distinct <= maxBins && bins != distinct || bins < min(distinct, 200) {
				t.Errorf("%s, %d rows: %d bins for %d values", name, rows, bins, distinct)
			}
			for i, b := range c.bins {
				if values[i] < c.low[b] || values[i] > c.high[b] || b > 0 && c.low[b] <= c.high[b-1] {
					t.Fatalf("%s, %d rows: %v is in the bin from %v to %v", name, rows, values[i], c.low[b], c.high[b])
				}
			}
		}
	}
}

// fitPlainly sets fitted to the leaf means of a tree that tries every cut of whole numbers below 60.
func fitPlainly(data learner.Data, rows []int, depth, minLeaf int, fitted []float64) {
	sum := func(rows []int) (total float64) {
		for _, i := range rows {
			total += data.Y[i]
		}
		return total
	}
	var best [2][]int
	most := math.Inf(-1)
	for _, column := range data.X.Columns {
		for cut := 0.5; cut < 60 && depth > 0; cut++ {
			var sides [2][]int
			for _, i := range rows {
				side := simd.One(column[i] > cut)
				sides[side] = append(sides[side], i)
			}
			left, right := sum(sides[0]), sum(sides[1])
			if gain := left*left/float64(len(sides[0])) + right*right/float64(len(sides[1])); min(len(sides[0]), len(sides[1])) >= minLeaf && gain > most {
				best, most = sides, gain
			}
		}
	}
	if best[0] == nil {
		mean := sum(rows) / float64(len(rows))
		for _, i := range rows {
			fitted[i] = mean
		}
		return
	}
	fitPlainly(data, best[0], depth-1, minLeaf, fitted)
	fitPlainly(data, best[1], depth-1, minLeaf, fitted)
}

// The tree is long and deep enough to use tables, full histograms and sparse ones.
func TestGrowerAgreesWithExhaustiveSearch(t *testing.T) {
	data := learnertest.Friedman(4000, 5, 1)
	for j, column := range data.X.Columns {
		for i, v := range column {
			column[i] = math.Floor((v/math.Sqrt(12) + 0.5) * []float64{60, 60, 30, 2, 7}[j])
		}
	}
	forest, err := GrowForest(t.Context(), data, Shape{MinLeaf: 4, Columns: 5}, learner.Settings{"depth": 8}, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := make([]float64, 4000)
	fitPlainly(data, learnertest.Random(1).Perm(4000), 8, 4, want)
	if !floats.EqualApprox(forest.Predict(data.X), want, 1e-10) {
		t.Error("the trees differ")
	}
}

// A threshold must send each row to the leaf that it was grown into, even
// between neighbouring floating-point numbers.
func TestRowsReachTheirOwnLeaves(t *testing.T) {
	data := learnertest.Friedman(3000, 5, 1)
	for i := range data.Y {
		data.X.Columns[3][i] += 1 << 51
	}
	bins, err := NewBins(t.Context(), data.X)
	if err != nil {
		t.Fatal(err)
	}
	for _, randomCuts := range []bool{false, true} {
		grower, want := NewGrower(bins, Shape{MinLeaf: 2, Columns: 2, RandomCuts: randomCuts}), make([]float64, 3000)
		grower.Leaf = func(rows []int, mean float64) float64 {
			for _, i := range rows {
				want[i] = mean
			}
			return mean
		}
		tree, err := grower.Grow(t.Context(), data.Y, learnertest.Random(1))
		if sum := (Sum{Trees: []Tree{tree}}); err != nil || !slices.Equal(sum.Predict(data.X), want) {
			t.Errorf("random cuts %v: rows reach other leaves (%v)", randomCuts, err)
		}
	}
}

func TestPredictAgreesWithWalkingEachRow(t *testing.T) {
	data := noisySum(9000, 4)
	forest, err := GrowForest(t.Context(), data, Shape{MinLeaf: 2, Columns: 2, RandomCuts: true}, learner.Settings{"trees": 3}, learnertest.Random(2))
	if err != nil {
		t.Fatal(err)
	}
	// A value that equals the threshold goes left.
	root := forest.Trees[0][0]
	data.X.Columns[root.column][0] = root.value
	for _, rows := range []int{0, 1, 100, data.X.Rows} {
		want := make([]float64, rows)
		for row := range want {
			for _, nodes := range forest.Trees {
				at := int32(0)
				for nodes[at].column != leaf {
					if n := nodes[at]; data.X.Columns[n.column][row] <= n.value {
						at++
					} else {
						at = n.right
					}
				}
				want[row] += nodes[at].value
			}
		}
		if got := forest.Sum.Predict(data.X.Slice(0, rows)); !slices.Equal(got, want) {
			t.Errorf("the predictions for %d rows differ", rows)
		}
	}
}
