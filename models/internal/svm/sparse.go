package svm

import (
	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
)

// fewestSparseInputs is the least width at which looking for zeros pays.
const fewestSparseInputs = 48

// sparsePoint lists the inputs other than 0 of a point that is mostly zeros, as
// labels and words make it.
type sparsePoint struct {
	inputs  []int
	values  []float64
	squared float64 // its length
}

// newSparsePoint returns nil for a point with few zeros, or one so long that
// rounding its squared length would blur distances.
func newSparsePoint(point []float64) *sparsePoint {
	const oneIn, longest = 4, 1e4
	if len(point) < fewestSparseInputs {
		return nil
	}
	var s sparsePoint
	for j, v := range point {
		if v == 0 {
			continue
		}
		if s.squared += v * v; len(s.inputs) == len(point)/oneIn || s.squared > longest {
			return nil
		}
		s.inputs, s.values = append(s.inputs, j), append(s.values, v)
	}
	return &s
}

// block is a tile of rows whose kernel is taken with one point after another.
type block struct {
	linalg.Tile
	// squared has each row's squared length, once a sparse point has needed them.
	squared []float64
}

// addDots adds to out the product of the point with each row, times factor.
func (b *block) addDots(out []float64, factor float64, point *sparsePoint) {
	for k, j := range point.inputs {
		simd.AddScaled(out, factor*point.values[k], b.Vector(j))
	}
}

// setDistances sets out, which holds zeros, to |x - z|² = |x|² + |z|² - 2·x·z.
func (b *block) setDistances(out []float64, point *sparsePoint, inputs int) {
	if len(b.squared) == 0 {
		b.squared = append(b.squared, out...)
		simd.AddSquaredDistances(b.squared, make([]float64, inputs), b.Cells, b.Rows)
	}
	b.addDots(out, -2, point)
	for i, own := range b.squared {
		out[i] = max(out[i]+own+point.squared, 0)
	}
}
