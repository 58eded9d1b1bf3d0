package evolve

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/table"
)

const (
	// nearCopy is the least overlap (intersection over union) of two rules that say the same.
	nearCopy = 0.75
	// within is the least share of a rule's modules that a rule that it refines covers.
	within = 0.9
)

// miner finds rules on some rows of the inputs.
type miner struct {
	inputs []*table.Column
	// defective and clean list the rows.
	defective, clean []int32
	settings         RuleSettings
	random           *rand.Rand
	// tuneOnAll moves the thresholds that a sample gave to their best on all rows.
	tuneOnAll bool
	// effort is that of the search over pairs for the first rule.
	effort int
	// step is called after each of settings.Count steps.
	step func()
}

// found is a rule with the modules that it covers in the miner's last space.
type found struct {
	conditions, simpler Conditions
	refines             int
	rows                bitset
	mined               Figures
}

func (s *searcher) describe(bounds []bound) found {
	rows := slices.Clone(s.cover(bounds))
	tp, fp := s.counts(rows)
	// In a sample, each clean module stands for more of its kind than a defective one.
	scale := func(clean int) int { return int(math.Round(float64(clean) * s.cleanScale)) }
	return found{conditions: s.conditions(bounds), rows: rows, mined: newFigures(tp, scale(fp), s.defective, s.defective+scale(len(s.rows)-s.defective))}
}

// newSpace returns a space, without axes, of at most limit of the miner's rows.
// A sample keeps as many of the rarer class as it can.
func (m *miner) newSpace(limit int) *space {
	keep := min(len(m.defective), max(limit/2, limit-len(m.clean)))
	defective, clean := sampleOf(m.defective, keep, m.random), sampleOf(m.clean, limit-keep, m.random)
	perDefective, perClean := float64(len(m.defective))/float64(len(defective)), float64(len(m.clean))/float64(len(clean))
	objective, _ := newObjective(m.settings.Fitness, float64(len(m.defective)), float64(len(m.clean)))
	s := &space{
		inputs: m.inputs, rows: slices.Concat(defective, clean), defective: len(defective),
		objective: objective.scaled(perDefective, perClean), maxBounds: m.settings.MaxConditions, covers: make([]uint8, len(defective)),
		cleanScale: perClean / perDefective,
	}
	s.objective.leastSupport = int32(math.Ceil(float64(m.settings.MinSupport) / perDefective))
	s.weigh(m.settings.Decay)
	return s
}

func (m *miner) sampled(s *space) bool { return len(s.rows) < len(m.defective)+len(m.clean) }

// sampleOf draws at most count of the rows, and keeps their order.
func sampleOf(rows []int32, count int, random *rand.Rand) []int32 {
	if count >= len(rows) {
		return rows
	}
	sample := make([]int32, 0, count)
	for i, row := range rows {
		if random.IntN(len(rows)-i) < count-len(sample) {
			sample = append(sample, row)
		}
	}
	return sample
}

// mine returns the front or the sequence of rules, as the settings ask.
func (m *miner) mine(ctx context.Context) ([]found, error) {
	if len(m.defective) < m.settings.MinSupport || len(m.clean) == 0 {
		return nil, nil
	}
	finder, err := newRuleFinder(ctx, m.newSpace(SampleRows), m.settings, m.random)
	if err != nil {
		return nil, err
	}
	if m.settings.Front {
		return m.front(ctx, finder)
	}
	return m.sequence(ctx, finder)
}

// sequence finds rules one after another. Each lowers the weight of the defective
// modules that it covers, so the next must find others or be more precise. Clean
// modules keep their weight: lowering it too would leave a rule's precision as it
// was, and bring the same rule again.
func (m *miner) sequence(ctx context.Context, finder *ruleFinder) (rules []found, err error) {
	judge := finder.searcher
	var whole *wholeTable
	sampled := m.sampled(finder.space)
	if m.tuneOnAll && sampled {
		whole = newWholeTable(m.newSpace(math.MaxInt))
		judge = whole.searcher
	}
	for repeats := 0; len(rules) < m.settings.Count && repeats < m.settings.Count+spentAfter; {
		first, effort := len(rules)+repeats == 0, 0
		if first && !sampled {
			effort = m.effort
		}
		best, _, err := finder.find(ctx, effort)
		if err != nil || len(best.bounds) == 0 {
			return rules, err
		}
		bounds := best.bounds
		if whole != nil {
			if bounds, err = whole.tune(ctx, finder.space, bounds); err != nil {
				return nil, err
			}
		}
		// The first rule stays the fittest that was found, and only mentions its simpler form.
		simpler := judge.withoutAccidents(bounds)
		if !first {
			bounds = simpler
		}
		rule, times := judge.describe(bounds), 1
		if len(simpler) < len(bounds) {
			rule.simpler = judge.conditions(simpler)
		}
		if rule.mined.TP >= int(judge.objective.leastSupport) && rule.mined.Lift > 1 && rule.addsTo(rules) {
			rules = append(rules, rule)
			m.step()
		} else {
			// Moving on faster spares finding it yet again.
			repeats, times = repeats+1, 2
		}
		if judge.lower(rule.rows, times, m.settings.Decay); whole != nil {
			finder.lower(finder.cover(best.bounds), times, m.settings.Decay)
		}
	}
	return rules, nil
}

// lower counts the defective modules among rows as covered so many times more.
func (s *space) lower(rows bitset, times int, decay float64) {
	for row, n := range s.covers {
		if rows.has(row) {
			s.covers[row] = uint8(min(int(n)+times, math.MaxUint8))
		}
	}
	s.weigh(decay)
}

// addsTo reports whether a rule says something that the earlier ones do not, and
// sets the narrowest of them that it refines.
func (f *found) addsTo(earlier []found) bool {
	size := f.rows.count()
	for i, old := range earlier {
		common := f.rows.common(old.rows)
		if float64(common) >= nearCopy*float64(size+old.rows.count()-common) {
			return false
		}
		if float64(common) < within*float64(size) {
			continue
		}
		if f.mined.Precision <= old.mined.Precision {
			return false
		}
		if f.refines == 0 || old.mined.Precision > earlier[f.refines-1].mined.Precision {
			f.refines = i + 1
		}
	}
	return true
}
