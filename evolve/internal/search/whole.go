package search

import (
	"context"
	"slices"

	"github.com/credence/credence/internal/parallel"
)

// wholeTable is the space of all rows of a table that is searched through a
// sample. It ranks only the axes that the rule in hand bounds.
type wholeTable struct {
	*searcher
	ranked map[axisKey]*axis
}

func newWholeTable(s *space) *wholeTable { return &wholeTable{s.searcher(), map[axisKey]*axis{}} }

// tune carries bounds over from the sample, and polishes them on their own axes.
func (w *wholeTable) tune(ctx context.Context, sample *space, bounds []bound) ([]bound, error) {
	// Ranks take more memory than the table, so only a few axes are kept for later rules.
	const mostKept = 4
	previous := w.ranked
	if len(previous) > mostKept {
		w.ranked = map[axisKey]*axis{}
	}
	w.axes = make([]*axis, len(bounds))
	carried := make([]bound, len(bounds))
	err := parallel.For(ctx, len(bounds), func(i int) error {
		from := sample.axes[bounds[i].axis]
		w.axes[i] = previous[from.axisKey]
		if w.axes[i] == nil {
			w.axes[i] = w.rankOne(from.axisKey)
		}
		carried[i] = bound{int32(i), w.axes[i].rankOf(from.thresholds[bounds[i].rank])}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, a := range w.axes {
		w.ranked[a.axisKey] = a
	}
	return slices.Clone(w.polish(carried, new(extensions)).bounds), nil
}

func (w *wholeTable) rankOne(key axisKey) (a *axis) {
	if values := w.inputs[key.column].Values; key.side == EqualTo {
		a = labelAxis(key, values, w.rows)
	} else {
		a = numberAxes(key.column, values, w.rows, w.defective)[key.side]
	}
	a.index()
	return a
}
