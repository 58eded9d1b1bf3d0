package svm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

const (
	// Tolerance suits a target whose spread is 1.
	Tolerance = 1e-3
	// MaxRows limits a problem, since the time grows with the square of the rows.
	MaxRows = 200_000
	// A problem of up to wholeRows rows is solved at once. A larger one is solved
	// in working sets, which take in newRows or more at a time.
	wholeRows = 2048
	newRows   = 768
	// maxWorkingRows bounds the kernel values that are kept to 290 MB.
	maxWorkingRows = 6000
	// A solver gives up after baseSteps steps and stepsPerRow for each row.
	baseSteps   = 300_000
	stepsPerRow = 1000
	// nearEnough is how many times its tolerance it may then be off.
	nearEnough = 100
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
	set := workingSets.Get().(*workingSet)
	defer workingSets.Put(set)
	var err error
	if steps := baseSteps + stepsPerRow*n; n <= wholeRows {
		_, err = set.optimise(ctx, all, p.X, p.Kernel, p.Tolerance, steps)
	} else {
		err = solveInParts(ctx, p, &all, set, steps)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if _, top, bottom := simd.Extremes(all.residuals, all.up, all.down); top-bottom > nearEnough*p.Tolerance {
		return nil, fmt.Errorf("%w; scale the columns, or lower c", learner.ErrUnsettled)
	}
	machine := &Machine{Kernel: p.Kernel, Intercept: all.intercept()}
	for i, w := range all.weights {
		if w != 0 {
			machine.add(p.X, i, w)
		}
	}
	return machine, nil
}

func solveInParts(ctx context.Context, p Problem, all *state, set *workingSet, steps int) error {
	change := &Machine{Kernel: p.Kernel}
	var rows []int
	for steps > 0 {
		_, top, bottom := simd.Extremes(all.residuals, all.up, all.down)
		if !(top-bottom > p.Tolerance) {
			break
		}
		rows = all.chooseRows(rows)
		part := newState(len(rows), p.Epsilon)
		for k, i := range rows {
			part.low[k], part.high[k], part.residuals[k] = all.low[i], all.high[i], all.residuals[i]
			part.setWeight(k, all.weights[i])
		}
		// Solving a part exactly is wasted while the rest is far from its end.
		taken, err := set.optimise(ctx, part, p.X.Take(rows), p.Kernel, max(0.9*p.Tolerance, (top-bottom)/20), min(steps, 100*len(rows)))
		if err != nil {
			return err
		}
		steps -= max(taken, len(rows))
		change.Weights, change.Vectors = change.Weights[:0], change.Vectors[:0]
		for k, i := range rows {
			if w := part.weights[k]; w != all.weights[i] {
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

// chooseRows returns the next working set: the free rows of the last one, which
// stops the search from zigzagging, and the rows that gain most by moving up or down.
func (s *state) chooseRows(last []int) []int {
	rows := slices.DeleteFunc(last, func(i int) bool { return !s.isFree(i) })
	added := max(newRows, len(rows)/4)
	rows = rows[max(len(rows)+added-maxWorkingRows, 0):]
	chosen := make([]bool, len(s.weights))
	for _, i := range rows {
		chosen[i] = true
	}
	for _, i := range mostEager(s.residuals, s.up, -1, chosen, added/2) {
		rows = append(rows, i)
		chosen[i] = true
	}
	return append(rows, mostEager(s.residuals, s.down, 1, chosen, added/2)...)
}

// mostEager returns up to count rows, none of them chosen, with the least finite sign·(residual + offset).
func mostEager(residuals, offsets []float64, sign float64, chosen []bool, count int) []int {
	key := func(i int) float64 { return sign * (residuals[i] + offsets[i]) }
	var rows []int
	for i := range residuals {
		if key(i) < math.Inf(1) && !chosen[i] {
			rows = append(rows, i)
		}
	}
	if len(rows) <= count {
		return rows
	}
	// Only the rows up to the last key that is taken need sorting.
	keys := make([]float64, len(rows))
	for k, i := range rows {
		keys[k] = key(i)
	}
	last := linalg.Smallest(keys, count-1)
	rows = slices.DeleteFunc(rows, func(i int) bool { return key(i) > last })
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(key(a), key(b)), a-b) })
	return rows[:count]
}
