package netfile

import (
	"slices"

	"github.com/credence/credence/internal/names"
)

// Losses that several formats share.
const (
	lostEquations  = "equations (their stored tables are kept)"
	lostExperience = "the numbers of cases behind tables"
	lostIntervals  = "numeric intervals that are unbounded, falling or single points, except as names or labels"
	lostProperties = "properties of nodes"
	lostStateNotes = "descriptions of states"
)

// losses gathers what a conversion loses, by kind, so that each kind is one line.
type losses []loss

type loss struct {
	what string
	// of names the nodes or scenarios concerned.
	of []string
}

func (l *losses) add(what string, of ...string) {
	i := slices.IndexFunc(*l, func(earlier loss) bool { return earlier.what == what })
	if i < 0 {
		i = len(*l)
		*l = append(*l, loss{what: what})
	}
	(*l)[i].of = append((*l)[i].of, of...)
}

func (l losses) lines() (lines []string) {
	for _, kind := range l {
		if len(kind.of) > 0 {
			kind.what += ": " + names.List(slices.Compact(kind.of))
		}
		lines = append(lines, kind.what)
	}
	return lines
}
