package svm

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/learner"
)

func TestKernelsOfSparsePointsAreThoseOfTheFormula(t *testing.T) {
	const rows, inputs = 21, 80
	random, x := rand.New(rand.NewPCG(1, 2)), learner.NewMatrix(rows, inputs)
	points := learner.NewMatrix(inputs, rows).Columns
	for i, point := range points {
		for range 6 {
			j := random.IntN(inputs)
			point[j] = random.NormFloat64()
			x.Columns[j][i] = point[j]
		}
	}
	var b block
	b.Load(x, 0, rows, 0)
	rbf, linear := make([]float64, rows), make([]float64, rows)
	for _, point := range points {
		sparse := newSparsePoint(point)
		if sparse == nil {
			t.Fatal("the point is not sparse")
		}
		Kernel{Name: RBF, Gamma: 0.1}.between(rbf, point, sparse, &b)
		Kernel{Name: Linear}.between(linear, point, sparse, &b)
		for i, other := range points {
			distance := floats.Distance(point, other, 2)
			if math.Abs(rbf[i]-math.Exp(-0.1*distance*distance)) > 1e-12 || math.Abs(linear[i]-floats.Dot(point, other)) > 1e-12 {
				t.Fatalf("row %d: %v and %v", i, rbf[i], linear[i])
			}
		}
	}
}
