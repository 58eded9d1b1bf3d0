package svm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/learner"
)

const (
	// Tolerance suits a target whose spread is 1.
	Tolerance = 1e-3
	// MaxRows limits a problem, since the time grows with the square of the rows.
	MaxRows = 200_000
	// workingRows is the size of the working set, whose kernel values are kept.
	workingRows = 1024
	// A solver gives up after baseSteps steps and stepsPerRow for each row. Only a
	// kernel that is nearly singular, as on unscaled columns, takes so many.
	baseSteps   = 300_000
	stepsPerRow = 500
)

// Problem is the dual form that all support vector machines share. With K the
// kernel's matrix, it is to find the weights w that
//
//	minimise  wᵀKw/2 - Target·w + Epsilon·|w|₁
//
// with each weight between Low and High and their sum equal to that of Start.
type Problem struct {
	X         learner.Matrix
	Kernel    Kernel
	Target    []float64
	Epsilon   float64
	Low, High []float64
	// Start holds the first weights. Like Target and Low, it may be nil for zeros.
	Start []float64
	// Tolerance is how far the conditions for a minimum may be missed, in the target's unit.
	Tolerance float64
}

// state is the weights of some rows, and what moving each would gain.
type state struct {
	epsilon   float64
	low, high []float64
	weights   []float64
	residuals []float64 // Target - Kw
	// Raising weight i gains residuals[i] + up[i] a unit, and lowering it loses
	// residuals[i] + down[i]. They are infinite where a bound forbids the move.
	up, down []float64
}

func newState(rows int, epsilon float64) state {
	v := learner.NewMatrix(rows, 6).Columns
	return state{epsilon, v[0], v[1], v[2], v[3], v[4], v[5]}
}

func (s *state) setWeight(i int, w float64) {
	s.weights[i], s.up[i], s.down[i] = w, -s.epsilon, s.epsilon
	if w < 0 {
		s.up[i] = s.epsilon
	} else if w > 0 {
		s.down[i] = -s.epsilon
	}
	if w >= s.high[i] {
		s.up[i] = math.Inf(-1)
	}
	if w <= s.low[i] {
		s.down[i] = math.Inf(1)
	}
}

// isFree reports whether weight i is neither zero nor at a bound.
func (s *state) isFree(i int) bool { return s.weights[i] != 0 && s.up[i] == s.down[i] }

// intercept is the mean residual of the free weights or, without any, the middle
// of the range that the others leave.
func (s *state) intercept() float64 {
	sum, free := 0.0, 0
	for i, r := range s.residuals {
		if s.isFree(i) {
			sum += r + s.up[i]
			free++
		}
	}
	if free > 0 {
		return sum / float64(free)
	}
	_, top, bottom := simd.Extremes(s.residuals, s.up, s.down)
	if math.IsInf(top, 0) || math.IsInf(bottom, 0) {
		return 0
	}
	return (top + bottom) / 2
}

// Solve finds the weights by sequential minimal optimisation, with the choice of
// pairs of Fan, Chen and Lin (2005). A large problem is solved a working set at a
// time, so that memory grows only with the rows, and the residuals of all rows
// are then brought up to date on all cores.
func Solve(ctx context.Context, p Problem) (*Machine, error) {
	n := p.X.Rows
	if n > MaxRows {
		return nil, fmt.Errorf("%w: %d rows are more than the limit of %d; use a forest or a linear model", learner.ErrTooLarge, n, MaxRows)
	}
	all := newState(n, p.Epsilon)
	copy(all.low, p.Low)
	copy(all.high, p.High)
	copy(all.weights, p.Start)
	copy(all.residuals, p.Target)
	change := &Machine{Kernel: p.Kernel}
	for i, w := range all.weights {
		if all.setWeight(i, w); w != 0 {
			change.add(p.X, i, -w)
		}
	}
	if err := change.accumulate(ctx, all.residuals, p.X); err != nil {
		return nil, err
	}
	var err error
	if steps := baseSteps + stepsPerRow*n; n <= wholeRows {
		set := newWorkingSet(p.Kernel, all)
		defer set.release()
		_, err = set.optimise(ctx, p.X, p.Tolerance, steps)
	} else {
		err = solveInParts(ctx, p, &all, steps)
	}
	machine := &Machine{Kernel: p.Kernel, Intercept: all.intercept()}
	for i, w := range all.weights {
		if w != 0 {
			machine.add(p.X, i, w)
		}
	}
	return machine, err
}

const wholeRows = 2048

func solveInParts(ctx context.Context, p Problem, all *state, steps int) error {
	set := newWorkingSet(p.Kernel, newState(workingRows, p.Epsilon))
	defer set.release()
	change := &Machine{Kernel: p.Kernel}
	var rows []int
	for steps > 0 {
		_, top, bottom := simd.Extremes(all.residuals, all.up, all.down)
		if !(top-bottom > p.Tolerance) {
			break
		}
		rows = all.chooseRows(rows)
		for k, i := range rows {
			set.low[k], set.high[k], set.residuals[k] = all.low[i], all.high[i], all.residuals[i]
			set.setWeight(k, all.weights[i])
		}
		// Solving a part exactly is wasted while the rest is far from its end.
		taken, err := set.optimise(ctx, p.X.Take(rows), max(p.Tolerance/2, (top-bottom)/10), min(steps, 100*workingRows))
		if err != nil {
			return err
		}
		steps -= max(taken, workingRows)
		change.Weights, change.Vectors = change.Weights[:0], change.Vectors[:0]
		for k, i := range rows {
			if w := set.weights[k]; w != all.weights[i] {
				change.add(p.X, i, all.weights[i]-w)
				all.setWeight(i, w)
			}
		}
		if err := change.accumulate(ctx, all.residuals, p.X); err != nil {
			return err
		}
	}
	return nil
}

// chooseRows returns the next working set: the newest free rows of the last
// one, which stops the search from zigzagging, and the rows that gain most by
// moving up or down.
func (s *state) chooseRows(last []int) []int {
	rows, chosen := make([]int, 0, workingRows), make([]bool, len(s.weights))
	choose := func(i int) {
		if !chosen[i] && len(rows) < workingRows {
			rows, chosen[i] = append(rows, i), true
		}
	}
	kept := slices.DeleteFunc(last, func(i int) bool { return !s.isFree(i) })
	for _, i := range kept[max(len(kept)-workingRows/2, 0):] {
		choose(i)
	}
	rising, falling := mostEager(s.residuals, s.up, -1), mostEager(s.residuals, s.down, 1)
	for k := range workingRows {
		choose(rising[k].row)
		choose(falling[k].row)
	}
	return rows
}

type rankedRow struct {
	key float64
	row int
}

// mostEager returns, in order, the workingRows rows with the least sign·(residual + offset).
func mostEager(residuals, offsets []float64, sign float64) []rankedRow {
	best, worst := make([]rankedRow, 0, 2*workingRows), math.Inf(1)
	trim := func() {
		slices.SortFunc(best, func(a, b rankedRow) int { return cmp.Or(cmp.Compare(a.key, b.key), a.row-b.row) })
		best, worst = best[:workingRows], best[workingRows-1].key
	}
	for i, r := range residuals {
		if key := sign * (r + offsets[i]); key < worst || len(best) < workingRows {
			if best = append(best, rankedRow{key, i}); len(best) == cap(best) {
				trim()
			}
		}
	}
	trim()
	return best
}
