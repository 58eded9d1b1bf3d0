package decide_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/elicit"
	"github.com/credence/credence/elicit/decide"
	. "github.com/credence/credence/elicit/internal/elicittest"
	"github.com/credence/credence/networks/netfile"
)

// oil is Raiffa's wildcatter (Decision Analysis, 1968), whose best mean is 22.5.
const oil = `nodes:
  Oil: {states: [dry, wet, soaking], table: [0.5, 0.3, 0.2]}
  Drill: {states: [no, yes], decision: true, parents: [Seismic]}
  Test: {states: [no, yes], decision: true}
  Seismic:
    states: [none, diffuse, open, closed]
    parents: [Test, Oil]
    table: [{when: {Test: no}, p: {none: 1}}, {when: {Oil: dry}, p: [0, 0.6, 0.3, 0.1]}, {when: {Oil: wet}, p: [0, 0.3, 0.4, 0.3]}, {p: [0, 0.1, 0.4, 0.5]}]
  Fee: {goal: minimize, formula: 10 * Test}
  Payoff: {goal: maximize, formula: 'Drill * choose(Oil, -70, 50, 200)'}
`

// hiring has two experts who differ on whether the code is bad.
const hiring = `nodes:
  Bad: {states: [no, yes]}
  Pilot: {states: [pass, fail], parents: [Bad], table: [{when: [no], p: [0.9, 0.1]}, {when: [yes], p: [0.2, 0.8]}]}
  Hire: {states: [no, yes], decision: true, parents: [Pilot]}
  Cost: {goal: minimize, formula: 'if(Hire, 40, 100 * Bad)'}
experts:
  calm: {estimates: {Bad: 4%}}
  wary: {estimates: {Bad: 60%}}
`

// booking is a newsvendor: a booked day costs 500, and a missing one 1,500.
const booking = `nodes:
  Book: {states: [80, 100, 120], decision: true}
  Need: {formula: 'normal(100, 20)'}
  Cost: {goal: minimize, formula: '500 * Book + 1500 * max(Need - Book, 0)'}
`

