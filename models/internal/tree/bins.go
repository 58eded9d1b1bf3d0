// Package tree holds the one tree grower, behind single trees, bagging, forests
// and boosting. It splits to reduce squared error, which for a target of 0 and 1
// is the same as reducing Gini impurity.
package tree

import (
	"context"
	"math"
	"slices"

	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/learner"
)

const (
	maxBins = 256
	// sampledRows is how many rows of a long column decide its bins.
	sampledRows = 32 * maxBins
)

// column is an input whose values are sorted into at most maxBins bins. Up to
// that many distinct values, each has a bin of its own.
type column struct {
	bins      []uint8   // of each row
	low, high []float64 // the least and greatest value in each bin; none is empty
	rare      bool
}

// Bins is a matrix made ready for growing trees.
type Bins struct {
	rows    int
	columns []column
	lists   *rareLists // may be nil
}

// NewBins sorts the values of each column into bins.
func NewBins(ctx context.Context, x learner.Matrix) (*Bins, error) {
	b, rareRows := &Bins{rows: x.Rows, columns: make([]column, len(x.Columns))}, make([][]uint32, len(x.Columns))
	err := parallel.For(ctx, len(x.Columns), func(j int) error {
		if b.columns[j], rareRows[j] = binRare(x.Columns[j]); rareRows[j] == nil {
			b.columns[j] = binColumn(x.Columns[j])
		}
		return nil
	})
	b.lists = newRareLists(rareRows, x.Rows)
	return b, err
}

func binColumn(values []float64) column {
	tops := binTops(values)
	c := column{make([]uint8, len(values)), slices.Clone(tops), tops, false}
	for i, v := range values {
		bin := simd.CountBelow(tops, v)
		c.bins[i] = uint8(bin)
		c.low[bin] = min(c.low[bin], v)
	}
	return c
}

// binTops returns the greatest value of each bin. Bins hold about equally many rows.
func binTops(values []float64) []float64 {
	if len(values) <= sampledRows {
		return topsOf(slices.Clone(values))
	}
	if few := fewDistinct(values); few != nil {
		return few
	}
	// Steps of the golden ratio cover the rows evenly, and share no period with them.
	sample, place := make([]float64, sampledRows, sampledRows+2), 0.0
	for i := range sample {
		sample[i] = values[int(place*float64(len(values)))%len(values)]
		if place += math.Phi - 1; place >= 1 {
			place--
		}
	}
	return topsOf(append(sample, slices.Min(values), slices.Max(values)))
}

// fewDistinct returns the distinct values in order, or nil if they outnumber the bins.
func fewDistinct(values []float64) []float64 {
	distinct := []float64{values[0]}
	for i, v := range values[1:] {
		if v == values[i] {
			continue
		}
		if at, found := slices.BinarySearch(distinct, v); !found {
			if len(distinct) == maxBins {
				return nil
			}
			distinct = slices.Insert(distinct, at, v)
		}
	}
	return distinct
}

// topsOf sorts values, and cuts them into bins without parting equal ones.
func topsOf(values []float64) []float64 {
	slices.Sort(values)
	distinct := 1
	for i, v := range values[1:] {
		distinct += simd.One(v != values[i])
	}
	var tops []float64
	for len(values) > 0 {
		left, end := maxBins-len(tops), 1
		if distinct > left {
			end = (len(values) + left - 1) / left
		}
		top := values[end-1]
		// A common value, such as zero, does not swallow the rare ones below it.
		if first, _ := slices.BinarySearch(values[:end], top); first > 0 && left > 1 && first+end < len(values) && values[first+end] == top {
			end, top = first, values[first-1]
		}
		for end < len(values) && values[end] == top {
			end++
		}
		distinct -= len(slices.Compact(values[:end]))
		tops, values = append(tops, top), values[end:]
	}
	return tops
}
