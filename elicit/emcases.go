package elicit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// logWideningUnit makes a step in the widening's logarithm about as large as one in a shift.
const logWideningUnit = 0.1

// fitCases returns the shifts of a wide node's cases, and the one widening of
// their spreads, under which the slot's counts are most likely. The prior is
// further records at each case, spread as that case was before.
func (s *slot) fitCases() *Learned {
	j, n := s.judgment, &s.model.Nodes[s.node]
	edges, size := n.InnerEdges(), len(n.States)
	earlierRecords := 0.0
	if s.earlier != nil {
		earlierRecords = s.earlier.Records
	}
	type counted struct {
		sum    int64
		counts []float64
	}
	var rows []counted
	j.setAnchors(s.earlier)
	for _, a := range j.anchors {
		counts := a.Bars(edges)
		floats.Scale(s.prior+earlierRecords/float64(len(j.anchors)), counts)
		rows = append(rows, counted{a.sum, counts})
	}
	total := floats.Sum(s.counts)
	// Counts this far below the total cannot move the fit, and are most of a wide table.
	least := 1e-9 * total
	for row, end := range s.form.ends {
		if counts := s.counts[row*size:][:size]; end.match == 0 && floats.Sum(counts) > least {
			rows = append(rows, counted{end.sum, counts})
		}
	}
	learnedAt := func(x []float64) *Learned {
		l := &Learned{PriorRecords: s.prior, Records: earlierRecords + total, Widening: math.Exp(min(max(x[CaseCount]*logWideningUnit, -3), 6))}
		for c := range l.Shifts {
			if j.answers.Cases[c] != nil {
				l.Shifts[c] = min(max(x[c], -100), 100)
			}
		}
		return l
	}
	loss := func(x []float64) (sum float64) {
		j.setAnchors(learnedAt(x))
		for _, row := range rows {
			curve := j.interpolate(row.sum)
			logWhole := logStandardMass(curve.z(0), curve.z(100))
			for state, count := range row.counts {
				if count > least {
					sum -= count * (logStandardMass(curve.z(edges[state]), curve.z(edges[state+1])) - logWhole)
				}
			}
		}
		return sum / total
	}
	start := make([]float64, CaseCount+1)
	if s.learned != nil && s.learned.Widening > 0 {
		copy(start, s.learned.Shifts[:])
		start[CaseCount] = math.Log(s.learned.Widening) / logWideningUnit
	}
	// The scale's ends put kinks into the loss, so the search does without gradients.
	settings := &optimize.Settings{FuncEvaluations: 3000, Converger: &optimize.FunctionConverge{Absolute: settled / 10, Iterations: 50}}
	best, err := optimize.Minimize(optimize.Problem{Func: loss}, start, settings, &optimize.NelderMead{SimplexSize: 2})
	if err != nil {
		return learnedAt(start)
	}
	return learnedAt(best.X)
}
