package neural

import (
	"errors"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/internal/learnertest"
)

func testTrainer(rows int, hidden []int) (*trainer, []float64) {
	t := &trainer{Training: Training{Hidden: hidden, Under: 1.5, Over: 1, Decay: 0.3}, layout: newLayout(5, hidden), train: learnertest.Friedman(rows, 5, 1)}
	return t, t.randomWeights(learnertest.Random(2))
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, hidden := range [][]int{{7}, {4, 3}} {
		trainer, weights := testTrainer(170, hidden)
		sums := make([]float64, 1+len(weights))
		if _, err := trainer.loss(t.Context(), weights, trainer.train, sums); err != nil {
			t.Fatal(err)
		}
		want := fd.Gradient(nil, func(w []float64) float64 {
			loss, _ := trainer.loss(t.Context(), w, trainer.train, make([]float64, 1))
			return loss / 2
		}, weights, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(sums[1:], want, 1e-5) {
			t.Errorf("layers %v: %v, want %v", hidden, sums[1:], want)
		}
	}
}

func TestBothDimensionsGiveTheSameStep(t *testing.T) {
	for _, hidden := range [][]int{{7}, {4, 3}} {
		for _, rows := range []int{23, 170} {
			trainer, weights := testTrainer(rows, hidden)
			var next [2][]float64
			for i, steps := range []stepper{newRowStepper(trainer), newWeightStepper(trainer)} {
				next[i] = make([]float64, len(weights))
				if err := errors.Join(steps.linearise(t.Context(), weights), steps.step(t.Context(), next[i], weights, 0.7)); err != nil {
					t.Fatal(err)
				}
			}
			if !floats.EqualApprox(next[0], next[1], 1e-9) || floats.EqualApprox(next[0], weights, 1e-3) {
				t.Errorf("layers %v on %d rows: by rows %v, by weights %v", hidden, rows, next[0], next[1])
			}
		}
	}
}
