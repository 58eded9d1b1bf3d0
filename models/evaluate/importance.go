package evaluate

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/models/learner"
)

// importanceRows is how many rows a loss is measured on; fewer are repeated to reach it.
const importanceRows = 256

// Span is the inputs from Start up to End, which together stand for one column.
type Span struct{ Start, End int }

// Importance returns how much the loss on test grows when each span's values are
// replaced by those of random rows of donors (Breiman, 2001). Columns that can
// stand in for each other share their importance.
func Importance(ctx context.Context, test learner.Data, donors learner.Matrix, spans []Span, loss func(learner.Data) float64, random *rand.Rand) ([]float64, error) {
	order := random.Perm(test.X.Rows)
	test = test.Take(slices.Repeat(order[:min(len(order), 2*importanceRows)], 1+importanceRows/len(order)))
	drawn := make([]int, test.X.Rows)
	for i := range drawn {
		drawn[i] = random.IntN(donors.Rows)
	}
	donors = donors.Take(drawn)
	intact, growth := loss(test), make([]float64, len(spans))
	for j, span := range spans {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		mixed := learner.Matrix{Rows: test.X.Rows, Columns: slices.Clone(test.X.Columns)}
		copy(mixed.Columns[span.Start:span.End], donors.Columns[span.Start:])
		growth[j] = loss(learner.Data{X: mixed, Y: test.Y}) - intact
	}
	return growth, nil
}
