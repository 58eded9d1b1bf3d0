package decide_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/credence/credence/elicit/decide"
	"github.com/credence/credence/networks"
)

// generatedDiagram is a band of nodes, each with up to three of the eight before it as parents. Every 15th is a decision with a goal.
func generatedDiagram(random *rand.Rand, count int) string {
	var text strings.Builder
	text.WriteString("nodes:\n")
	for v := range count {
		var parents, rows []string
		for _, back := range random.Perm(min(v, 8))[:min(v, 1+random.IntN(3))] {
			parents = append(parents, fmt.Sprint("N", v-1-back))
		}
		fmt.Fprintf(&text, "  N%d: {states: [a, b, c], parents: [%s], ", v, strings.Join(parents, ", "))
		if v%15 == 2 {
			fmt.Fprintf(&text, "decision: true}\n  U%d: {goal: maximize, formula: 'choose(N%[1]d, 1, 2, 3) * choose(N%d, 50, -20, -30)'}\n", v, v+1+random.IntN(12))
			continue
		}
		for _, parent := range append(parents, "") {
			a, b := random.Float64()/2, random.Float64()/2
			rows = append(rows, strings.Replace(fmt.Sprintf("{when: {%s: a}, p: [%v, %v, %v]}", parent, a, b, 1-a-b), "when: {: a}, ", "", 1))
		}
		fmt.Fprintf(&text, "table: [%s]}\n", strings.Join(rows, ", "))
	}
	return text.String()
}

// generatedBid has three experts estimate work packages, which are done in house or bought at a fixed price.
func generatedBid(random *rand.Rand, packages int) string {
	var nodes, experts strings.Builder
	var parts []string
	for i := range packages {
		parts = append(parts, fmt.Sprint("W", i))
		fmt.Fprintf(&nodes, "  W%d: {unit: days}\n", i)
	}
	for e := range 3 {
		fmt.Fprintf(&experts, "  e%d:\n    estimates:\n      Weak: %d%%\n", e, 10+10*e)
		for _, part := range parts {
			median := 5 + 40*random.Float64()
			fmt.Fprintf(&experts, "      %s: {p10: %.1f, p50: %.1f, p90: %.1f}\n", part, 0.65*median, median, 1.8*median)
		}
	}
	return fmt.Sprintf(`nodes:
%s  Weak: {states: [no, yes]}
  Effort: {unit: days, formula: '(%s) * if(Weak, between(1.1, 1.7), 1)'}
  Buy: {states: [no, yes], decision: true}
  Cost: {goal: minimize, formula: 'if(Buy, %d, 900 * Effort)'}
experts:
%s`, &nodes, strings.Join(parts, " + "), 28_000*packages, &experts)
}

func BenchmarkAdvise(b *testing.B) {
	ship, _ := fs.ReadFile(networks.Files(), "ship.yaml")
	for name, c := range map[string]struct {
		text     string
		question decide.Question
	}{
		"exact":        {generatedDiagram(rand.New(rand.NewPCG(1, 1)), 60), decide.Question{FindOut: []int{0}}},
		"24 packages":  {generatedBid(rand.New(rand.NewPCG(1, 1)), 24), decide.Question{Sensitivity: true}},
		"240 packages": {generatedBid(rand.New(rand.NewPCG(1, 1)), 240), decide.Question{Sensitivity: true}},
		"sampled":      {string(ship), decide.Question{Sensitivity: true}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				advise(b, panelOf(b, c.text), c.question)
			}
		})
	}
}
