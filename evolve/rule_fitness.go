package evolve

import "fmt"

// Fitness is the measure that the search for a rule maximises.
type Fitness string

// The measures of fitness. Lift ranks rules as precision does.
const (
	WRAcc       Fitness = "wracc"
	Precision   Fitness = "precision"
	Lift        Fitness = "lift"
	Recall      Fitness = "recall"
	Specificity Fitness = "specificity"
	Accuracy    Fitness = "accuracy"
	F1          Fitness = "f1"
)

// Fitnesses lists the measures, the default first.
func Fitnesses() []Fitness {
	return []Fitness{WRAcc, Precision, Lift, Recall, Specificity, Accuracy, F1}
}

// fullWeight is a module's weight of 1, in fixed point, so that sums are exact.
const fullWeight = 1 << 12

// tally sums up a set of modules.
type tally struct {
	// weight is that of the defective modules.
	weight int64
	// support counts the defective modules that are not yet spent.
	support int32
	clean   int32
}

func (t *tally) add(other tally) {
	t.weight += other.weight
	t.support += other.support
	t.clean += other.clean
}

// objective is a fitness in the form that all of them can take,
//
//	(gain·weight − cost·clean) / (perWeight·weight + perClean·clean + constant),
//
// which lies above −1, never falls with weight and never rises with clean.
type objective struct {
	gain, cost, perWeight, perClean, constant float64
	leastSupport                              int32
}

// unfit is below the fitness of any rule that has the least support.
const unfit = -1.5

// newObjective returns a fitness on a table of so many defective and clean modules.
func newObjective(fitness Fitness, defective, clean float64) (objective, error) {
	// tieBreak settles what the measure itself leaves open, such as the clean modules under recall.
	const tieBreak = 1e-4
	all := defective + clean
	switch fitness {
	case WRAcc:
		return objective{gain: clean / all, cost: defective / all, constant: all}, nil
	case Precision, Lift:
		return objective{gain: 1, perWeight: 1, perClean: 1, constant: tieBreak / all}, nil
	case Recall:
		return objective{gain: 1, cost: tieBreak / clean, constant: defective}, nil
	case Specificity:
		return objective{gain: tieBreak / defective, cost: 1, constant: clean}, nil
	case Accuracy:
		return objective{gain: 1, cost: 1, constant: all}, nil
	case F1:
		return objective{gain: 2, perWeight: 1, perClean: 1, constant: defective}, nil
	}
	return objective{}, fmt.Errorf("unknown fitness %q", fitness)
}

// scaled returns the objective for tallies of a sample, in which a defective and a
// clean module each stand for so many.
func (o objective) scaled(perDefective, perClean float64) objective {
	o.gain *= perDefective / fullWeight
	o.perWeight *= perDefective / fullWeight
	o.cost *= perClean
	o.perClean *= perClean
	return o
}

// of returns a tally's fitness. Short of the least support, it leads toward more.
func (o *objective) of(t tally) float64 {
	if t.support < o.leastSupport {
		return unfit - 1 + float64(t.support)/float64(o.leastSupport)
	}
	weight, clean := float64(t.weight), float64(t.clean)
	return (o.gain*weight - o.cost*clean) / (o.perWeight*weight + o.perClean*clean + o.constant)
}

// hurdle tests without a division whether a tally may be fitter than some value.
type hurdle struct {
	gain, cost, height float64
	leastSupport       int32
}

func (o *objective) hurdle(fitness float64) hurdle {
	fitness = max(fitness, unfit)
	return hurdle{o.gain - fitness*o.perWeight, o.cost + fitness*o.perClean, fitness * o.constant, o.leastSupport}
}

func (h *hurdle) clearedBy(t tally) bool {
	return h.gain*float64(t.weight)-h.cost*float64(t.clean) > h.height && t.support >= h.leastSupport
}
