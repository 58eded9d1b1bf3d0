package models

import (
	"context"

	"github.com/credence/credence/models/classify"
	"github.com/credence/credence/models/features"
	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/learner"
)

// blendClassifiers is the auto model for defects: the mean of a logistic model,
// which is steady on few defects, and of extremely randomised trees, which find
// what acts together. Defects are too few and too noisy for tuning to pay.
func (t *training) blendClassifiers(ctx context.Context) error {
	// Expansions multiply the inputs, so very large tables do without.
	var shapes, proportions *features.Expansion
	if inputs := len(t.data.X.Columns); 3*inputs <= learner.MaxInputs && 3*inputs*t.data.X.Rows <= features.MaxCells && t.Pipeline.Components == nil {
		shapes, proportions = features.LearnShapes(t.Fields, t.data.X), features.LearnProportions(t.data.X)
	}
	for _, part := range []struct {
		kind      *learner.Kind
		settings  learner.Settings
		expansion *features.Expansion
	}{
		{classify.Logistic(), learner.Settings{"c": 0.2}, shapes},
		{classify.Extra(), nil, proportions},
	} {
		model, err := part.kind.Fit(ctx, learner.Data{X: part.expansion.Apply(t.data.X), Y: t.data.Y}, part.settings, t.random)
		if err != nil {
			return err
		}
		t.Members = append(t.Members, Member{part.kind.Name, part.kind.Pairs(part.settings), 0.5, part.expansion, model})
	}
	t.Threshold = linalg.Mean(t.data.Y)
	return nil
}
