package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/models/internal/linalg"
	"github.com/credence/credence/models/internal/svm"
	"github.com/credence/credence/models/learner"
)

// SVR is epsilon support vector regression. It minimises |f|²/2 plus c times the
// sum of the errors' parts beyond epsilon.
func SVR() *learner.Kind {
	return &learner.Kind{
		Name:    "svr",
		Summary: "support vector regression",
		Traits:  learner.Traits{ScaledInputs: true, ScaledTarget: true},
		Settings: []learner.Setting{
			svm.CostSetting(1, 10, 100),
			{Name: "epsilon", Summary: "size of an error that costs nothing", Default: 0.1, Max: 1e12, Log: true, Low: 0.01, High: 1},
			svm.GammaSetting(0.01, 0.1, 1),
			{Name: "kernel", Summary: "measure of likeness", Choices: svm.KernelNames()},
			{Name: "degree", Summary: "power of the poly kernel", Default: 3, Min: 1, Max: svm.MaxDegree, Integer: true},
			{Name: "offset", Summary: "constant in the poly and tanh kernels", Min: -1e6, Max: 1e6},
			{Name: "omega", Summary: "shape of the puk (Pearson VII) kernel", Default: 1, Min: svm.MinOmega, Max: 1e6},
			{Name: "sigma", Summary: "width of the puk kernel", Min: svm.MinSigma, Max: 1e12, Auto: "2 / sqrt(gamma)"},
		},
		Train: trainSVR,
		Empty: func() learner.Model { return new(svm.Machine) },
	}
}

func trainSVR(ctx context.Context, data learner.Data, settings learner.Settings, _ *rand.Rand) (learner.Model, error) {
	mean, variance := linalg.MeanVariance(data.Y)
	centred := make([]float64, len(data.Y))
	for i, y := range data.Y {
		centred[i] = y - mean
	}
	machine, err := svm.Solve(ctx, svm.Problem{
		X:         data.X,
		Kernel:    svrKernel(settings, data.X),
		Target:    centred,
		Epsilon:   settings["epsilon"],
		Low:       slices.Repeat([]float64{-settings["c"]}, data.X.Rows),
		High:      slices.Repeat([]float64{settings["c"]}, data.X.Rows),
		Tolerance: svm.Tolerance * math.Sqrt(variance),
	})
	if err != nil {
		return nil, err
	}
	machine.Intercept += mean
	return machine, nil
}

func svrKernel(settings learner.Settings, x learner.Matrix) svm.Kernel {
	k := svm.Kernel{Name: svm.KernelNames()[settings.Int("kernel")]}
	switch gamma := svm.Gamma(settings, x); k.Name {
	case svm.RBF:
		k.Gamma = gamma
	case svm.Polynomial:
		k.Gamma, k.Offset, k.Degree = gamma, settings["offset"], settings.Int("degree")
	case svm.Tanh:
		k.Gamma, k.Offset = gamma, settings["offset"]
	case svm.Pearson:
		if k.Omega, k.Sigma = settings["omega"], settings["sigma"]; k.Sigma == 0 {
			k.Sigma = max(2/math.Sqrt(gamma), svm.MinSigma)
		}
	}
	return k
}
