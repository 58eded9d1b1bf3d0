package evolve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/credence/credence/internal/parallel"
)

// scoreCache calls a costly objective once for each distinct candidate.
type scoreCache[T int | float64] struct {
	objective func([]T) (float64, error)
	known     map[string]int // positions in tried and values
	tried     [][]T
	values    []float64
}

func newScoreCache[T int | float64](objective func([]T) (float64, error)) *scoreCache[T] {
	return &scoreCache[T]{objective: objective, known: map[string]int{}}
}

// of scores the candidates, the new ones on all cores. NaN counts as -Inf.
func (c *scoreCache[T]) of(ctx context.Context, candidates [][]T) ([]float64, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	first, places := len(c.tried), make([]int, len(candidates))
	for i, candidate := range candidates {
		key := fmt.Sprint(candidate)
		if _, ok := c.known[key]; !ok {
			c.known[key] = len(c.tried)
			c.tried, c.values = append(c.tried, candidate), append(c.values, math.Inf(-1))
		}
		places[i] = c.known[key]
	}
	err := parallel.For(ctx, len(c.tried)-first, func(i int) error {
		value, err := c.objective(slices.Clone(c.tried[first+i]))
		if !math.IsNaN(value) {
			c.values[first+i] = value
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(candidates))
	for i, place := range places {
		values[i] = c.values[place]
	}
	return values, nil
}
