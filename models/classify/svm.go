package classify

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/models/internal/cluster"
	"github.com/credence/credence/models/internal/svm"
	"github.com/credence/credence/models/learner"
)

// SVM is a support vector classifier with an RBF kernel. It minimises |f|²/2 plus
// c times the sum of hinge losses; its score is f, and its threshold 0.
func SVM() *learner.Kind {
	return &learner.Kind{
		Name:    "svm",
		Summary: "a support vector machine with an RBF kernel",
		Traits:  learner.Traits{Classifies: true, ScaledInputs: true},
		Settings: []learner.Setting{
			svm.CostSetting(0.1, 1, 10),
			svm.GammaSetting(0.01, 0.1, 1),
			{Name: "balance", Summary: "0 gives every row the cost c, and 1 gives both classes the same total cost", Max: 1, Low: 0, High: 1, Grid: []float64{1}},
		},
		Train: trainSVM,
		Empty: empty[svm.Machine],
	}
}

func rbfKernel(x learner.Matrix, settings learner.Settings) svm.Kernel {
	return svm.Kernel{Name: svm.RBF, Gamma: svm.Gamma(settings, x)}
}

func trainSVM(ctx context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
	cost := func(share float64) float64 { return settings["c"] * math.Pow(2*share, -settings["balance"]) }
	rate := baseRate(data)
	riskyCost, cleanCost := cost(rate), cost(1-rate)
	v := learner.NewMatrix(data.X.Rows, 3).Columns
	problem := svm.Problem{X: data.X, Kernel: rbfKernel(data.X, settings), Target: v[0], Low: v[1], High: v[2], Tolerance: svm.Tolerance}
	for i, y := range data.Y {
		if y == 1 {
			problem.Target[i], problem.High[i] = 1, riskyCost
		} else {
			problem.Target[i], problem.Low[i] = -1, -cleanCost
		}
	}
	machine, err := svm.Solve(ctx, problem)
	if err != nil {
		return nil, err
	}
	return withThreshold(machine, 0), nil
}

// SVDD is support vector data description (Tax and Duin, 2004): the smallest
// sphere, in the space of an RBF kernel, that holds all clean rows but the share
// reject. Its score is minus the logarithm of a row's kernel with the centre. That
// rises with the distance from the centre, and unlike it does not level off.
func SVDD() *learner.Kind {
	reject := rejectSetting()
	reject.Log, reject.Low, reject.High = true, 0.01, 0.5
	return &learner.Kind{
		Name:     "svdd",
		Summary:  "distance from the centre of the smallest sphere around the clean rows",
		Traits:   learner.Traits{Classifies: true, OneClass: true, ScaledInputs: true},
		Settings: []learner.Setting{svm.GammaSetting(0.01, 0.1, 1), reject},
		Train:    trainSVDD,
		Empty:    empty[sphere],
	}
}

type sphere struct{ svm.Machine }

func trainSVDD(ctx context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
	// Weights of at most 1 that add up to reject·n leave at most that many rows outside.
	n := data.X.Rows
	total, start := settings["reject"]*float64(n), make([]float64, n)
	for i := range start {
		start[i] = min(max(total-float64(i), 0), 1)
	}
	machine, err := svm.Solve(ctx, svm.Problem{
		X: data.X, Kernel: rbfKernel(data.X, settings), Start: start, High: slices.Repeat([]float64{1}, n),
		Tolerance: svm.Tolerance * min(total, 1),
	})
	if err != nil {
		return nil, err
	}
	machine.Intercept = 0
	for i := range machine.Weights {
		machine.Weights[i] /= total
	}
	return describing(ctx, &sphere{*machine}, data, settings)
}

// farScore is the score beyond which a row's kernel with the centre may underflow.
// From there on, the nearest support vector alone gives the score.
const farScore = 600

func (s *sphere) Predict(x learner.Matrix) []float64 {
	scores := s.Machine.Predict(x)
	var far []int
	for i, likeness := range scores {
		if scores[i] = -math.Log(likeness); !(scores[i] < farScore) {
			far = append(far, i)
		}
	}
	if far == nil {
		return scores
	}
	vectors, p := make(cluster.Centres, len(s.Weights)), len(x.Columns)
	for i := range vectors {
		vectors[i] = s.Vectors[i*p : (i+1)*p]
	}
	for k, distance := range vectors.Distances(x.Take(far)) {
		scores[far[k]] = max(s.Kernel.Gamma*distance*distance, farScore)
	}
	return scores
}

func (s *sphere) Validate(inputs int) error {
	if len(s.Weights) == 0 {
		return errors.New("it has no support vectors")
	}
	return s.Machine.Validate(inputs)
}
