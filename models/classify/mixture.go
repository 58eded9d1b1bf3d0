package classify

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/internal/cluster"
	"github.com/credence/credence/models/learner"
)

// The choices of the setting covariance.
const (
	autoCovariance = iota
	fullCovariance
	diagonalCovariance
)

// autoFullColumns is the most columns for which covariances are full by default.
const autoFullColumns = 100

// GMM fits a Gaussian mixture to each class. Its score is the log odds of being risky.
func GMM() *learner.Kind {
	return &learner.Kind{
		Name:     "gmm",
		Summary:  "a Gaussian mixture for each class",
		Traits:   learner.Traits{Classifies: true, ScaledInputs: true, Random: true},
		Settings: mixtureSettings(),
		Train: func(ctx context.Context, data learner.Data, settings learner.Settings, random *rand.Rand) (learner.Model, error) {
			return fitOdds(ctx, data, mixtureShape(data.X, settings), random)
		},
		Empty: empty[mixtureOdds],
	}
}

// Bayes is Gaussian naive Bayes. Its score is the log odds of being risky, which
// keeps the order of rows whose probability would round to 0 or 1.
func Bayes() *learner.Kind {
	return &learner.Kind{
		Name:     "bayes",
		Summary:  "naive Bayes with a Normal distribution for each column",
		Traits:   learner.Traits{Classifies: true},
		Settings: []learner.Setting{smoothingSetting(0.001)},
		Train: func(ctx context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
			shape := cluster.MixtureShape{Components: 1, Diagonal: true, Floor: cluster.VarianceFloor(data.X, settings["smoothing"])}
			return fitOdds(ctx, data, shape, nil)
		},
		Empty: empty[mixtureOdds],
	}
}

// GMMDD fits a Gaussian mixture to the clean rows. Its score is minus the log density.
func GMMDD() *learner.Kind {
	return &learner.Kind{
		Name:     "gmm-dd",
		Summary:  "low density under a Gaussian mixture of the clean rows",
		Traits:   learner.Traits{Classifies: true, OneClass: true, ScaledInputs: true, Random: true},
		Settings: append(mixtureSettings(), rejectSetting()),
		Train: func(ctx context.Context, data learner.Data, settings learner.Settings, random *rand.Rand) (learner.Model, error) {
			mixture, err := cluster.FitMixture(ctx, data.X, mixtureShape(data.X, settings), random)
			if err != nil {
				return nil, err
			}
			return describing(ctx, &mixtureSurprise{mixture}, data, settings)
		},
		Empty: empty[mixtureSurprise],
	}
}

func smoothingSetting(usual float64) learner.Setting {
	return learner.Setting{
		Name: "smoothing", Summary: "share of a column's variance added to every variance", Default: usual, Min: 1e-9, Max: 1000,
		Log: true, Low: 1e-4, High: 10, Grid: []float64{0.001, 0.03, 1},
	}
}

func mixtureSettings() []learner.Setting {
	return []learner.Setting{
		{Name: "components", Summary: "Gaussians in a mixture", Default: 2, Min: 1, Max: cluster.MaxComponents, Integer: true, Log: true, Low: 1, High: 10, Grid: []float64{1, 2, 4}},
		smoothingSetting(0.03),
		{Name: "covariance", Summary: "whether columns vary together; auto is full up to 100 columns", Choices: []string{autoCovariance: "auto", fullCovariance: "full", diagonalCovariance: "diagonal"}},
	}
}

func mixtureShape(x learner.Matrix, settings learner.Settings) cluster.MixtureShape {
	covariance := settings.Int("covariance")
	return cluster.MixtureShape{
		Components: settings.Int("components"),
		Diagonal:   covariance == diagonalCovariance || covariance == autoCovariance && len(x.Columns) > autoFullColumns,
		Floor:      cluster.VarianceFloor(x, settings["smoothing"]),
	}
}

type mixtureOdds struct {
	Clean     cluster.Mixture `json:"clean"`
	Risky     cluster.Mixture `json:"risky"`
	PriorOdds float64         `json:"prior_log_odds"`
}

func fitOdds(ctx context.Context, data learner.Data, shape cluster.MixtureShape, random *rand.Rand) (learner.Model, error) {
	clean, err := cluster.FitMixture(ctx, data.Class(0), shape, random)
	if err != nil {
		return nil, err
	}
	risky, err := cluster.FitMixture(ctx, data.Class(1), shape, random)
	if err != nil {
		return nil, err
	}
	rate := baseRate(data)
	prior := math.Log(rate / (1 - rate))
	return withThreshold(&mixtureOdds{clean, risky, prior}, prior), nil
}

func (m *mixtureOdds) Predict(x learner.Matrix) []float64 {
	scores := m.Risky.LogDensity(x)
	floats.Sub(scores, m.Clean.LogDensity(x))
	floats.AddConst(m.PriorOdds, scores)
	return scores
}

func (m *mixtureOdds) Validate(inputs int) error {
	return errors.Join(m.Clean.Validate(inputs), m.Risky.Validate(inputs), learner.CheckParameters("prior odds", 1, m.PriorOdds))
}

type mixtureSurprise struct {
	cluster.Mixture `json:"clean"`
}

func (m *mixtureSurprise) Predict(x learner.Matrix) []float64 {
	scores := m.LogDensity(x)
	floats.Scale(-1, scores)
	return scores
}
