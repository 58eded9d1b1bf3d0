package svm

import (
	"context"
	"slices"
	"sync"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// workingSet is a problem small enough to keep every row of its kernel matrix
// that it needs.
type workingSet struct {
	state
	kernel   Kernel
	x        linalg.Tile
	point    []float64
	diagonal []float64
	rows     [][]float64 // of the kernel matrix; nil until needed
	memory   []float64   // behind rows, filled from the start
	used     int
}

// workingSets spares tuning, which solves thousands of problems, their memory.
var workingSets = sync.Pool{New: func() any { return new(workingSet) }}

func newWorkingSet(kernel Kernel, s state) *workingSet {
	w, n := workingSets.Get().(*workingSet), len(s.weights)
	w.state, w.kernel = s, kernel
	w.diagonal, w.rows, w.memory = resized(w.diagonal, n), resized(w.rows, n), resized(w.memory, n*n)
	return w
}

func (w *workingSet) release() { workingSets.Put(w) }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (w *workingSet) row(i int) []float64 {
	if w.rows[i] == nil {
		n := len(w.rows)
		for j := range w.point {
			w.point[j] = w.x.Cells[j*n+i]
		}
		w.rows[i] = w.memory[w.used : w.used+n]
		w.used += n
		w.kernel.between(w.rows[i], w.point, w.x)
	}
	return w.rows[i]
}

// optimise moves pairs of weights until no pair gains more than tolerance a
// unit, and returns the number of steps. x holds the set's rows.
func (w *workingSet) optimise(ctx context.Context, x learner.Matrix, tolerance float64, steps int) (int, error) {
	w.x.Load(x, 0, x.Rows, 0)
	w.point, w.used = resized(w.point, len(x.Columns)), 0
	clear(w.rows)
	w.kernel.diagonal(w.diagonal, x)
	for step := range steps {
		if step%32 == 0 && ctx.Err() != nil {
			return step, ctx.Err()
		}
		i, top, bottom := simd.Extremes(w.residuals, w.up, w.down)
		if !(top-bottom > tolerance) {
			return step, nil
		}
		j := simd.BestGain(top, w.diagonal[i], w.residuals, w.down, w.diagonal, w.row(i))
		if j < 0 {
			return step, nil
		}
		w.move(i, j, top-(w.residuals[j]+w.down[j]))
	}
	return steps, nil
}

// move shifts weight from row j to row i, as far as that gains. It halts at a
// bound, and at zero, where the gain changes.
func (w *workingSet) move(i, j int, gain float64) {
	oldI, oldJ := w.weights[i], w.weights[j]
	ceiling, floor := w.high[i], w.low[j]
	if oldI < 0 {
		ceiling = 0
	}
	if oldJ > 0 {
		floor = 0
	}
	curvature := max(w.diagonal[i]+w.diagonal[j]-2*w.row(i)[j], simd.MinCurvature)
	shift := min(gain/curvature, ceiling-oldI, oldJ-floor)
	newI, newJ := oldI+shift, oldJ-shift
	if shift == ceiling-oldI {
		newI = ceiling
	}
	if shift == oldJ-floor {
		newJ = floor
	}
	w.setWeight(i, newI)
	w.setWeight(j, newJ)
	simd.AddScaled(w.residuals, -shift, w.row(i))
	simd.AddScaled(w.residuals, shift, w.row(j))
}
