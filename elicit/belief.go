package elicit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/elicit/internal/shape"
	"github.com/credence/credence/internal/number"
)

// Belief is an expert's distribution for a node in one scenario: what an
// estimate stands for, or what lies between two estimates.
type Belief struct {
	node *Node
	// A belief has either a curve, which is a Normal, a Split or a PERT, or chances.
	curve   shape.Shape
	chances []float64
}

// Belief returns what one of the expert's estimates for a node stands for.
func (e *Expert) Belief(n *Node, estimate *Estimate) Belief {
	if chances := n.ChancesOf(estimate); chances != nil {
		return Belief{node: n, chances: chances}
	}
	spread := estimate.Spread
	if !spread.Given() {
		spread = e.Spread
	}
	line, middle := n.line(), n.placeOf(estimate.Value)
	b := Belief{node: n}
	switch r := spread.Range; {
	case spread.Limits != nil:
		b.curve = n.curveWithin(*spread.Limits, middle)
	case r != nil && estimate.Median:
		b.curve = shape.AroundMedian(line, n.placeOf(r.P10), middle, n.placeOf(r.P90))
	case r != nil:
		b.curve = shape.AroundPeak(line, n.placeOf(r.P10), middle, n.placeOf(r.P90))
	default:
		b.curve = shape.Normal{Mu: middle, Sigma: spread.SigmaOn(n.Scale)}
	}
	return b
}

// curveWithin returns the PERT distribution of a root, and for a child the curve with its percentiles.
func (n *Node) curveWithin(limits Limits, mode float64) shape.Shape {
	pert := shape.PERT{Min: n.placeOf(limits.Min), Mode: mode, Max: n.placeOf(limits.Max), LogRate: n.Scale.logRate()}
	if pert.Max-pert.Min < shape.Tolerance {
		return shape.Normal{Mu: mode}
	} else if len(n.Parents) == 0 {
		return pert
	}
	percentile := func(share float64) float64 {
		return shape.FirstRise(pert.Min, pert.Max, func(x float64) float64 { return pert.Mass(pert.Min, x) - share })
	}
	return shape.AroundMedian(n.line(), percentile(0.1), percentile(0.5), percentile(0.9))
}

// misfit returns an error if no curve on the node's scale has an estimate's stated range.
func (n *Node) misfit(estimate *Estimate) error {
	r := estimate.Spread.Range
	if r == nil {
		return nil
	}
	got := new(Expert).Belief(n, estimate).Curve().Summary()
	const slack = 1e-5 // on the scale of 0 to 100
	if math.Abs(n.Scale.Inward(got.P10)-n.Scale.Inward(r.P10)) <= slack && math.Abs(n.Scale.Inward(got.P90)-n.Scale.Inward(r.P90)) <= slack {
		return nil
	}
	return fmt.Errorf("no curve around %s leaves 1 chance in 10 on each side of %s to %s within the scale of %s; the nearest has %s to %s",
		n.Scale.Amount(estimate.Value), number.Exact(r.P10), number.Exact(r.P90), n.Scale, number.Short(got.P10), number.Short(got.P90))
}

// OnScale reports whether the belief is a curve over the node's values, and not only a chance for each state.
func (b Belief) OnScale() bool { return b.curve != nil }

// halves returns a curve as two half-Normals; for a PERT, those with its peak and standard deviation.
func (b Belief) halves() shape.Split {
	switch curve := b.curve.(type) {
	case shape.Split:
		return curve
	case shape.Normal:
		return curve.Split(b.node.line())
	case shape.PERT:
		return shape.Normal{Mu: curve.Mode, Sigma: (curve.Max - curve.Min) / 6}.Split(b.node.line())
	}
	return shape.Split{}
}

// Place is where the curve peaks, or has its stated median, on the scale of 0 to 100.
func (b Belief) Place() float64 { return b.halves().Mu }

// Value is Place in the node's unit.
func (b Belief) Value() float64 { return b.node.Scale.Outward(b.Place()) }

// Sigma is the curve's spread on the scale of 0 to 100: the mean of its two sides'.
func (b Belief) Sigma() float64 {
	halves := b.halves()
	return (halves.Lower + halves.Upper) / 2
}

func (b Belief) String() string {
	if b.OnScale() {
		return b.node.Scale.Amount(b.Value())
	}
	return b.node.describeChances(b.chances)
}

// Bars returns each state's probability, which must not be changed.
func (b Belief) Bars() []float64 {
	if b.OnScale() {
		return shape.Bars(b.curve, b.node.InnerEdges())
	}
	return b.chances
}

// fillBars is Bars into given memory, given the node's edges.
func (b Belief) fillBars(bars, edges []float64) {
	if b.OnScale() {
		shape.FillBars(bars, b.curve, edges)
	} else {
		copy(bars, b.chances)
	}
}

