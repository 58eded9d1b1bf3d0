package classify

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/models/internal/cluster"
	"github.com/credence/credence/models/learner"
)

// KMeans clusters all rows, and scores a row by the share of risky rows in its cluster.
func KMeans() *learner.Kind {
	return &learner.Kind{
		Name:     "kmeans",
		Summary:  "k-means clusters, each scored by its share of risky rows",
		Traits:   learner.Traits{Classifies: true, Probabilities: true, ScaledInputs: true, Random: true},
		Settings: kMeansSettings(8, 2, 4, 8, 16),
		Train:    trainKMeans,
		Empty:    empty[clusterShares],
	}
}

// KMeansDD clusters the clean rows, and scores a row by its distance from the nearest centre.
func KMeansDD() *learner.Kind {
	return &learner.Kind{
		Name:     "kmeans-dd",
		Summary:  "distance from the nearest centre of the clean rows",
		Traits:   learner.Traits{Classifies: true, OneClass: true, ScaledInputs: true, Random: true},
		Settings: append(kMeansSettings(5, 1, 2, 5, 12), rejectSetting()),
		Train: func(ctx context.Context, data learner.Data, settings learner.Settings, random *rand.Rand) (learner.Model, error) {
			centres, err := findCentres(ctx, data, settings, random)
			if err != nil {
				return nil, err
			}
			return describing(ctx, &centreDistance{centres}, data, settings)
		},
		Empty: empty[centreDistance],
	}
}

// kMeansSettings declares the settings; a search for clusters begins where the grid does.
func kMeansSettings(clusters float64, grid ...float64) []learner.Setting {
	return []learner.Setting{
		{Name: "clusters", Summary: "number of clusters", Default: clusters, Min: 1, Max: 1000, Integer: true, Log: true, Low: grid[0], High: 40, Grid: grid},
		{Name: "restarts", Summary: "random starts", Default: 3, Min: 1, Max: 100, Integer: true},
	}
}

func findCentres(ctx context.Context, data learner.Data, settings learner.Settings, random *rand.Rand) (cluster.Centres, error) {
	return cluster.KMeans(ctx, data.X, settings.Int("clusters"), settings.Int("restarts"), random)
}

type clusterShares struct {
	Centres cluster.Centres `json:"centres"`
	Shares  []float64       `json:"shares"`
}

func trainKMeans(ctx context.Context, data learner.Data, settings learner.Settings, random *rand.Rand) (learner.Model, error) {
	centres, err := findCentres(ctx, data, settings, random)
	if err != nil {
		return nil, err
	}
	rate, shares, rows := baseRate(data), make([]float64, len(centres)), make([]float64, len(centres))
	for i, k := range centres.Nearest(data.X) {
		shares[int(k)] += data.Y[i]
		rows[int(k)]++
	}
	for k := range shares {
		if shares[k] /= rows[k]; rows[k] == 0 {
			shares[k] = rate
		}
	}
	return withThreshold(&clusterShares{centres, shares}, rate), nil
}

func (m *clusterShares) Predict(x learner.Matrix) []float64 {
	scores := m.Centres.Nearest(x)
	for i, k := range scores {
		scores[i] = m.Shares[int(k)]
	}
	return scores
}

func (m *clusterShares) Validate(inputs int) error {
	if slices.ContainsFunc(m.Shares, func(share float64) bool { return share < 0 || share > 1 }) {
		return errNotProbability
	}
	return errors.Join(m.Centres.Validate(inputs), learner.CheckParameters("shares", len(m.Centres), m.Shares...))
}

type centreDistance struct {
	cluster.Centres `json:"centres"`
}

func (m *centreDistance) Predict(x learner.Matrix) []float64 { return m.Distances(x) }
