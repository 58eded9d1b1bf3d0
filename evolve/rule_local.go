package evolve

import "slices"

// polish is the exact local search. It returns a rule that no change of one bound
// improves: neither moving it, nor trading it for any other, nor adding one. The
// rule has no bound that adds nothing.
func (s *searcher) polish(bounds []bound) individual {
	best := s.evaluate(bounds)
	if len(bounds) == 0 {
		best.fitness = unfit
	}
	// Position len(bounds) stands for adding a bound.
	for at, unimproved := len(bounds), 0; unimproved <= len(best.bounds); at, unimproved = at+1, unimproved+1 {
		rest := best.bounds
		if at %= len(rest) + 1; at < len(rest) {
			rest = withoutBound(rest, at)
		} else if len(rest) >= s.maxBounds {
			continue
		}
		if better, found := s.extend(rest, best.fitness); found {
			best, unimproved = s.simplify(better), -1
		}
	}
	return s.simplify(s.evaluate(s.tightened(s.simplify(best).bounds)))
}

// extend returns the fittest rule of rest and one more bound, if it beats floor.
func (s *searcher) extend(rest []bound, floor float64) (best individual, found bool) {
	defective, clean := s.list(rest)
	hurdle := s.objective.hurdle(floor)
	var choice bound
	for i, a := range s.axes {
		var sum tally
		for rank, step := range s.stepsOn(a, defective, clean) {
			if sum.add(step); hurdle.clearedBy(sum) {
				if fitness := s.objective.of(sum); fitness > floor {
					choice, floor, found = bound{int32(i), int32(rank)}, fitness, true
					hurdle = s.objective.hurdle(floor)
				}
			}
		}
	}
	if !found {
		return best, false
	}
	// On an axis that rest bounds already, the tighter of the two bounds holds.
	if at := slices.IndexFunc(rest, func(b bound) bool { return b.axis == choice.axis }); at >= 0 {
		choice.rank = min(choice.rank, rest[at].rank)
	}
	return individual{withBound(rest, choice), floor}, true
}

// simplify drops the bounds that add nothing, but keeps one.
func (s *searcher) simplify(rule individual) individual {
	for at := len(rule.bounds) - 1; at >= 0 && len(rule.bounds) > 1; at-- {
		if shorter := s.evaluate(withoutBound(rule.bounds, at)); shorter.fitness >= rule.fitness {
			rule, at = shorter, len(shorter.bounds)
		}
	}
	return rule
}

// tightened moves each bound to the value of a defective module that the rule covers.
func (s *searcher) tightened(bounds []bound) []bound {
	defective, _ := s.list(bounds)
	tight := slices.Clone(bounds)
	for i, b := range tight {
		tight[i].rank = 0
		for _, row := range defective {
			tight[i].rank = max(tight[i].rank, s.axes[b.axis].ranks[row])
		}
	}
	return tight
}
