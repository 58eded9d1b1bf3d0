package features

import (
	"errors"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/learner"
)

// Expansion adds inputs that are worked out from the others.
type Expansion struct {
	// Bends each add one input.
	Bends []Bend `json:"bends,omitempty"`
	// Axis, if set, is a direction of length one. Each input is added again, less
	// its part along that direction.
	Axis []float64 `json:"axis,omitempty"`
}

// Bend is a function of one input: straight between its knots, level beyond them.
type Bend struct {
	Input  int       `json:"input"`
	Knots  []float64 `json:"knots"`
	Values []float64 `json:"values"`
}

// LearnShapes lets a linear model bend: beside each number's transformed value
// it puts its rank and its plain value. x holds the inputs of fields.
func LearnShapes(fields Fields, x learner.Matrix) *Expansion {
	const steps, farthest = 32, 5 // farthest is in standard deviations
	e, input := &Expansion{}, 0
	for _, f := range fields {
		if f.Kind == Number {
			sorted := sample(x.Columns[input])
			slices.Sort(sorted)
			var knots []float64
			for step := range steps + 1 {
				// Knots crowd at both ends, where values lie far apart.
				share := (1 - math.Cos(math.Pi*float64(step)/steps)) / 2
				knots = append(knots, sorted[int(math.Round(share*float64(len(sorted)-1)))])
			}
			knots = slices.Compact(knots)
			rank := func(v float64) float64 {
				return float64(sort.SearchFloat64s(sorted, v) + sort.SearchFloat64s(sorted, math.Nextafter(v, math.Inf(1))))
			}
			for _, shape := range []func(float64) float64{rank, f.Curve.Invert} {
				scale := Identity()
				scale.Rescale(Standard, Map(sorted, shape))
				values := Map(knots, func(v float64) float64 { return max(-farthest, min(scale.Apply(shape(v)), farthest)) })
				e.Bends = append(e.Bends, Bend{input, knots, values})
			}
		}
		input += f.Width()
	}
	return e
}

// Map returns f of each value.
func Map(values []float64, f func(float64) float64) []float64 {
	mapped := make([]float64, len(values))
	for i, v := range values {
		mapped[i] = f(v)
	}
	return mapped
}

// LearnProportions lets a tree see what is unusual about a row for its size.
// Code metrics mostly rise and fall together; it adds what is left of each input
// once their first principal component is taken out.
func LearnProportions(x learner.Matrix) *Expansion {
	const iterations = 30
	axis, along := slices.Repeat([]float64{1}, len(x.Columns)), make([]float64, x.Rows)
	for range iterations {
		project(along, x, axis)
		floats.AddConst(-stat.Mean(along, nil), along)
		for j, column := range x.Columns {
			axis[j] = simd.Dot(column, along)
		}
		length := floats.Norm(axis, 2)
		if length < tiny {
			return nil
		}
		floats.Scale(1/length, axis)
	}
	return &Expansion{Axis: axis}
}

func project(along []float64, x learner.Matrix, axis []float64) {
	clear(along)
	for j, column := range x.Columns {
		simd.AddScaled(along, axis[j], column)
	}
}

// Apply returns x with the added inputs after its own. A nil expansion adds none.
func (e *Expansion) Apply(x learner.Matrix) learner.Matrix {
	if e == nil {
		return x
	}
	columns := slices.Clone(x.Columns)
	for _, bend := range e.Bends {
		columns = append(columns, Map(x.Columns[bend.Input], bend.at))
	}
	if len(e.Axis) > 0 {
		along := make([]float64, x.Rows)
		project(along, x, e.Axis)
		for j, column := range x.Columns {
			rest := make([]float64, x.Rows)
			for i, v := range column {
				rest[i] = bounded(v - e.Axis[j]*along[i])
			}
			columns = append(columns, rest)
		}
	}
	return learner.Matrix{Rows: x.Rows, Columns: columns}
}

func (b Bend) at(x float64) float64 {
	low, high, share := Bracket(b.Knots, x)
	return bounded(b.Values[low] + share*(b.Values[high]-b.Values[low]))
}

// Bracket returns the rising knots on either side of x, and how far x lies from
// the one to the other. Beyond an end, both are that end.
func Bracket(knots []float64, x float64) (low, high int, share float64) {
	high = sort.SearchFloat64s(knots, x)
	if high == 0 || high == len(knots) {
		return max(0, high-1), max(0, high-1), 0
	}
	return high - 1, high, (x - knots[high-1]) / (knots[high] - knots[high-1])
}

// Width checks the expansion against that many inputs, and returns how many it gives in all.
func (e *Expansion) Width(inputs int) (int, error) {
	if e == nil {
		return inputs, nil
	}
	for _, b := range e.Bends {
		if b.Input < 0 || b.Input >= inputs || len(b.Knots) == 0 || !slices.IsSorted(b.Knots) || len(e.Bends) > 2*inputs {
			return 0, errors.New("a bend has no input, or its knots are out of order")
		}
		if err := learner.CheckParameters("bend", 2*len(b.Knots), slices.Concat(b.Knots, b.Values)...); err != nil {
			return 0, err
		}
	}
	if len(e.Axis) == 0 {
		return inputs + len(e.Bends), nil
	}
	return 2*inputs + len(e.Bends), learner.CheckParameters("axis", inputs, e.Axis...)
}
