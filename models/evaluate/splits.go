package evaluate

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/table"
)

// Split is the rows to learn from and the rows to test on.
// Tune, if set, is a third part on which settings are chosen.
type Split struct{ Train, Tune, Test []int }

// Population describes the rows that are to be split.
type Population struct {
	Rows int
	// Classes, if set, has each row's class; splits keep their proportions.
	Classes []bool
	// Units, if set, numbers the rows from 0; those of one unit stay on one side.
	Units []int
}

// Join returns units in which two rows are together if they are so in a or in b,
// directly or through other rows. Either may be nil.
func Join(a, b []int) []int {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	parent := make([]int, slices.Max(a)+1)
	for unit := range parent {
		parent[unit] = unit
	}
	root := func(unit int) int {
		for parent[unit] != unit {
			parent[unit] = parent[parent[unit]]
			unit = parent[unit]
		}
		return unit
	}
	first := slices.Repeat([]int{-1}, slices.Max(b)+1)
	for row, unit := range b {
		if first[unit] < 0 {
			first[unit] = a[row]
		}
		parent[root(a[row])] = root(first[unit])
	}
	joined := make([]int, len(a))
	for row, unit := range a {
		joined[row] = root(unit)
	}
	return joined
}

func (p Population) unit(row int) int {
	if p.Units == nil {
		return row
	}
	return p.Units[row]
}

// MostFolds returns how many folds can each hold a unit, and one of either class.
func (p Population) MostFolds() int {
	if p.Units == nil && p.Classes == nil {
		return p.Rows
	}
	units := [2]map[int]bool{{}, {}}
	for row := range p.Rows {
		if p.Classes != nil && p.Classes[row] {
			units[1][p.unit(row)] = true
		} else {
			units[0][p.unit(row)] = true
		}
	}
	if p.Classes == nil {
		return len(units[0])
	}
	return min(len(units[0]), len(units[1]))
}

// Folds returns the splits of one cross-validation with count folds, or as many
// as MostFolds allows. It returns none if that is fewer than two.
func (p Population) Folds(count int, random *rand.Rand) []Split {
	if count = min(count, p.MostFolds()); count < 2 {
		return nil
	}
	folds := table.Folds{Count: count, Classes: p.Classes, Groups: p.Units}.Assign(p.Rows, random)
	var splits []Split
	for fold := range count {
		if train, test := table.Split(folds, fold); p.usable(train) && p.usable(test) {
			splits = append(splits, Split{Train: train, Test: test})
		}
	}
	return splits
}

// usable reports whether there are rows, and of both classes where there are classes.
func (p Population) usable(rows []int) bool {
	return len(rows) > 0 && (p.Classes == nil || slices.ContainsFunc(rows, func(row int) bool { return p.Classes[row] != p.Classes[rows[0]] }))
}

// InTimeOrder trains on the earliest rows and tests on the latest share of them.
// A unit counts from its latest row, and rows of one time stay on one side.
func (p Population) InTimeOrder(times []float64, share float64) (Split, error) {
	latest := map[int]float64{}
	for row, time := range times {
		if earlier, ok := latest[p.unit(row)]; !ok || time > earlier {
			latest[p.unit(row)] = time
		}
	}
	when, order := make([]float64, p.Rows), make([]int, p.Rows)
	for row := range order {
		when[row], order[row] = latest[p.unit(row)], row
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(when[a], when[b]) })
	cut, wanted := 0, math.Floor((1-share)*float64(p.Rows)+1e-9)
	for at := 1; at < p.Rows; at++ {
		if when[order[at]] != when[order[at-1]] && (cut == 0 || math.Abs(float64(at)-wanted) < math.Abs(float64(cut)-wanted)) {
			cut = at
		}
	}
	split := Split{Train: order[:cut:cut], Test: order[cut:]}
	if !p.usable(split.Train) || !p.usable(split.Test) {
		return split, errors.New("the times do not divide the rows into an earlier and a later part that can both be used")
	}
	return split, nil
}

// Before tests on the rows from first on, and trains on those before it that
// share no unit with them.
func (p Population) Before(first int) (Split, error) {
	var split Split
	tested := map[int]bool{}
	for row := first; row < p.Rows; row++ {
		split.Test, tested[p.unit(row)] = append(split.Test, row), true
	}
	for row := range first {
		if !tested[p.unit(row)] {
			split.Train = append(split.Train, row)
		}
	}
	if !p.usable(split.Train) || !p.usable(split.Test) {
		return split, errors.New("the tables to learn from and to test on each need rows of their own, and of both classes if they are modules")
	}
	return split, nil
}
