package influence

import (
	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn/simulate"
)

// tally has the sums of one run, by replicate and then by row.
type tally struct {
	weights [simulate.Replicates][]float64
	// sums are by goal too.
	sums        [simulate.Replicates][][]float64
	logEvidence float64
}

// watch returns what adds a replicate's blocks to the tally. goals are nodes.
func (t *tally) watch(replicate int, by *Rule, goals []int) func(*simulate.Block) {
	weights := make([]float64, by.rows())
	sums := make([][]float64, len(goals))
	for k := range sums {
		sums[k] = make([]float64, by.rows())
	}
	t.weights[replicate] = weights
	t.sums[replicate] = sums
	rows := make([]int32, simulate.BlockSize)
	return func(block *simulate.Block) {
		clear(rows)
		for place, v := range by.Known {
			for draw, state := range block.States[v] {
				rows[draw] = rows[draw]*int32(by.sizes[place]) + state
			}
		}
		for draw, weight := range block.Weights {
			weights[rows[draw]] += weight
		}
		for k, goal := range goals {
			values := block.Values[goal]
			for draw, weight := range block.Weights {
				if weight > 0 {
					sums[k][rows[draw]] += weight * values[draw]
				}
			}
		}
	}
}

// total is the weight of all draws.
func (t *tally) total() (total float64) {
	for _, weights := range t.weights {
		total += floats.Sum(weights)
	}
	return total
}

// mean returns a goal's mean in a row, and what each replicate makes of it to first order.
// The row's weight is that of all replicates together, of which one alone may have none.
func (t *tally) mean(goal, row int) (mean float64, replicates []float64, weight float64) {
	for r := range t.weights {
		weight += t.weights[r][row]
		mean += t.sums[r][goal][row]
	}
	replicates = make([]float64, simulate.Replicates)
	if weight == 0 {
		return 0, replicates, 0
	}
	mean /= weight
	for r := range replicates {
		replicates[r] = mean + (t.sums[r][goal][row]-mean*t.weights[r][row])/weight*simulate.Replicates
	}
	return mean, replicates, weight
}
