package linalg

import (
	"errors"
	"slices"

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
	out := slices.Repeat([]float64{a.Intercept}, x.Rows)
	for j, w := range a.Weights {
		if w != 0 {
			simd.AddScaled(out, w, x.Columns[j])
		}
	}
	return out
}

// Validate implements learner.Model.
func (a *Affine) Validate(inputs int) error {
	if a.Weights == nil {
		return errors.New("it has no weights")
	}
	return errors.Join(learner.CheckParameters("weights", inputs, a.Weights...), learner.CheckParameters("intercept", 1, a.Intercept))
}
