package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/internal/parallel"
)

const (
	// Elite is how many of the fittest rules pass unchanged into the next generation.
	Elite          = 2
	crossoverRate  = 0.8
	mutationRate   = 0.5
	tournamentSize = 2
	// rulesPolished is how many of the best pairs, and of the last generation, get a local search.
	rulesPolished = 3
	// polishWork is the rows times axes times starts that cost a few milliseconds.
	polishWork = 500_000
)

// ruleFinder finds the fittest rule under a space's present weights.
type ruleFinder struct {
	*searcher
	workers []*searcher
	pairs   *pairSearch
	miner   *Miner
	random  *rand.Rand
}

func newRuleFinder(ctx context.Context, s *space, m *Miner) (*ruleFinder, error) {
	if err := s.rank(ctx); err != nil {
		return nil, err
	}
	pairs, err := newPairSearch(ctx, s)
	return &ruleFinder{s.searcher(), s.searchers(), pairs, m, m.Random}, err
}

// find returns the fittest rule found, and the last generation. The rule has no
// bounds if none reaches the least support. effort is that of the search
// over pairs, which with 0 tries its first grids only.
func (f *ruleFinder) find(ctx context.Context, effort int) (individual, []individual, error) {
	known := new(extensions)
	greedy := f.polish(nil, known)
	if len(greedy.bounds) == 0 {
		return greedy, nil, nil
	}
	seeds, err := f.pairs.search(ctx, greedy.fitness, effort)
	if err != nil {
		return greedy, nil, err
	}
	slices.SortFunc(seeds, fitterFirst)
	count := rulesPolished
	if effort > 0 {
		// A small table can afford many more starts for its first rule.
		count = min(max(count, polishWork/(len(f.rows)*len(f.axes))), 10*rulesPolished)
	}
	// Breeding takes one core, so the seeds are polished meanwhile.
	var population []individual
	finalists := varied(seeds, count)
	err = parallel.ForWorker(ctx, 1+len(finalists), func(worker, job int) error {
		if job == 0 {
			population = f.evolve(ctx, greedy, seeds)
		} else {
			finalists[job-1] = f.workers[worker].polish(finalists[job-1].bounds, known)
		}
		return nil
	})
	if err != nil {
		return greedy, nil, err
	}
	bred := varied(population, count)
	err = parallel.ForWorker(ctx, len(bred), func(worker, i int) error {
		bred[i] = f.workers[worker].polish(bred[i].bounds, known)
		return nil
	})
	return slices.MinFunc(append(slices.Concat(finalists, bred), greedy), fitterFirst), population, err
}

// evolve returns the last generation, the fittest first. It ends early once ctx is done.
func (f *ruleFinder) evolve(ctx context.Context, greedy individual, seeds []individual) []individual {
	population := append(make([]individual, 0, f.miner.Population), greedy)
	population = append(population, seeds[:min(len(seeds), f.miner.Population/3)]...)
	for len(population) < f.miner.Population {
		population = append(population, f.evaluate(f.around(f.randomDefective())))
	}
	for generation := 0; generation < f.miner.Generations && ctx.Err() == nil; generation++ {
		population = f.breed(population)
	}
	slices.SortFunc(population, fitterFirst)
	return population
}

// varied returns the first few individuals that bound different sets of axes.
func varied(sorted []individual, count int) (chosen []individual) {
	for _, next := range sorted {
		if len(chosen) < count && !slices.ContainsFunc(chosen, func(old individual) bool {
			return slices.EqualFunc(old.bounds, next.bounds, func(a, b bound) bool { return a.axis == b.axis })
		}) {
			chosen = append(chosen, next)
		}
	}
	return chosen
}

// randomDefective draws a defective module in proportion to its weight, or nearly so.
func (f *ruleFinder) randomDefective() int {
	for try := 1; ; try++ {
		if row := f.random.IntN(f.defective); try == 20 || f.random.Int64N(fullWeight) < f.tallies[row].weight {
			return row
		}
	}
}

// around builds a rule that covers a module.
func (f *ruleFinder) around(row int) (bounds []bound) {
	for range 1 + f.random.IntN(f.maxBounds) {
		bounds = withBound(bounds, f.boundAround(row))
	}
	return bounds
}

// boundAround draws a bound that a module meets, unless it lacks the value.
func (f *ruleFinder) boundAround(row int) bound {
	i := f.random.IntN(len(f.axes))
	last := int32(len(f.axes[i].thresholds) - 1)
	rank := min(f.axes[i].ranks[row], last)
	return bound{int32(i), rank + f.random.Int32N(last-rank+1)}
}

// breed returns the next generation: the elite as it is, and children of parents
// that won tournaments.
func (f *ruleFinder) breed(parents []individual) []individual {
	slices.SortFunc(parents, fitterFirst)
	next := append(make([]individual, 0, len(parents)), parents[:Elite]...)
	choose := func() []bound {
		winner := len(parents)
		for range tournamentSize {
			winner = min(winner, f.random.IntN(len(parents)))
		}
		return parents[winner].bounds
	}
	for len(next) < len(parents) {
		child := choose()
		if f.random.Float64() < crossoverRate {
			child = f.cross(child, choose())
		}
		// A copy would only crowd out variety.
		isCopy := slices.ContainsFunc(next, func(old individual) bool { return slices.Equal(old.bounds, child) })
		if isCopy || f.random.Float64() < mutationRate {
			child = f.mutate(child)
		}
		next = append(next, f.evaluate(child))
	}
	return next
}

// cross blends the bounds that both parents have, and takes each other bound from
// its parent or leaves it open.
func (f *ruleFinder) cross(mother, father []bound) []bound {
	genes := slices.Concat(mother, father)
	slices.SortFunc(genes, compareBounds)
	child := genes[:0]
	for i := 0; i < len(genes); i++ {
		if b := genes[i]; i+1 < len(genes) && genes[i+1].axis == b.axis {
			// BLX-0.25: a little beyond either parent is allowed.
			i++
			child = append(child, f.shifted(b, (1.5*f.random.Float64()-0.25)*float64(genes[i].rank-b.rank)))
		} else if f.random.IntN(3) > 0 {
			child = append(child, b)
		}
	}
	for len(child) > f.maxBounds {
		at := f.random.IntN(len(child))
		child = slices.Delete(child, at, at+1)
	}
	if len(child) == 0 {
		return mother
	}
	return child
}

// mutate opens a bound, closes another, or moves one.
func (f *ruleFinder) mutate(bounds []bound) []bound {
	at := f.random.IntN(len(bounds))
	switch move := f.random.IntN(10); {
	case move == 0 && len(bounds) > 1:
		return withoutBound(bounds, at)
	case move < 5:
		if len(bounds) >= f.maxBounds {
			bounds = withoutBound(bounds, at)
		}
		return withBound(bounds, f.boundAround(f.randomDefective()))
	}
	spread := 1 + float64(len(f.axes[bounds[at].axis].thresholds))*0.15*f.random.Float64()
	return withBound(bounds, f.shifted(bounds[at], spread*f.random.NormFloat64()))
}

func (f *ruleFinder) shifted(b bound, by float64) bound {
	b.rank = min(max(b.rank+int32(math.Round(by)), 0), int32(len(f.axes[b.axis].thresholds)-1))
	return b
}
