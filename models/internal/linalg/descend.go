package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// flatGradient is the steepest slope that counts as a minimum, for an objective of order 1.
const flatGradient = 1e-7

// Descend minimises objective by L-BFGS, moving x. objective returns its value
// and fills in its gradient. After each step, proceed says whether to take
// another. Descend also ends where it can get no lower.
func Descend(x []float64, objective func(x, gradient []float64) (float64, error), proceed func() bool) error {
	at := optimize.Location{X: slices.Clone(x), Gradient: make([]float64, len(x))}
	var err error
	if at.F, err = objective(at.X, at.Gradient); err != nil || isFlat(at.Gradient) {
		return err
	}
	// Driving the method directly spares optimize.Minimize's goroutines and channels.
	method := optimize.LinesearchMethod{NextDirectioner: &optimize.LBFGS{Store: 20}, Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4}}
	for next, stuck := method.Init(&at); stuck == nil; next, stuck = method.Iterate(&at) {
		if next == optimize.MajorIteration {
			copy(x, at.X)
			if !proceed() || isFlat(at.Gradient) {
				return nil
			}
		} else if at.F, err = objective(at.X, at.Gradient); err != nil || math.IsNaN(at.F) {
			return err
		}
	}
	return nil
}

func isFlat(gradient []float64) bool { return floats.Norm(gradient, math.Inf(1)) < flatGradient }
