package svm

import (
	"context"
	"errors"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// Machine is the function Intercept + Σ Weights[i]·Kernel(vector i, x).
type Machine struct {
	Kernel Kernel `json:"kernel"`
	// Vectors holds the support vectors end to end.
	Vectors   learner.Numbers `json:"vectors"`
	Weights   learner.Numbers `json:"weights"`
	Intercept float64         `json:"intercept"`
}

// add appends row i of x with that weight. A linear kernel needs one vector only:
// the weighted sum of the rows.
func (m *Machine) add(x learner.Matrix, i int, weight float64) {
	if m.Kernel.Name != Linear {
		m.Weights = append(m.Weights, weight)
		for _, column := range x.Columns {
			m.Vectors = append(m.Vectors, column[i])
		}
		return
	}
	if len(m.Weights) == 0 {
		m.Weights, m.Vectors = append(m.Weights, 1), append(m.Vectors, make([]float64, len(x.Columns))...)
	}
	for j, column := range x.Columns {
		m.Vectors[j] += weight * column[i]
	}
}

// Predict returns the function's value on each row.
func (m *Machine) Predict(x learner.Matrix) []float64 {
	addTo := m.adder(len(x.Columns))
	return linalg.Map(x, 1, func(t linalg.Tile, out []float64) {
		linalg.Fill(out, m.Intercept)
		addTo(out, t)
	})
}

// accumulate adds the function's value on each row, less the intercept, to out.
func (m *Machine) accumulate(ctx context.Context, out []float64, x learner.Matrix) error {
	addTo := m.adder(len(x.Columns))
	return linalg.Sweep(ctx, x, 1, nil, func(t linalg.Tile, _ []float64) { addTo(t.Of(out), t) })
}

// adder returns a function that adds the weighted kernels of a tile's rows to out.
func (m *Machine) adder(inputs int) func(out []float64, t linalg.Tile) {
	vector := func(i int) []float64 { return m.Vectors[i*inputs : (i+1)*inputs] }
	sparse := make([]*sparsePoint, len(m.Weights))
	for i := range sparse {
		sparse[i] = newSparsePoint(vector(i))
	}
	return func(out []float64, t linalg.Tile) {
		values, rows := t.Vector(inputs), block{Tile: t}
		for i, weight := range m.Weights {
			m.Kernel.between(values, vector(i), sparse[i], &rows)
			simd.AddScaled(out, weight, values)
		}
	}
}

// Validate implements learner.Model.
func (m *Machine) Validate(inputs int) error {
	return errors.Join(
		m.Kernel.validate(),
		learner.CheckParameters("vectors", len(m.Weights)*inputs, m.Vectors...),
		learner.CheckParameters("weights", len(m.Weights), m.Weights...),
		learner.CheckParameters("intercept", 1, m.Intercept),
	)
}
