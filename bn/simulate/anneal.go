package simulate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn/internal/points"
	"github.com/credence/credence/internal/simd"
)

const (
	maxStages = 150
	// keptShare is the share of the particles that should carry the weight after each stage.
	keptShare = 0.5
	// The pressure of the evidence is sought between these.
	leastPressure, greatestPressure = 1e-12, 1e12
	// strata is the number of classes of particles by the rarity of their states.
	strata = 8
	// steppedAim is the share of the aim for plain draws that this method goes for.
	steppedAim = 0.1
	// stuckShare is the share of that aim below which the particles count as stuck.
	stuckShare = 0.1
)

// stage is one of the distributions that lead from the prior to the posterior.
type stage struct {
	// pressure is the power of the likelihood, up to 1, and the penalty for each unit
	// of gap. It is infinite in the last stage.
	pressure float64
	// lift keeps each stratum of particles alive, whatever its share at this stage: a rare
	// state may be the likeliest explanation in the end. The final weights undo it.
	lift  [strata]float64
	shape *gaussian
	moves []move
}

// stratum classes a particle by the logarithm of the ratio that undoes its favour.
func stratum(logRatio float64) int { return int(min(max(math.Ceil(-logRatio/3), 0), strata-1)) }

// logTarget is the logarithm of a particle's density in the stage, over the one with which it was drawn.
func (s *stage) logTarget(p *particles, i int) float64 {
	if s == nil {
		return 0
	}
	log := p.logRatio[i] + s.lift[stratum(p.logRatio[i])] + min(s.pressure, 1)*p.logLikelihood[i]
	if p.gap[i] > 0 {
		log -= s.pressure * p.gap[i]
	}
	return log
}

// reweigh fills weights with those that take particles from the stage before, which
// is nil for fresh ones, to this one. It returns the logarithm of their unit.
func (s *stage) reweigh(weights []float64, p *particles, before *stage) (logUnit float64) {
	for i := range weights {
		weights[i] = s.logTarget(p, i) - before.logTarget(p, i)
	}
	logUnit = slices.Max(weights)
	if math.IsInf(logUnit, -1) {
		clear(weights)
		return logUnit
	}
	floats.AddConst(-logUnit, weights)
	simd.Exp(weights, 1)
	return logUnit
}

// liftStrata sets the lift, and leaves the particles' weights under it.
func (s *stage) liftStrata(weights []float64, p *particles, before *stage) {
	const (
		leastShare = 0.1
		// A stratum that needs more than this is no explanation.
		greatestLift = 50
	)
	clear(s.lift[:])
	s.reweigh(weights, p, before)
	var mass [strata]float64
	for i, weight := range weights {
		mass[stratum(p.logRatio[i])] += weight
	}
	least := leastShare * floats.Sum(mass[:])
	for k := range mass {
		if mass[k] > 0 {
			s.lift[k] = min(max(math.Log(least/mass[k]), 0), greatestLift)
		}
	}
	s.reweigh(weights, p, before)
}

// cautious reports whether, from one pressure to another, a particle with the best log-likelihood and no
// gap would gain little on the present ones. A greater step could leap past an explanation that none has found.
func (p *particles) cautious(scratch []float64, best, from, to float64) bool {
	const (
		greatestGain = 8
		// leastGrowth bounds the number of stages.
		leastGrowth = 1.1
	)
	for i := range scratch {
		scratch[i] = (min(to, 1) - min(from, 1)) * (p.logLikelihood[i] - best)
		if p.gap[i] > 0 {
			scratch[i] -= (to - from) * p.gap[i]
		}
	}
	simd.Exp(scratch, 1)
	return to <= leastGrowth*from || greatestGain*floats.Sum(scratch) >= BlockSize
}

