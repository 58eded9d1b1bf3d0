// Package regress holds the learners that estimate a number.
package regress

import "github.com/credence/credence/models/learner"

// Kinds lists the learners, the simplest first.
func Kinds() []*learner.Kind {
	return []*learner.Kind{Median(), Linear(), Ridge(), Lasso(), SVR(), MLP(), MLPP(), Tree(), Bagging(), Forest(), Extra(), Boosting()}
}
