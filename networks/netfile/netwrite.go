package netfile

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/textio"
)

var huginNodeNames = spelling{allows: isIdentifier, starts: startsIdentifier, reserved: []string{
	"net", "class", "node", "potential", "discrete", "continuous", "decision", "utility", "function", "instance", "temporal", "data", "experience",
}}

// huginString quotes text. Not every reader knows an escape for quotation marks, so they become apostrophes.
func huginString(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), "\n", `\n`)
	return `"` + strings.ReplaceAll(textio.ForTerminal(text), `"`, "'") + `"`
}

func writeNET(w io.Writer, m *elicit.Model) (lost []string, err error) {
	p := newPrinter(w)
	p.put("net\n{\n  node_size = (100 40);\n")
	p.huginText("name", m.Name)
	p.huginText("HR_Desc", m.Description)
	p.put("}\n")
	turnOver(m)
	for v := range m.Nodes {
		p.huginNode(&m.Nodes[v])
	}
	for v := range m.Nodes {
		p.huginPotential(m, &m.Nodes[v])
	}
	if strings.Contains(m.Name+m.Description, `"`) || slices.ContainsFunc(m.Nodes, func(n elicit.Node) bool { return strings.Contains(n.Label+n.Description, `"`) }) {
		lost = []string{"quotation marks in labels and descriptions, which become apostrophes"}
	}
	return lost, p.Flush()
}

func (p printer) huginText(attribute, text string) {
	if text != "" {
		p.put("  ", attribute, " = ", huginString(text), ";\n")
	}
}

func (p printer) huginNode(n *elicit.Node) {
	p.put("\nnode ", n.Name, "\n{\n")
	p.huginText("label", cmp.Or(n.Label, n.Name))
	if at := n.Position; at != nil {
		p.put("  position = (")
		p.numbers([]float64{math.Round(at.X), math.Round(at.Y)}, " ")
		p.put(");\n")
	}
	p.put(`  states = ("`, strings.Join(n.States, `" "`), "\");\n")
	if hasIntervals(n) {
		edges := make([]float64, len(n.States)+1)
		for state := range n.States {
			edges[state], edges[state+1] = n.Interval(state)
		}
		p.put("  subtype = interval;\n  state_values = (")
		p.numbers(edges, " ")
		p.put(");\n")
	}
	p.huginText("HR_Desc", n.Description)
	p.put("}\n")
}

// huginPotential nests the rows in a pair of parentheses for each parent.
func (p printer) huginPotential(m *elicit.Model, n *elicit.Node) {
	p.put("\npotential (", n.Name)
	if len(n.Parents) > 0 {
		p.put(" | ", strings.Join(parentNames(m, n), " "))
	}
	p.put(")\n{\n  data =")
	eachRow(m, n, func(when []int, row []float64) {
		p.put("\n    (")
		for i := len(when) - 1; i >= 0 && when[i] == 0; i-- {
			p.put("(")
		}
		p.numbers(row, " ")
		for i, parent := range slices.Backward(n.Parents) {
			if when[i] < len(m.Nodes[parent.Node].States)-1 {
				break
			}
			p.put(")")
		}
		p.put(")")
	})
	p.put(";\n}\n")
}