// nextStage finds the greatest pressure that is cautious, and at which enough particles carry the weight.
func nextStage(weights []float64, p *particles, before *stage, best float64) *stage {
	s := new(stage)
	from := 0.0
	if before != nil {
		from = before.pressure
	}
	bearable := func(pressure float64) bool {
		s.pressure = pressure
		cautious := p.cautious(weights, best, from, pressure)
		s.liftStrata(weights, p, before)
		return cautious && carriers(weights) >= keptShare*BlockSize
	}
	if bearable(math.Inf(1)) {
		return s
	}
	low, high := max(from, leastPressure), greatestPressure
	for high > 1.02*low {
		if middle := math.Sqrt(low * high); bearable(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	if high >= greatestPressure {
		high = math.Inf(1)
	}
	bearable(high)
	return s
}

// annealing is the method that brings the evidence in by stages. A pilot run chooses the
// stages and their moves. The replicates only follow them, which keeps them unbiased.
type annealing struct {
	*run
	stages []*stage
	// logTotal is the pilot's estimate of the last stage's total, which the weights are relative to.
	logTotal float64
	pilot    [][]float64
	// populations are those of the replicates; nil for one that died out.
	populations [Replicates]*particles
}

// anneal makes the pilot run. best is the greatest log-likelihood that is known.
func (r *run) anneal(ctx context.Context, best float64) (*annealing, error) {
	a := &annealing{run: r, pilot: r.newPilot(1)}
	w := r.worker(0)
	w.Work = 0
	p := w.newParticles(r.question.seed(Replicates + 1))
	tuner := newTuner(p, w.Work)
	var before *stage
	for before == nil || !math.IsInf(before.pressure, 1) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		best = max(best, slices.Max(p.logLikelihood))
		s := nextStage(w.weights, p, before, best)
		if len(a.stages) == maxStages || !p.advance(w, s, before) {
			return nil, ErrNoSample
		}
		tuner.tune(w, p, s)
		a.stages = append(a.stages, s)
		before = s
	}
	a.logTotal = p.logTotal
	w.weigh(p)
	w.complete(w.use(r.question.seed(Replicates+1), 1))
	r.keep(a.pilot, w, 0)
	return a, nil
}

// advance resamples the particles for a stage, and reports whether any is left.
func (p *particles) advance(w *worker, s, before *stage) bool {
	logUnit := s.reweigh(w.weights, p, before)
	if math.IsInf(logUnit, -1) {
		return false
	}
	p.logTotal += logUnit + math.Log(floats.Sum(w.weights)/BlockSize)
	picks := resample(w.weights, points.Share(uint32(p.nextSeed())))
	for _, column := range p.columns() {
		copy(w.scratch, column)
		for i, from := range picks {
			column[i] = w.scratch[from]
		}
	}
	return true
}

// populate takes a replicate's particles through all stages.
func (a *annealing) populate(ctx context.Context, w *worker, t *tally, replicate int) (*particles, error) {
	p := w.newParticles(a.question.seed(replicate))
	for row, gap := range w.gap {
		w.Ratios[row] *= float64(simd.One(gap == 0))
	}
	t.dropUnweighed(w)
	var before *stage
	for _, s := range a.stages {
		if ctx.Err() != nil || !p.advance(w, s, before) {
			return nil, ctx.Err()
		}
		for _, m := range s.moves {
			m.apply(w, p, s)
		}
		before = s
	}
	return p, nil
}

func (a *annealing) next(ctx context.Context, w *worker, t *tally, replicate, block int) (err error) {
	if block == 0 {
		a.populations[replicate], err = a.populate(ctx, w, t, replicate)
	}
	p := a.populations[replicate]
	if p == nil {
		w.weigh(w.use(a.question.seed(replicate), block))
		w.Faults = nil
		clear(w.weights)
		return err
	}
	last := a.stages[len(a.stages)-1]
	for _, m := range last.moves[len(last.moves)-2:] {
		m.apply(w, p, last)
	}
	w.weigh(p)
	for i := range w.weights {
		w.weights[i] = p.logTotal - a.logTotal - last.lift[stratum(p.logRatio[i])]
	}
	simd.Exp(w.weights, 1)
	return nil
}

func (a *annealing) logUnit() float64 { return a.logTotal }

func (a *annealing) aim(draws float64, _ *Result) float64 {
	return max(steppedAim*draws, min(draws, leastAim))
}
