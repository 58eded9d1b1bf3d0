package elicit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/credence/credence/internal/number"
)

// maxContradictions is how many one reply is told of.
const maxContradictions = 3

// Feedback is what a reply would mean.
type Feedback struct {
	// Text says it in a sentence. It is empty where there is nothing to say yet.
	Text string
	// Sigma is the spread on the scale of 0 to 100, of an estimate or of a complete profile.
	Sigma float64
	// Bars has the probability of each state after an estimate, or each factor's share of the weights.
	Bars []float64
	// Value is an estimate as it was read, and Summary its curve: P10 to P90 is the 80% range.
	Value   float64
	Summary Summary
	// Contradictions are sentences about earlier answers that this one goes against.
	Contradictions []string
}

// Feedback tries a reply without keeping it. It fails exactly when Answer would.
func (iv *Interview) Feedback(p *Prompt, reply Reply) (*Feedback, error) {
	_, expert, err := iv.answer(p, reply, "")
	switch {
	case err != nil:
		return nil, err
	case p.TakesEstimate():
		estimate, err := iv.readEstimate(p, reply)
		return iv.estimateFeedback(p, estimate), err
	case p.Kind == AskWeights:
		return weightsFeedback(p, expert.Answers[p.Node].Weights), nil
	case !expert.Spread.Given():
		return &Feedback{}, nil
	}
	return spreadFeedback(expert.Spread), nil
}

func spreadFeedback(spread Spread) *Feedback {
	sigma := spread.sigmaOn(nil)
	middle := CurveOf(&Node{States: []string{""}}, Normal{Mu: 50, Sigma: sigma}).Summary()
	return &Feedback{Sigma: sigma, Text: fmt.Sprintf(
		"That gives your estimates a spread (sigma) of %.1f on a scale of 0 to 100: when you say 50, it is read as 80%% sure to be from %.0f to %.0f.",
		sigma, middle.P10, middle.P90)}
}

func weightsFeedback(p *Prompt, weights map[int]float64) *Feedback {
	f, total := &Feedback{}, 0.0
	for _, factor := range p.Factors {
		total += weights[factor.Node]
	}
	var shares []string
	for _, factor := range p.Factors {
		share := weights[factor.Node] / cmp.Or(total, 1)
		f.Bars = append(f.Bars, share)
		shares = append(shares, fmt.Sprintf("%s %.0f%%", factor.Title, 100*share))
	}
	f.Text = "Each factor's share: " + strings.Join(shares, ", ") + "."
	return f
}

func (iv *Interview) estimateFeedback(p *Prompt, estimate *Estimate) *Feedback {
	n := &iv.Model.Nodes[p.Node]
	normal := iv.Expert.Normal(n, estimate)
	f := &Feedback{Sigma: normal.Sigma, Bars: normal.Bars(n.InnerEdges()), Value: estimate.Value, Summary: CurveOf(n, normal).Summary()}
	f.Text = fmt.Sprintf("Most likely %s, and 80%% sure to be from %s to %s.", n.Scale.Amount(f.Value), number.Short(f.Summary.P10), n.Scale.Amount(f.Summary.P90))
	if r := estimate.Spread.Range; r != nil && (number.Short(r.P10) != number.Short(f.Summary.P10) || number.Short(r.P90) != number.Short(f.Summary.P90)) {
		f.Text += " Your range sets the curve's width; its peak stays on your value."
	}
	if p.When != nil {
		f.Contradictions = iv.contradictions(p, estimate.Value)
	}
	return f
}

// contradictions lists the earlier answers that a value goes against, the
// furthest first. Cases are ordered by their scores, as the table will order
// them; a row only by parents that all point one way.
func (iv *Interview) contradictions(p *Prompt, value float64) (all []string) {
	n, scoring := &iv.Model.Nodes[p.Node], iv.scoring(p.Node)
	earlier := iv.Earlier(p)
	gap := func(other *Prompt) float64 { return max(value-other.Estimate.Value, other.Estimate.Value-value) }
	slices.SortStableFunc(earlier, func(a, b *Prompt) int { return cmp.Compare(gap(b), gap(a)) })
	for _, other := range earlier {
		order := scoring.compare(p.When, other.When)
		if p.Kind == AskCase && other.Kind == AskCase {
			order = float64(cmp.Compare(scoring.sum(p.When), scoring.sum(other.When)))
		}
		if order*(value-other.Estimate.Value) >= 0 || len(all) == maxContradictions {
			continue
		}
		is, expected := "less", "more"
		if order < 0 {
			is, expected = expected, is
		}
		all = append(all, fmt.Sprintf("That is %s than the %s that you gave for %s, although this scenario points to %s.",
			is, n.Scale.Amount(other.Estimate.Value), other.ScenarioName(), expected))
	}
	return all
}

// ScenarioName is "the lowest case", or a row's states.
func (p *Prompt) ScenarioName() string {
	if p.Kind == AskCase {
		return fmt.Sprintf("the %s case", p.Case)
	}
	conditions := make([]string, len(p.Scenario))
	for i, c := range p.Scenario {
		conditions[i] = c.Parent + " " + c.State
	}
	return strings.Join(conditions, ", ")
}
