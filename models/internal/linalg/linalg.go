// Package linalg holds the dense algebra that the learners share. It allocates
// little, because most of their systems are tiny and solved thousands of times.
package linalg

import (
	"errors"
	"math"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/learner"
)

// Affine is the function Intercept + Weights·x.
type Affine struct {
	Weights   []float64 `json:"weights"`
	Intercept float64   `json:"intercept"`
}

// Predict returns the function's value on each row.
func (a *Affine) Predict(x learner.Matrix) []float64 {
	out := make([]float64, x.Rows)
	for i := range out {
		out[i] = a.Intercept
	}
	for j, w := range a.Weights {
		simd.AddScaled(out, w, x.Columns[j])
	}
	return out
}

// Validate implements learner.Model.
func (a *Affine) Validate(inputs int) error {
	return errors.Join(learner.CheckParameters("weights", inputs, a.Weights...), learner.CheckParameters("intercept", 1, a.Intercept))
}

// Gram returns the lower triangle of the vectors' dot products, row by row in a square.
func Gram(v [][]float64) []float64 {
	g := make([]float64, len(v)*len(v))
	for i := range v {
		for j := range i + 1 {
			g[i*len(v)+j] = simd.Dot(v[i], v[j])
		}
	}
	return g
}

// Solve overwrites b with the solution of a·x = b, for a positive definite a.
func Solve(a, b []float64) {
	n := len(b)
	for i := range n {
		for j := range i + 1 {
			s := a[i*n+j] - simd.Dot(a[i*n:i*n+j], a[j*n:])
			if a[i*n+j] = s / a[j*n+j]; i == j {
				a[i*n+j] = math.Sqrt(max(s, 1e-12))
			}
		}
		b[i] = (b[i] - simd.Dot(b[:i], a[i*n:])) / a[i*n+i]
	}
	for i := n - 1; i >= 0; i-- {
		b[i] /= a[i*n+i]
		simd.AddScaled(b[:i], -b[i], a[i*n:])
	}
}
