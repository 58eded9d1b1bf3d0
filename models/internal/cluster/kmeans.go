// Package cluster holds k-means and Gaussian mixtures.
package cluster

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/internal/simd"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

const (
	maxRounds = 100
	// kMeansProgress is the share by which a round must lower the squared distances.
	kMeansProgress = 1e-4
	// startRows is how many rows of a long table choose among the starts.
	startRows = 20_000
)

// Centres is a list of points.
type Centres [][]float64

// Validate reports whether there are centres, all with that many numbers.
func (c Centres) Validate(inputs int) error {
	if len(c) == 0 {
		return errors.New("it has no centres")
	}
	for _, centre := range c {
		if err := learner.CheckParameters("centre", inputs, centre...); err != nil {
			return err
		}
	}
	return nil
}

// nearestSpare is the number of spare vectors that nearest needs.
const nearestSpare = 3

// nearest returns each row's nearest centre and its squared distance, in the tile's spare vectors.
func (c Centres) nearest(t linalg.Tile) (which, distances []float64) {
	p := len(c[0])
	which, distances, trial := t.Vector(p), t.Vector(p+1), t.Vector(p+2)
	simd.AddSquaredDistances(distances, c[0], t.Cells, t.Rows)
	for k := 1; k < len(c); k++ {
		clear(trial)
		simd.AddSquaredDistances(trial, c[k], t.Cells, t.Rows)
		for i, d := range trial {
			if d < distances[i] {
				which[i], distances[i] = float64(k), d
			}
		}
	}
	return which, distances
}

// Nearest returns the position of each row's nearest centre.
func (c Centres) Nearest(x learner.Matrix) []float64 {
	return linalg.Map(x, nearestSpare, func(t linalg.Tile, out []float64) {
		which, _ := c.nearest(t)
		copy(out, which)
	})
}

// Distances returns each row's distance from its nearest centre.
func (c Centres) Distances(x learner.Matrix) []float64 {
	return linalg.Map(x, nearestSpare, func(t linalg.Tile, out []float64) {
		_, distances := c.nearest(t)
		for i, d := range distances {
			out[i] = math.Sqrt(d)
		}
	})
}

// KMeans returns k centres, or one for each distinct row if those are fewer. It
// runs Lloyd's algorithm from several k-means++ starts, and keeps the centres
// with the least sum of squared distances.
func KMeans(ctx context.Context, x learner.Matrix, k, starts int, random *rand.Rand) (Centres, error) {
	sample := x
	if x.Rows > startRows {
		sample = x.Take(random.Perm(x.Rows)[:startRows])
	}
	var best Centres
	least := math.Inf(1)
	for range starts {
		centres, err := spreadCentres(ctx, sample, k, random)
		if err != nil {
			return nil, err
		}
		total, err := centres.settle(ctx, sample)
		if err != nil {
			return nil, err
		}
		if total < least {
			best, least = centres, total
		}
	}
	if x.Rows > startRows {
		_, err := best.settle(ctx, x)
		return best, err
	}
	return best, nil
}

// spreadCentres draws each next centre from the rows, with chances in proportion
// to their squared distance from the centres so far.
func spreadCentres(ctx context.Context, x learner.Matrix, k int, random *rand.Rand) (Centres, error) {
	var all linalg.Tile
	all.Load(x, 0, x.Rows, 0)
	distances, scratch := slices.Repeat([]float64{math.Inf(1)}, x.Rows), make([]float64, x.Rows)
	var centres Centres
	for row := random.IntN(x.Rows); ctx.Err() == nil; {
		centre := x.Row(row, make([]float64, len(x.Columns)))
		centres = append(centres, centre)
		clear(scratch)
		simd.AddSquaredDistances(scratch, centre, all.Cells, x.Rows)
		for i, d := range scratch {
			distances[i] = min(distances[i], d)
		}
		total := floats.CumSum(scratch, distances)[x.Rows-1]
		if len(centres) == k || total < linalg.MinVariance {
			break
		}
		row, _ = slices.BinarySearch(scratch, (1-random.Float64())*total)
		row = min(row, x.Rows-1)
	}
	return centres, ctx.Err()
}

// settle moves each centre to the mean of its rows until that gains little, and
// returns the sum of squared distances.
func (c Centres) settle(ctx context.Context, x learner.Matrix) (float64, error) {
	k, p := len(c), len(x.Columns)
	// For each centre the sums of its columns and its number of rows; then the distances.
	totals := make([]float64, (p+1)*k+1)
	last := math.Inf(1)
	for range maxRounds {
		err := linalg.Sweep(ctx, x, nearestSpare, totals, func(t linalg.Tile, sums []float64) {
			which, distances := c.nearest(t)
			for i, centre := range which {
				own := sums[int(centre)*(p+1):][:p+1]
				for j := range p {
					own[j] += t.Cells[j*t.Rows+i]
				}
				own[p]++
			}
			sums[(p+1)*k] += floats.Sum(distances)
		})
		if err != nil {
			return 0, err
		}
		for i, centre := range c {
			if own := totals[i*(p+1):]; own[p] > 0 {
				for j := range centre {
					centre[j] = own[j] / own[p]
				}
			}
		}
		total := totals[(p+1)*k]
		if total >= last*(1-kMeansProgress) {
			return total, nil
		}
		last = total
	}
	return last, nil
}
