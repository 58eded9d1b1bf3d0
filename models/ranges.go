package models

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credence/credence/models/evaluate"
	"github.com/credence/credence/models/features"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
	"github.com/credence/credence/table"
)

const (
	// bandRows is the fewest held-out rows in one of several bands, and mostBands their greatest number.
	bandRows, mostBands = 150, 6
	// mostFactors bounds the numbers that describe a band.
	mostFactors = 200
	// fewestRangeRows is the fewest held-out rows that say anything of a range.
	fewestRangeRows = 4
)

// Ranges describe how actual efforts lay around their held-out estimates.
type Ranges struct {
	// Small estimates miss by other factors than large ones, so there are bands:
	// each has the logarithm of its middle estimate in At, and in Factors the rising
	// ratios of actual to estimate, all equally likely.
	At      []float64   `json:"at"`
	Factors [][]float64 `json:"factors"`
	// Least is the least estimate that a factor is applied to.
	Least float64 `json:"least"`
	// Shared is the correlation between the errors of any two rows, and
	// WithinGroup what is added to it for two of one group.
	Shared      float64 `json:"shared"`
	WithinGroup float64 `json:"within_group"`
}

// learnRanges takes the held-out estimates of the given rows. group may be nil;
// unseen says that the estimates came from models that had not seen a row's group.
func learnRanges(d *Dataset, estimates []float64, rows []int, group *table.Column, unseen bool) *Ranges {
	n := len(rows)
	if n < fewestRangeRows {
		return nil
	}
	r := &Ranges{Least: evaluate.Floor(d.Y)}
	order := evaluate.Descending(estimates)
	slices.Reverse(order)
	bands, scores := max(1, min(n/bandRows, mostBands)), make([]float64, n)
	for b := range bands {
		members := order[b*n/bands : (b+1)*n/bands]
		factors := make([]float64, len(members))
		for k, i := range members {
			// The widening makes up for the chance that so few errors look too small.
			factors[k] = min(math.Pow(d.Y[rows[i]]/max(estimates[i], r.Least), 1+2/float64(n)), learner.MaxMagnitude)
		}
		sorted := slices.Sorted(slices.Values(factors))
		for k, i := range members {
			below, _ := slices.BinarySearch(sorted, factors[k])
			upTo, _ := slices.BinarySearch(sorted, math.Nextafter(factors[k], math.Inf(1)))
			scores[i] = distuv.UnitNormal.Quantile(float64(below+upTo) / float64(2*len(sorted)))
		}
		at := math.Log(max(estimates[members[len(members)/2]], r.Least))
		if last := len(r.At) - 1; last >= 0 && at <= r.At[last] {
			r.Factors[last] = slices.Sorted(slices.Values(append(r.Factors[last], sorted...)))
		} else {
			r.At, r.Factors = append(r.At, at), append(r.Factors, sorted)
		}
	}
	for b, factors := range r.Factors {
		r.Factors[b] = sliceMeans(factors, min(len(factors), mostFactors))
	}
	r.learnCorrelations(d, scores, rows, group, unseen)
	return r
}

// sliceMeans cuts sorted values into equal slices and returns their means, which
// keep the mean of a long tail where quantiles would lose it.
func sliceMeans(sorted []float64, count int) []float64 {
	means := make([]float64, count)
	width := float64(len(sorted)) / float64(count)
	for k := range means {
		from, to := float64(k)*width, float64(k+1)*width
		for i := int(from); i < len(sorted) && float64(i) < to; i++ {
			means[k] += sorted[i] * (min(to, float64(i+1)) - max(from, float64(i))) / width
		}
	}
	slices.Sort(means) // against rounding
	return means
}

// learnCorrelations takes the errors as normal scores.
func (r *Ranges) learnCorrelations(d *Dataset, scores []float64, rows []int, group *table.Column, unseen bool) {
	// The model's own level is uncertain, and errs for all rows alike.
	r.Shared = 1 / float64(len(rows))
	if group != nil {
		groups, count := table.Groups(group.Rows(rows))
		r.WithinGroup = evaluate.WithinGroups(scores, groups)
		if unseen {
			r.Shared += r.WithinGroup / float64(count)
		} else {
			// So is the level that it learned for each group.
			r.WithinGroup += min(0.2, float64(count)/float64(d.Table.Len()))
		}
	}
	if !unseen {
		// Files are mostly in time order, and a backlog is one more run of neighbouring
		// rows: whatever drifts in such a run moves all its errors together.
		const runs, shortestRun = 20, 8
		first := slices.Min(rows)
		length, run := max(shortestRun, (slices.Max(rows)-first)/runs+1), make([]int, len(rows))
		for i, row := range rows {
			run[i] = (row - first) / length
		}
		r.Shared += evaluate.WithinGroups(scores, run)
	}
	r.Shared = min(r.Shared, 1)
	r.WithinGroup = min(r.WithinGroup, 1-r.Shared)
}

// spread is the distribution of one row's effort.
type spread struct {
	// low and high are the neighbouring bands, which count by their weights.
	low, high             int
	lowWeight, highWeight float64
}

func (r *Ranges) spread(estimate float64) spread {
	base := max(estimate, r.Least)
	low, high, share := features.Bracket(r.At, math.Log(base))
	return spread{low, high, base * (1 - share), base * share}
}

// of returns a figure of the row's effort, given that figure of each band's factors.
func (s spread) of(figures []float64) float64 {
	return s.lowWeight*figures[s.low] + s.highWeight*figures[s.high]
}

// quantiles returns each band's factor at probability p.
func (r *Ranges) quantiles(p float64) []float64 {
	quantiles := make([]float64, len(r.Factors))
	for b, factors := range r.Factors {
		at := max(0, min(p*float64(len(factors))-0.5, float64(len(factors)-1)))
		below := factors[int(at)]
		quantiles[b] = below + (at-math.Floor(at))*(factors[int(math.Ceil(at))]-below)
	}
	return quantiles
}

func (r *Ranges) means() []float64 {
	means := make([]float64, len(r.Factors))
	for b, factors := range r.Factors {
		means[b] = linalg.Mean(factors)
	}
	return means
}

// validate accepts nil.
func (r *Ranges) validate() error {
	if r == nil {
		return nil
	}
	usable := len(r.At) > 0 && len(r.At) <= mostBands && len(r.At) == len(r.Factors) && slices.IsSorted(r.At) &&
		r.Least > 0 && r.Shared >= 0 && r.WithinGroup >= 0 && r.Shared+r.WithinGroup <= 1+1e-9
	for _, factors := range r.Factors {
		usable = usable && len(factors) > 0 && slices.IsSorted(factors) && factors[0] >= 0 && factors[len(factors)-1] <= 2*learner.MaxMagnitude
	}
	if !usable || r.Least > learner.MaxMagnitude {
		return errors.New("its ranges are out of order")
	}
	return learner.CheckParameters("ranges", len(r.At), r.At...)
}