// LogBar is the logarithm of one of Bars, also where that underflows.
func (b Belief) LogBar(state int) float64 {
	if curve, ok := b.curve.(interface {
		LogMass(from, to float64) float64
	}); ok {
		line := b.node.line()
		return curve.LogMass(b.node.edge(state), b.node.edge(state+1)) - curve.LogMass(line.From, line.To)
	}
	return math.Log(max(b.Bars()[state], math.SmallestNonzeroFloat64))
}

// shape is what lies behind the belief's bars.
func (b Belief) shape() shape.Shape {
	if b.OnScale() {
		return b.curve
	}
	return shape.Flat{}
}

// Curve returns the distribution over the node's values.
func (b Belief) Curve() *Curve {
	curve := newMixture(b.node)
	curve.add(b.shape(), b.Bars(), 1)
	return &Curve{curve}
}

// Distance is the total variation between two beliefs about a node: between
// their curves, which the node's few states could not tell apart, or else their chances.
func (b Belief) Distance(other Belief) float64 {
	if !b.OnScale() || !other.OnScale() {
		return bn.TotalVariation(b.Bars(), other.Bars())
	}
	const steps, sigmas = 120, 6
	line := b.node.line()
	edges := []float64{line.From, line.To, (b.Place() + other.Place()) / 2}
	for _, s := range []shape.Split{b.halves(), other.halves()} {
		below, above := min(sigmas*s.Lower, s.Mu-line.From), min(sigmas*s.Upper, line.To-s.Mu)
		for step := 1.0; step <= steps; step++ {
			edges = append(edges, s.Mu-below*step/steps, s.Mu+above*step/steps)
		}
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	return min(bn.TotalVariation(shape.Bars(b.curve, edges), shape.Bars(other.curve, edges)), 1)
}

// toward moves the belief a share of the way to another.
func (b Belief) toward(other Belief, share float64) Belief {
	from, fromNormal := b.curve.(shape.Normal)
	to, toNormal := other.curve.(shape.Normal)
	switch {
	case share == 0:
		return b
	case share == 1:
		return other
	case fromNormal && toNormal:
		return Belief{node: b.node, curve: from.Toward(to, share)}
	case b.OnScale() && other.OnScale():
		return Belief{node: b.node, curve: b.halves().Toward(other.halves(), share)}
	}
	return Belief{node: b.node, chances: blendChances(b.Bars(), other.Bars(), share)}
}

// moved returns the belief shifted on the scale of 0 to 100, with its spread
// multiplied. Chances have no spread, and ten points multiply their odds by e.
func (b Belief) moved(shift, widening float64) Belief {
	// leastSigma gives a case without spread one that can be widened.
	const leastSigma = 0.5
	widen := func(sigma float64) float64 { return min(max(sigma, leastSigma)*widening, shape.MaxSigma) }
	if !b.OnScale() {
		return Belief{node: b.node, chances: b.node.tiltChances(b.chances, math.Exp(shift/10))}
	}
	s := b.halves()
	s.Mu = min(max(s.Mu+shift, s.From), s.To)
	s.Lower, s.Upper = widen(s.Lower), widen(s.Upper)
	if _, isNormal := b.curve.(shape.Normal); isNormal {
		return Belief{node: b.node, curve: shape.Normal{Mu: s.Mu, Sigma: s.Lower}}
	}
	return Belief{node: b.node, curve: s}
}

// Nudged returns an estimate as it would be if the expert had meant a little
// less (sign -1) or more (1): a value with its range moves by its own spread,
// but at least one point of 100, and the odds of a chance are halved or doubled.
func (e *Expert) Nudged(n *Node, estimate Estimate, sign float64) Estimate {
	belief := e.Belief(n, &estimate)
	if !belief.OnScale() {
		estimate.Chances = n.tiltChances(belief.chances, math.Pow(2, sign))
		return estimate
	}
	step := belief.halves().Upper
	if sign < 0 {
		step = belief.halves().Lower
	}
	move := func(value float64) float64 {
		line := n.line()
		return n.Scale.Outward(min(max(n.placeOf(value)+sign*max(step, 1), line.From), line.To))
	}
	estimate.Value = move(estimate.Value)
	if r := estimate.Spread.Range; r != nil {
		estimate.Spread.Range = &Range{move(r.P10), move(r.P90)}
	}
	if l := estimate.Spread.Limits; l != nil {
		estimate.Spread.Limits = &Limits{move(l.Min), move(l.Max)}
	}
	return estimate
}

// Misread says how a stored estimate may not come out as it was meant, or returns nil.
func (n *Node) Misread(e *Estimate) error {
	if e.Chances != nil || n.ChancesOf(e) == nil {
		return n.misfit(e)
	}
	percent := number.Exact(e.Value)
	read := fmt.Sprintf("%s is read as a chance of %[1]s%% that it is %q; write %[1]s%% to confirm that", percent, n.States[n.Positive()])
	if e.Value > 0 && e.Value <= 1 {
		return fmt.Errorf("%s, or %s%%", read, number.Short(100*e.Value))
	} else if n.fallsAsListed() {
		return errors.New(read)
	}
	return nil
}
