package explain

import (
	"context"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/elicit"
)

// Measure is the one number by which a target's distribution is followed: the
// probability of a state, or the mean on the node's scale.
type Measure struct {
	Node int
	// State is -1 for the mean.
	State int
}

// gauged is a member's network with a gauge of the measure. One query then
// gives the measure under every state of every node.
type gauged struct {
	*bn.Engine
	gauge bn.Gauge
}

func (x *explainer) gauge(conditionals []*elicit.Conditional, evidence bn.Evidence) (*gauged, error) {
	p, measure := x.panel, x.Measure
	n, net := &p.Model.Nodes[measure.Node], p.Model.Network(conditionals)
	parents := []int{measure.Node}
	values := make([]float64, len(n.States))
	least, span := 0.0, 1.0
	if measure.State >= 0 {
		values[measure.State] = 1
	} else if value, given := p.WithSettings(evidence).ValueOf(measure.Node); given {
		least = value
	} else {
		from, to := n.Scale.Ends()
		least, span = from, to-from
		parents = net.Family(measure.Node)
		values = conditionals[measure.Node].CellMeans()
	}
	g := &gauged{gauge: net.AddGauge(parents, values, least, span)}
	var err error
	g.Engine, err = bn.Compile(net, p.Options().Engine)
	return g, err
}

// read returns the measure and the target's distribution. Impossible evidence gives the bare bn.ErrImpossible.
func (g *gauged) read(ctx context.Context, evidence bn.Evidence, target int) (measure float64, marginal []float64, err error) {
	answers, err := g.Answer(ctx, bn.Want{Nodes: []int{g.gauge.Node, target}}, evidence)
	if err != nil {
		return 0, nil, err
	} else if answers[0].Err != nil {
		return 0, nil, answers[0].Err
	}
	return g.gauge.Least + g.gauge.Span*answers[0].Marginal(g.gauge.Node)[1], answers[0].Marginal(target), nil
}
