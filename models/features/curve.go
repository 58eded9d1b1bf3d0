package features

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/credence/credence/models/learner"
)

// Transform names a way to even out skewed numbers.
type Transform string

// The transforms. Log and BoxCox take the inverse hyperbolic sine of a column
// that has zeros or negative numbers: a logarithm far from zero, a line near it.
const (
	Log         Transform = "log"
	BoxCox      Transform = "box-cox"
	NoTransform Transform = "none"

	arcsinh Transform = "arcsinh"
)

// Curve is a learned transform, followed by a change of scale.
type Curve struct {
	Transform Transform `json:"transform"`
	// Unit divides a value first. Least is the least value that Log and BoxCox tell apart.
	Unit  float64 `json:"unit,omitempty"`
	Least float64 `json:"least,omitempty"`
	// Lambda is the power of BoxCox.
	Lambda float64 `json:"lambda,omitempty"`
	// Centre is subtracted from the transformed value, and Spread divides the rest.
	Centre float64 `json:"centre"`
	Spread float64 `json:"spread"`
}

// Identity leaves numbers as they are.
func Identity() Curve { return Curve{Transform: NoTransform, Spread: 1} }

// PositiveCurve learns a transform for values that count as no less than least,
// which is above zero.
func PositiveCurve(transform Transform, values []float64, least float64) Curve {
	if transform == NoTransform {
		return Identity()
	}
	curve := Curve{Transform: transform, Unit: 1, Least: least, Spread: 1}
	if transform == BoxCox {
		logs := sample(values)
		for i, v := range logs {
			logs[i] = math.Log(max(v, least))
		}
		curve.Unit, curve.Lambda = math.Exp(stat.Mean(logs, nil)), boxCoxPower(logs)
	}
	return curve
}

// boxCoxPower returns the power of greatest likelihood, to 0.05. Measured in
// units of the geometric mean, that is the one which leaves the least variance.
func boxCoxPower(logs []float64) float64 {
	mean, powered := stat.Mean(logs, nil), make([]float64, len(logs))
	best, least := 0.0, stat.PopVariance(logs, nil)
	for step := -40; step <= 40; step++ {
		lambda := float64(step) / 20
		for i, v := range logs {
			powered[i] = power(v-mean, lambda)
		}
		if variance := stat.PopVariance(powered, nil); variance < least {
			best, least = lambda, variance
		}
	}
	return best
}

// power is (xᵏ - 1) / k, given the logarithm of x.
func power(log, k float64) float64 {
	if k == 0 {
		return log
	}
	return math.Expm1(k*log) / k
}

// learnCurve learns a column's transform from its least value and a sorted sample.
func learnCurve(transform Transform, sorted []float64, least float64) Curve {
	if transform == NoTransform || least > 0 {
		return PositiveCurve(transform, sorted, max(least/4, tiny))
	}
	var sizes []float64
	for _, v := range sorted {
		if v != 0 {
			sizes = append(sizes, math.Abs(v))
		}
	}
	// The bend lies among the column's small values, whatever its unit.
	curve := Curve{Transform: arcsinh, Unit: 1, Spread: 1}
	if slices.Sort(sizes); len(sizes) > 0 {
		curve.Unit = max(sizes[len(sizes)/4], tiny)
	}
	return curve
}

// tiny is the least divisor.
const tiny = 1 / learner.MaxMagnitude

func bounded(x float64) float64 { return max(-learner.MaxMagnitude, min(x, learner.MaxMagnitude)) }

// Apply transforms and scales a value. The result is within learner.MaxMagnitude.
func (c Curve) Apply(x float64) float64 {
	switch c.Transform {
	case Log, BoxCox:
		x = power(math.Log(max(x, c.Least)/c.Unit), c.Lambda)
	case arcsinh:
		x = math.Asinh(x / c.Unit)
	}
	return bounded((x - c.Centre) / c.Spread)
}

// Invert undoes Apply.
func (c Curve) Invert(y float64) float64 {
	y = y*c.Spread + c.Centre
	switch c.Transform {
	case NoTransform:
		return bounded(y)
	case arcsinh:
		return bounded(c.Unit * math.Sinh(y))
	}
	if c.Lambda != 0 {
		y = math.Log1p(max(-1, c.Lambda*y)) / c.Lambda
	}
	return bounded(c.Unit * math.Exp(y))
}

// Rescale transforms values in place, and learns the scale from the results.
func (c *Curve) Rescale(scale Scale, values []float64) {
	for i, v := range values {
		values[i] = c.Apply(v)
	}
	switch scale {
	case Standard:
		c.Centre, c.Spread = stat.PopMeanStdDev(values, nil)
	case MinMax:
		c.Centre = slices.Min(values)
		c.Spread = slices.Max(values) - c.Centre
	default:
		return
	}
	if !(c.Spread > max(tiny, 1e-14*math.Abs(c.Centre))) {
		c.Spread = 1
	}
	for i, v := range values {
		values[i] = (v - c.Centre) / c.Spread
	}
}

// Validate reports a curve that could not have been learned.
func (c Curve) Validate() error {
	usable := c.Spread >= tiny && math.Abs(c.Lambda) <= 2
	switch c.Transform {
	case Log, BoxCox:
		usable = usable && c.Least > 0 && c.Unit > 0
	case arcsinh:
		usable = usable && c.Unit > 0
	case NoTransform:
	default:
		usable = false
	}
	if !usable {
		return fmt.Errorf("the transform %q is unknown or out of range", c.Transform)
	}
	return learner.CheckParameters("transform", 4, c.Unit, c.Least, c.Centre, c.Spread)
}

// sampleSize is enough values for a median or a Box-Cox power.
const sampleSize = 4096

// sample returns the values that are present: all, or about sampleSize evenly spaced ones.
func sample(values []float64) []float64 {
	for step := 1 + len(values)/sampleSize; ; step = max(1, step/8) {
		picked := make([]float64, 0, min(len(values), sampleSize))
		for i := 0; i < len(values); i += step {
			if !math.IsNaN(values[i]) {
				picked = append(picked, values[i])
			}
		}
		if len(picked) >= sampleSize/8 || step == 1 {
			return picked
		}
	}
}
