package influence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn/simulate"
)

// sampled takes its means from the sampler. Every option gets the same draws.
type sampled struct {
	*Diagram
	// drawers has one for each member.
	drawers []*drawer
}

func newSampled(d *Diagram) *sampled {
	s, effort := &sampled{Diagram: d}, &effort{Diagram: d}
	for i := range d.Members {
		s.drawers = append(s.drawers, newDrawer(d, i, effort))
	}
	return s
}

// maxCells keeps a rule's rows few enough for the draws to tell their options apart.
func (*sampled) maxCells() float64 { return 1 << 16 }

// drawAll sums up some goals for each row of a rule, for every member.
func (s *sampled) drawAll(ctx context.Context, policy Policy, by *Rule, goals []int, use purpose) (tallies []*tally, logEvidence []float64, err error) {
	for _, d := range s.drawers {
		t, err := d.tally(ctx, policy, by, goals, use)
		if err != nil {
			return nil, nil, err
		}
		tallies = append(tallies, t)
		logEvidence = append(logEvidence, t.logEvidence)
	}
	return tallies, logEvidence, nil
}

func (s *sampled) evaluate(ctx context.Context, policy Policy) (Value, error) {
	tallies, logEvidence, err := s.drawAll(ctx, policy, &Rule{}, s.allGoals(), scoring)
	if err != nil {
		return Value{}, err
	}
	return s.pool(logEvidence, func(member, goal int) (float64, []float64) {
		mean, replicates, _ := tallies[member].mean(goal, 0)
		return mean, replicates
	})
}

func (s *sampled) rowChances(ctx context.Context, policy Policy, rule *Rule) ([][]float64, []float64, error) {
	tallies, logEvidence, err := s.drawAll(ctx, policy, rule, nil, scoring)
	members := make([][]float64, len(tallies))
	for i, t := range tallies {
		if !math.IsInf(t.logEvidence, -1) {
			members[i] = make([]float64, rule.rows())
			for _, weights := range t.weights {
				floats.AddScaled(members[i], 1/t.total(), weights)
			}
		}
	}
	return members, logEvidence, err
}

// score runs each option in turn. The rows' chances are those of the first run, since no option changes them.
func (s *sampled) score(ctx context.Context, open *Rule, later Policy, goals []int) (*scores, error) {
	cells := open.rows() * open.options
	result := &scores{values: make([]float64, cells), best: make([]bool, cells)}
	replicates := make([][simulate.Replicates]float64, cells)
	var first []*tally
	var shares []float64
	for option := range open.options {
		tallies, logEvidence, err := s.drawAll(ctx, append(slices.Clip(later), open.Always(option)), open, goals, choosing)
		if err == nil && first == nil {
			first = tallies
			shares, err = s.poolWeights(logEvidence)
		}
		if err != nil {
			return nil, err
		}
		for member, t := range tallies {
			if math.IsInf(t.logEvidence, -1) || shares[member] == 0 {
				continue
			}
			unit := shares[member] / first[member].total()
			for row := range open.rows() {
				cell := row*open.options + option
				for k, goal := range goals {
					_, _, weight := first[member].mean(k, row)
					mean, own, _ := t.mean(k, row)
					factor := unit * weight * s.Goals[goal].Weight
					result.values[cell] += factor * mean
					floats.AddScaled(replicates[cell][:], factor, own)
				}
			}
		}
	}
	for start := 0; start < cells; start += open.options {
		leader := start + floats.MaxIdx(result.values[start:start+open.options])
		top := Value{Mean: result.values[leader], Goals: result.values[leader : leader+1], replicates: replicates[leader][:]}
		for cell := start; cell < start+open.options; cell++ {
			result.best[cell] = !top.Beats(Value{Mean: result.values[cell], replicates: replicates[cell][:]})
		}
	}
	return result, nil
}
