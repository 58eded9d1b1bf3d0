// Package classify holds the learners that score rows by risk. Every model is a
// learner.Classifier.
package classify

import (
	"context"
	"errors"

	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// Kinds lists the two-class learners, then the one-class learners.
func Kinds() []*learner.Kind {
	return []*learner.Kind{KMeans(), GMM(), SVM(), Logistic(), Bayes(), Forest(), Extra(), KMeansDD(), GMMDD(), SVDD()}
}

var errNotProbability = errors.New("a probability is outside 0 to 1")

// classifier is a model that gives scores, with the score above which a row is risky.
type classifier[M any, P scorer[M]] struct {
	Scorer M       `json:"scorer"`
	Cutoff float64 `json:"threshold"`
}

type scorer[M any] interface {
	*M
	learner.Model
}

func withThreshold[M any, P scorer[M]](model P, threshold float64) learner.Model {
	return &classifier[M, P]{*model, threshold}
}

func empty[M any, P scorer[M]]() learner.Model { return new(classifier[M, P]) }

func (c *classifier[M, P]) Predict(x learner.Matrix) []float64 { return P(&c.Scorer).Predict(x) }

func (c *classifier[M, P]) Threshold() float64 { return c.Cutoff }

func (c *classifier[M, P]) Validate(inputs int) error {
	return errors.Join(P(&c.Scorer).Validate(inputs), learner.CheckParameters("threshold", 1, c.Cutoff))
}

// baseRate is the share of risky rows. As the threshold of a probability, it
// weighs a missed share of risky rows the same as that share of false alarms.
func baseRate(data learner.Data) float64 { return linalg.Mean(data.Y) }

// rejectSetting declares the share of clean rows that a one-class model may call risky.
func rejectSetting() learner.Setting {
	return learner.Setting{Name: "reject", Summary: "share of clean rows that may be called risky", Default: 0.1, Min: 0.001, Max: 0.9}
}

// describing completes a one-class model. Its threshold is the least of the clean
// rows' scores that no more than the share reject of them exceed.
func describing[M any, P scorer[M]](ctx context.Context, model P, clean learner.Data, settings learner.Settings) (learner.Model, error) {
	const rowsAtOnce = 4096
	n := clean.X.Rows
	scores := make([]float64, 0, n)
	for start := 0; start < n; start += rowsAtOnce {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		scores = append(scores, model.Predict(clean.X.Slice(start, min(start+rowsAtOnce, n)))...)
	}
	rejected := int(settings["reject"]*float64(n) + 1e-9)
	return withThreshold(model, linalg.Smallest(scores, n-1-rejected)), nil
}
