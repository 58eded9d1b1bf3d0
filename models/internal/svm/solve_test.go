package svm

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/internal/learnertest"
)

func regression(rows int, kernel Kernel) Problem {
	data := learnertest.Friedman(rows, 5, 1)
	return Problem{
		X: data.X, Kernel: kernel, Target: data.Y, Epsilon: 0.2, Tolerance: Tolerance,
		Low: slices.Repeat([]float64{-1}, rows), High: slices.Repeat([]float64{1}, rows),
	}
}

// The conditions of Karush, Kuhn and Tucker certify the minimum, however it was found.
func TestSolutionsAreOptimal(t *testing.T) {
	// Pairs alone never finish this one.
	unscaled := regression(300, Kernel{Name: Polynomial, Gamma: 1, Degree: 1})
	for j, column := range unscaled.X.Columns {
		floats.Scale(math.Pow(5, float64(j)), column)
	}
	for _, p := range []Problem{regression(300, Kernel{Name: RBF, Gamma: 0.3}), regression(wholeRows+500, Kernel{Name: RBF, Gamma: 0.3}), unscaled} {
		machine, err := Solve(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		if sum := floats.Sum(machine.Weights); math.Abs(sum) > 1e-9 {
			t.Errorf("the weights add up to %v", sum)
		}
		next := 0
		for i, fitted := range machine.Predict(p.X) {
			weight, miss := 0.0, p.Target[i]-fitted
			if next < len(machine.Weights) && machine.Vectors[5*next] == p.X.Columns[0][i] {
				weight = machine.Weights[next]
				next++
			}
			beyond := math.Abs(miss) - p.Epsilon
			if size := math.Abs(weight); size > 1 || weight*miss < 0 || size < 1 && beyond > Tolerance || size > 0 && beyond < -Tolerance {
				t.Fatalf("row %d of %d has the weight %v and misses by %v", i, p.X.Rows, weight, miss)
			}
		}
	}
}

func TestLinearKernelKeepsOneVector(t *testing.T) {
	rows := wholeRows + 1
	linear, err := Solve(t.Context(), regression(rows, Kernel{Name: Linear}))
	if err != nil || len(linear.Weights) != 1 {
		t.Fatalf("%d vectors, %v", len(linear.Weights), err)
	}
	p := regression(rows, Kernel{Name: Polynomial, Gamma: 1, Degree: 1})
	same, err := Solve(t.Context(), p)
	if err != nil || floats.Distance(linear.Predict(p.X), same.Predict(p.X), math.Inf(1)) > 0.01 {
		t.Errorf("a polynomial of degree 1 gives another model (%v)", err)
	}
}

func TestLargeProblemStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := Solve(ctx, regression(50_000, Kernel{Name: RBF, Gamma: 1})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
