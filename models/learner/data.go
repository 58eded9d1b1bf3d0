package learner

import (
	"errors"
	"fmt"
	"math"

	"github.com/credence/credence/internal/simd"
)

const (
	// MaxMagnitude bounds every input and target, so that their squares and sums stay finite.
	MaxMagnitude = 1e30
	// MaxInputs is the greatest number of columns that a model takes.
	MaxInputs = 50_000
	// MaxParameter bounds a model's numbers, so that no prediction overflows.
	MaxParameter = 1e100
)

// Matrix is a table of numbers, stored by column. Every column has Rows values.
// Learners never change a matrix, so matrices may share columns.
type Matrix struct {
	Rows    int
	Columns [][]float64
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix {
	cells := make([]float64, rows*columns)
	m := Matrix{rows, make([][]float64, columns)}
	for j := range m.Columns {
		m.Columns[j] = cells[j*rows : (j+1)*rows : (j+1)*rows]
	}
	return m
}

// Take returns a copy of the given rows.
func (m Matrix) Take(rows []int) Matrix {
	taken := NewMatrix(len(rows), len(m.Columns))
	for j, column := range m.Columns {
		gather(taken.Columns[j], column, rows)
	}
	return taken
}

// Select returns the given columns, sharing their values with m.
func (m Matrix) Select(columns []int) Matrix {
	selected := Matrix{m.Rows, make([][]float64, len(columns))}
	gather(selected.Columns, m.Columns, columns)
	return selected
}

// Slice returns the rows from start up to end, sharing their values with m.
func (m Matrix) Slice(start, end int) Matrix {
	part := Matrix{end - start, make([][]float64, len(m.Columns))}
	for j, column := range m.Columns {
		part.Columns[j] = column[start:end:end]
	}
	return part
}

// Row copies row i into row, which has a place for each column, and returns it.
func (m Matrix) Row(i int, row []float64) []float64 {
	for j, column := range m.Columns {
		row[j] = column[i]
	}
	return row
}

// Check reports a matrix that is ragged or too wide, or that holds NaN or a
// value beyond MaxMagnitude.
func (m Matrix) Check() error {
	if len(m.Columns) > MaxInputs {
		return fmt.Errorf("%d input columns are more than the limit of %d", len(m.Columns), MaxInputs)
	}
	for j, column := range m.Columns {
		if err := checkValues(column, m.Rows); err != nil {
			return fmt.Errorf("input %d: %w", j+1, err)
		}
	}
	return nil
}

// Data is prepared rows, without missing values, and their target. For a
// classifier the target is 1 for a risky row and 0 for a clean one; a one-class
// learner also accepts a nil target.
type Data struct {
	X Matrix
	Y []float64
}

// Take returns a copy of the given rows.
func (d Data) Take(rows []int) Data {
	taken := Data{X: d.X.Take(rows)}
	if d.Y != nil {
		taken.Y = make([]float64, len(rows))
		gather(taken.Y, d.Y, rows)
	}
	return taken
}

// Class returns a copy of the rows whose target is label.
func (d Data) Class(label float64) Matrix {
	var rows []int
	for i, y := range d.Y {
		if y == label {
			rows = append(rows, i)
		}
	}
	return d.X.Take(rows)
}

func gather[T any](to, from []T, positions []int) {
	for i, position := range positions {
		to[i] = from[position]
	}
}

func checkValues(values []float64, rows int) error {
	if len(values) != rows {
		return fmt.Errorf("%d values for %d rows", len(values), rows)
	}
	if simd.Dot(values, values) <= MaxMagnitude*MaxMagnitude {
		return nil
	}
	for i, v := range values {
		if !(math.Abs(v) <= MaxMagnitude) {
			return fmt.Errorf("row %d holds %g; values must be numbers within ±%g", i+1, v, MaxMagnitude)
		}
	}
	return nil
}

// CheckParameters is for a model's Validate method: it reports a list that does
// not hold count numbers, or holds one so large that predictions could overflow.
func CheckParameters(name string, count int, values ...float64) error {
	if len(values) != count {
		return fmt.Errorf("%s: %d numbers where %d are needed", name, len(values), count)
	}
	for _, v := range values {
		if !(math.Abs(v) <= MaxParameter) {
			return errors.New(name + ": a number is out of range")
		}
	}
	return nil
}