func panelOf(t testing.TB, text string) *elicit.Panel {
	t.Helper()
	file, err := netfile.Parse("n.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return MustPanel(t, file.Model, elicit.Options{})
}

// given reads findings such as "Test=yes Seismic=open".
func given(t testing.TB, p *elicit.Panel, findings string) (q decide.Question) {
	t.Helper()
	for finding := range strings.FieldsSeq(findings) {
		name, value, _ := strings.Cut(finding, "=")
		node, _ := p.Model.FindNode(name)
		found, err := p.Model.FindTyped(node, value)
		if err != nil {
			t.Fatal(err)
		}
		q.Findings = append(q.Findings, found)
	}
	return q
}

func advise(t testing.TB, p *elicit.Panel, q decide.Question) *decide.Advice {
	t.Helper()
	advice, err := decide.Advise(t.Context(), p, q)
	if err != nil {
		t.Fatal(err)
	}
	return advice
}

func TestWildcatter(t *testing.T) {
	q := decide.Question{Sensitivity: true}
	q.Budgets = []elicit.Budget{{Node: decide.Total, Limit: 40}}
	a := advise(t, panelOf(t, oil), q)
	if a.Sampled || a.Minimize || a.Policy[0].Decision != 2 || a.Policy[0].Branches[0].Option != 1 {
		t.Fatalf("got %+v", a)
	}
	AssertNear(t, "means", 1e-12, []float64{a.Best.Mean.Value, a.Options[0].Mean.Value, a.Options[0].Shortfall.Value}, 22.5, 20, 2.5)
	// With the oil known, one drills unless it is dry: 55.
	AssertNear(t, "information", 1e-12, []float64{float64(a.Information[0].Node), a.Information[0].Value}, 0, 32.5)
	var drilling []float64
	for _, branch := range a.Policy[1].Branches {
		drilling = append(drilling, float64(branch.When[0].State), float64(branch.Option), branch.Chance)
	}
	AssertNear(t, "policy", 1e-12, drilling, 1, 0, 0.41, 2, 1, 0.35, 3, 1, 0.24)
	reaches := a.Best.Chance(a.Best.Result.Question.Budgets[0]).Value
	AssertNear(t, "range", 1e-12, append(SummaryOf(a.Best.Result.Curve(a.Best.Total)), reaches), 22.5, -80, -10, 190, 0.3*0.7+0.2*0.9)

	// At the tipping point, testing and drilling blindly are worth the same.
	p := a.Tipping.Moved.Chances
	AssertNear(t, "tipping", 2e-3, []float64{-10 - 70*0.4*p[0] + 50*0.7*p[1] + 200*0.9*p[2]}, -70*p[0]+50*p[1]+200*p[2])
}

func TestEvidenceSettlesDecisions(t *testing.T) {
	p := panelOf(t, oil)
	a := advise(t, p, given(t, p, "Test=yes Seismic=closed"))
	AssertNear(t, "mean", 1e-12, []float64{a.Best.Mean.Value}, -10+(-70*0.05+50*0.09+200*0.1)/0.24)
	if len(a.Policy) != 1 || len(a.Unaffected) != 1 {
		t.Errorf("got %+v", a)
	}
}

func TestInferenceFollowsTheBestPolicy(t *testing.T) {
	p := panelOf(t, oil)
	AssertNear(t, "drilling", 1e-12, MustInfer(t, p, bn.Evidence{}).Marginal(1), 0.41, 0.59)
	untested := MustInfer(t, p, Observe(2, 0))
	AssertNear(t, "without a test", 1e-12, append(untested.Marginal(1), untested.LogEvidence), 0, 1, 0)
	// Drilling that is given tells nothing of the oil, though the policy would drill only on good signs.
	AssertNear(t, "the oil", 1e-12, MustInfer(t, p, Observe(2, 1, 1, 1)).Marginal(0), 0.5, 0.3, 0.2)
	if _, err := p.Infer(t.Context(), Observe(3, 0)); err == nil || !strings.Contains(err.Error(), "if Test follows the best policy") {
		t.Errorf("no result, where the policy tests, gave %v", err)
	}
}

// The advice after an observation is the one that the policy foresaw for it.
func TestPanelFacesOnePolicy(t *testing.T) {
	p := panelOf(t, hiring)
	before := advise(t, p, decide.Question{})
	total := 0.0
	for state, branch := range before.Policy[0].Branches {
		after := advise(t, p, given(t, p, "Pilot="+p.Model.Nodes[1].States[state]))
		total += branch.Chance * after.Best.Mean.Value
		if after.Policy[0].Branches[0].Option != branch.Option {
			t.Errorf("after state %d the advice is %+v, and before it was %+v", state, after.Policy, branch)
		}
		AssertNear(t, "the curve's mean", 1e-12, []float64{after.Options[0].Result.Curve(3).Mean()}, after.Options[0].Mean.Value)
	}
	const bad = 0.32
	AssertNear(t, "mean", 1e-12, []float64{before.Best.Mean.Value, total}, 100*bad*0.2+40*(bad*0.8+(1-bad)*0.1), total)

	failed := advise(t, p, given(t, p, "Pilot=fail"))
	AssertNear(t, "weights", 1e-12, failed.Weights, 0.128/0.648, 0.52/0.648)
	if calm, wary := failed.Experts[0], failed.Experts[1]; calm.Agrees || !wary.Agrees || wary.Regret.Value != 0 {
		t.Errorf("got %+v and %+v", calm, wary)
	}
	AssertNear(t, "regret", 1e-12, []float64{failed.Experts[0].Regret.Value}, 40-100*0.032/0.128)
}

func TestSampledOptionsMatchClosedForms(t *testing.T) {
	for seed := range uint64(3) {
		q := decide.Question{}
		q.Seed = seed
		a := advise(t, panelOf(t, booking), q)
		cost := func(days float64) float64 {
			z := (days - 100) / 20
			return 500*days + 1500*20*(distuv.UnitNormal.Prob(z)-z*distuv.UnitNormal.Survival(z))
		}
		for option, o := range a.Options {
			if want := cost(80 + 20*float64(option)); math.Abs(o.Mean.Value-want) > 5*o.Mean.Error || o.Mean.Error > 1e-4*want {
				t.Errorf("option %d: got %+v, want %v", option, o.Mean, want)
			}
		}
		informed := 0.0
		for i := range 10_000 {
			need := 100 + 20*distuv.UnitNormal.Quantile((float64(i)+0.5)/10_000)
			informed += min(40_000+1500*max(need-80, 0), 50_000+1500*max(need-100, 0), 60_000+1500*max(need-120, 0)) / 10_000
		}
		want := min(cost(100), cost(120)) - informed
		AssertNear(t, "knowing the need", 0.005*want, []float64{a.Information[0].Value}, want)
	}
}

// The sampler is held against the exact engine: a draw of mean 0 changes no mean.
func TestSampledPolicyMatchesExactOne(t *testing.T) {
	for _, c := range []struct{ text, goal, findings string }{{oil, "10 * Test", ""}, {hiring, "'if(Hire, 40, 100 * Bad)'", ""}, {hiring, "'if(Hire, 40, 100 * Bad)'", "Pilot=fail"}} {
		p := panelOf(t, c.text)
		want := advise(t, p, given(t, p, c.findings))
		p = panelOf(t, strings.Replace(c.text, c.goal, "'"+strings.Trim(c.goal, "'")+" + normal(0, 30)'", 1))
		got := advise(t, p, given(t, p, c.findings))
		AssertNear(t, "mean", 0.05, []float64{got.Best.Mean.Value, got.Information[0].Value}, want.Best.Mean.Value, want.Information[0].Value)
		for stage, step := range want.Policy {
			for i, branch := range step.Branches {
				own := got.Policy[stage].Branches[i]
				AssertNear(t, "branch", 1e-3, []float64{float64(own.Option), own.Chance}, float64(branch.Option), branch.Chance)
			}
		}
		if !got.Sampled {
			t.Error("it was not sampled")
		}
	}
}

// A policy that chased noise would seem to gain from a sign that tells nothing.
func TestNoiseIsATie(t *testing.T) {
	const text = `nodes:
  Sign: {formula: 'uniform(0, 1)'}
  Pick: {states: [a, b], decision: true}
  A: {formula: 'lognormal(0, 1)'}
  B: {formula: 'lognormal(0, 1)'}
  Gain: {goal: maximize, formula: 'choose(Pick, A, B)'}
`
	ties := 0
	for seed := range uint64(10) {
		q := decide.Question{FindOut: []int{0}}
		q.Seed = seed
		q.Samples = 20_000
		a := advise(t, panelOf(t, text), q)
		if a.Options[0].Ties && a.Options[1].Ties {
			ties++
		}
		if a.Information[0].Value != 0 {
			t.Errorf("the sign is worth %+v", a.Information[0])
		}
	}
	if ties < 9 {
		t.Errorf("only %d of 10 runs tie", ties)
	}
}

// What an earlier decision saw is still known, even if that decision is given and the node is sampled.
func TestNothingIsForgotten(t *testing.T) {
	const text = `nodes:
  Load: {formula: 'uniform(0, 1)', states: [low, high], edges: [0, 0.25, 1]}
  First: {states: [a, b], decision: true, parents: [Load]}
  Second: {states: [low, high], decision: true}
  Gain: {goal: maximize, formula: '(Second = "low") = (Load = "low")', unit: points}
`
	p := panelOf(t, text)
	AssertNear(t, "mean", 1e-9, []float64{advise(t, p, given(t, p, "First=b")).Best.Mean.Value}, 1)
	answer, err := p.Infer(t.Context(), bn.Evidence{}, 2)
	if err != nil {
		t.Fatal(err)
	}
	AssertNear(t, "second", 1e-3, answer.Marginal(2), 0.25, 0.75)
}

func TestRefusals(t *testing.T) {
	var signs, names []string
	for i := range 40 {
		names = append(names, fmt.Sprint("S", i))
		signs = append(signs, fmt.Sprintf("  S%d: {states: [a, b], parents: [Oil], table: [{when: [dry], p: [0.6, 0.4]}, {p: [0.4, 0.6]}]}\n", i))
	}
	huge := strings.Replace(oil, "parents: [Seismic]", "parents: ["+strings.Join(names, ", ")+"]", 1) + strings.Join(signs, "")
	noGoal := strings.NewReplacer("goal: minimize, ", "", "goal: maximize, ", "")
	for _, c := range []struct {
		text, findings string
		findOut        []int
		want           string
	}{
		{text: noGoal.Replace(oil), want: "n.yaml:4: node Test: it is a decision, but no node is a goal"},
		{text: noGoal.Replace(oil) + "  Other: {goal: maximize, formula: 'choose(Oil, 1, 2, 3)'}", want: "node Other: it is a goal, but no decision bears on it"},
		{text: oil, findOut: []int{3}, want: "Seismic depends on the decision Test, so it cannot be found out first"},
		{text: oil, findOut: []int{1}, want: "Drill is a decision"},
		{text: oil, findings: "Seismic=open", want: "Seismic depends on the decision Test, so it cannot be known before"},
		{text: oil, findings: "Test=no Drill=no", want: "every decision is given"},
		{text: oil, findings: "Test=no Seismic=open", want: "the evidence is impossible"},
		{text: huge, want: "node Drill: the policy is too large"},
		{text: "nodes: {A: {states: [x], table: [1]}}", want: "there is nothing to decide"},
		{text: strings.Replace(booking, "Need - Book", "sqrt(Need - Book)", 1), want: "n.yaml:4: node Cost: "},
	} {
		p := panelOf(t, c.text)
		q := given(t, p, c.findings)
		q.FindOut = c.findOut
		if _, err := decide.Advise(t.Context(), p, q); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestFaultyDecisionsAndGoals(t *testing.T) {
	for text, want := range map[string]string{
		"A: {states: [x, y], decision: false}":                                                 "decision is true or left out",
		"A: {decision: true}":                                                                  "it has no states",
		"A: {states: [x, y], decision: true, scale: {min: 0, max: 1}}":                         "no unit or scale",
		"A: {states: [x, y], table: [1, 0], goal: maximize}":                                   "a goal must be an amount",
		"A: {formula: 1, goal: most}":                                                          `not "most"`,
		"A: {formula: 1, goal: Minimise, unit: EUR}, B: {formula: 1, goal: minimize, unit: h}": "it is in h and A is in EUR",
	} {
		if _, err := netfile.Parse("n.yaml", []byte("nodes: {"+text+"}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// Of more answers than are tried, only the last node's is wide enough to change the choice.
func TestTippingFindsTheOneAnswerAmongMany(t *testing.T) {
	const parts = 70
	nodes, estimates, sum := "", "", "Wide"
	for i := range parts {
		nodes += fmt.Sprintf("  P%d: {unit: days}\n", i)
		estimates += fmt.Sprintf("      P%d: {p10: 9.9, p50: 10, p90: 10.1}\n", i)
		sum += fmt.Sprintf(" + P%d", i)
	}
	text := fmt.Sprintf(`nodes:
%s  Wide: {unit: days}
  Buy: {states: [no, yes], decision: true}
  Cost: {goal: minimize, formula: 'if(Buy, 840, %s)'}
experts:
  e:
    estimates:
%s      Wide: {p10: 80, p50: 100, p90: 125}
`, nodes, sum, estimates)
	p := panelOf(t, text)
	tipping := advise(t, p, decide.Question{Sensitivity: true, FindOut: []int{}}).Tipping
	if tipping.Untried == 0 || tipping.Answer == nil || p.Model.Nodes[tipping.Answer.Node].Name != "Wide" {
		t.Fatalf("got %+v", tipping)
	}
	// The parts come to 700, and the mean of Wide lies a little above its median.
	AssertNear(t, "the median that tips", 3, []float64{tipping.Moved.Value}, 138)
}
