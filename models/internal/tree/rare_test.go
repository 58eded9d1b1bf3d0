package tree

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/credence/credence/models/learner"
)

func TestListsOfRareRowsChangeNoTree(t *testing.T) {
	random, x, y := rand.New(rand.NewPCG(1, 2)), learner.NewMatrix(400, 80), make([]float64, 400)
	for row := range y {
		label := random.IntN(len(x.Columns))
		// Whole targets add up exactly, in any order.
		x.Columns[label][row], y[row] = 1, float64(label+random.IntN(5))
	}
	for _, shape := range []Shape{{MinLeaf: 2, Columns: 10, Bootstrap: true}, {MinLeaf: 3, Columns: 80}} {
		bins, _ := NewBins(t.Context(), x)
		listed, _ := NewGrower(bins, shape).Grow(t.Context(), y, rand.New(rand.NewPCG(3, 4)))
		if bins.lists == nil {
			t.Fatal("there are no lists")
		}
		bins.lists = nil
		if plain, _ := NewGrower(bins, shape).Grow(t.Context(), y, rand.New(rand.NewPCG(3, 4))); len(plain) < 20 || !slices.Equal(listed, plain) {
			t.Errorf("%+v: %d nodes against %d", shape, len(listed), len(plain))
		}
	}
}
