// Package classify holds the learners that score rows by risk. Every model is a
// learner.Classifier.
package classify

import "github.com/credence/credence/models/learner"

// Kinds lists the two-class learners, then the one-class learners.
func Kinds() []*learner.Kind {
	return []*learner.Kind{Logistic()}
}

// cutoff is the part of a model that says which scores are risky.
type cutoff struct {
	Cutoff float64 `json:"threshold"`
}

func (c cutoff) Threshold() float64 { return c.Cutoff }
