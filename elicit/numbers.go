package elicit

import (
	"math"
	"slices"

	"github.com/credence/credence/bn"
)

// A number that is given for a node stays that number in the scores of the
// node's elicited children, so their tables depend on the case.

// ChangedBy lists the nodes whose tables depend on the numbers in some evidence,
// or in the interventions. A panel that was made for its evidence has none.
func (p *Panel) ChangedBy(evidence bn.Evidence) (nodes []int) {
	if p.general != nil {
		return nil
	}
	for _, v := range p.WithSettings(evidence).Values {
		if v.Low == v.High {
			nodes = append(nodes, p.elicitedChildren()[v.Node]...)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// ConditionalsGiven returns a conditional for each node as it is under the numbers in some evidence.
func (p *Panel) ConditionalsGiven(conditionals []*Conditional, evidence bn.Evidence) []*Conditional {
	conditionals = slices.Clone(conditionals)
	for _, v := range p.ChangedBy(evidence) {
		conditionals[v] = conditionals[v].given(p.WithSettings(evidence))
	}
	return conditionals
}

// WithSettings adds the numbers that interventions set, with their states.
func (r *Roster) WithSettings(evidence bn.Evidence) bn.Evidence {
	if len(r.options.Do) == 0 {
		return evidence
	}
	settings := EvidenceOf(r.options.Do)
	evidence.Observed = slices.Concat(evidence.Observed, settings.Observed)
	evidence.Values = slices.Concat(evidence.Values, settings.Values)
	return evidence
}

// Rebuilt returns a node's conditional on another basis, as it would stand in the panel under some evidence.
func (p *Panel) Rebuilt(member *Member, node int, basis Basis, evidence bn.Evidence) (*Conditional, error) {
	general := p.generalPanel().Members[slices.Index(p.Members, member)]
	c, err := p.Build(node, basis, general.Conditionals[node])
	if err != nil {
		return nil, err
	}
	return c.given(p.WithSettings(evidence)), nil
}

// elicitedChildren lists for each node the elicited children whose scores it adds to.
func (m *Model) elicitedChildren() [][]int {
	children := make([][]int, len(m.Nodes))
	for v := range m.Nodes {
		for _, p := range m.Nodes[v].Parents {
			if m.Nodes[v].Asked() && !p.Each {
				children[p.Node] = append(children[p.Node], v)
			}
		}
	}
	return children
}

// given returns the conditional in which each parent with a number has the
// points of that number. Only the rows that the evidence leaves possible change.
func (c *Conditional) given(evidence bn.Evidence) *Conditional {
	if c.parts != nil {
		mixed := c.changeParts(func(part *Conditional) *Conditional { return part.given(evidence) })
		if mixed == c {
			return c
		}
		return mixed.withCounts(c.counted)
	}
	if c.Judgment == nil {
		return c
	}
	states, points := c.Judgment.pointsGiven(evidence)
	if len(points) == 0 {
		return c
	}
	given, j := *c, c.Judgment
	given.hasNumbers = true
	if j.combine == Sum {
		given.Table, given.shapes = slices.Clone(c.Table), slices.Clone(c.shapes)
		for _, p := range points {
			given.numbers += p.points - float64(j.points[p.place][states[p.place]])
		}
	} else {
		given.setAside(points)
	}
	edges := c.model.Nodes[c.node].InnerEdges()
	for _, row := range given.possibleRows(states) {
		given.setRow(row, edges)
		given.countRow(row)
	}
	return &given
}

// setAside leaves the parents with numbers out of the least or greatest that the rows stand for.
func (c *Conditional) setAside(points []numberPoints) {
	others := *c.Judgment
	scoring := *others.Scoring
	scoring.points = slices.Clone(scoring.points)
	others.Scoring = &scoring
	c.numbers = float64(scoring.start())
	for _, p := range points {
		scoring.points[p.place] = slices.Repeat([]int64{scoring.start()}, len(scoring.points[p.place]))
		c.numbers = combined(scoring.combine, c.numbers, p.points)
	}
	if c.Chained() {
		// It cannot fail, since it has no more values than the chain that it replaces.
		links, sums, _ := others.chain(commonOrders{c.node: c.order})
		c.hidden, c.sums = nil, sums
		c.addChain(links, c.model.ParentNodes(c.node))
	} else {
		c.sums = others.rowSums()
	}
	c.setJudgment(c.Judgment)
}

// numberPoints are the points of a parent that has a number.
type numberPoints struct {
	place  int
	points float64
}

// pointsGiven returns each parent's observed state, or -1, and the points of those with a number.
func (j *Judgment) pointsGiven(evidence bn.Evidence) (states []int, points []numberPoints) {
	for place, p := range j.model.Nodes[j.node].Parents {
		states = append(states, evidence.StateOf(p.Node))
		if value, given := evidence.ValueOf(p.Node); given && states[place] >= 0 && !p.Each {
			points = append(points, numberPoints{place, j.model.Nodes[p.Node].pointsAt(value, states[place], j.points[place])})
		}
	}
	return states, points
}

// pointsAt interpolates a number's points between the middles of the neighbouring states; they are level beyond the outermost.
func (n *Node) pointsAt(value float64, state int, points []int64) float64 {
	middle := func(state int) float64 { return (n.edge(state) + n.edge(state+1)) / 2 }
	x, neighbour := n.Scale.Inward(value), state+1
	if x < middle(state) {
		neighbour = state - 1
	}
	own := float64(points[state])
	if neighbour < 0 || neighbour == len(points) || math.IsInf(middle(state)+middle(neighbour), 0) {
		return own
	}
	return own + (float64(points[neighbour])-own)*(x-middle(state))/(middle(neighbour)-middle(state))
}

// RowsAt lists the rows of an elicited child's table that a combination of all parents leads to.
// There are several only where the chains of several lenders run side by side.
func (c *Conditional) RowsAt(when []int) (rows []int) {
	switch {
	case c.parts == nil:
		return c.possibleRows(when)
	case len(c.Table) == len(c.parts[0].Table):
		return c.parts[0].RowsAt(when)
	}
	first := 0
	for _, part := range c.parts {
		rows = append(rows, first+part.RowsAt(when)[0])
		first += len(part.Table) / len(c.model.Nodes[c.node].States)
	}
	return rows
}

// possibleRows lists the rows that agree with the parents' observed states, where -1 is any.
func (c *Conditional) possibleRows(states []int) []int {
	sizes, rows := c.model.parentSizes(c.node), []int{0}
	for step := range sizes {
		place := step
		if c.Chained() {
			place = c.order[step]
		}
		var next []int
		for _, row := range rows {
			for state := range sizes[place] {
				if states[place] < 0 || states[place] == state {
					next = append(next, row*sizes[place]+state)
				}
			}
		}
		if c.Chained() {
			for i, cell := range next {
				next[i] = int(c.hidden[step].Function[cell])
			}
			slices.Sort(next)
			next = slices.Compact(next)
		}
		rows = next
	}
	return rows
}

// certain is the distribution of a value that is known.
type certain float64

func (c certain) Mean() float64            { return float64(c) }
func (c certain) Quantile(float64) float64 { return float64(c) }

func (c certain) Excess(limit float64) float64 { return max(float64(c)-limit, 0) }

func (c certain) Within(limit float64) float64 {
	if float64(c) <= limit {
		return 1
	}
	return 0
}
