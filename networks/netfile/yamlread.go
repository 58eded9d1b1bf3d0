package netfile

import (
	"errors"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/names"
	"github.com/credence/credence/internal/number"
)

// Version is the version of the YAML format that is written, and the latest that is read.
const Version = 1

var nodeKeys = []string{
	"label", "question", "description", "states", "state_labels", "scale", "edges",
	"parents", "table", "ranked", "noisy_max", "learned", "position",
}

type yamlReader struct {
	walker
	nodes *names.Index
	// sound marks the nodes whose states, scale and parents were read without a
	// fault. What depends on the others is not read, so that one fault is one message.
	sound  []bool
	states []*names.Index // made when first needed
	cells  float64
}

func readYAML(file *File, text []byte) error {
	m := file.Model
	top, err := parseYAML(m, text)
	if err != nil {
		return err
	}
	if top == nil || top.Kind != yaml.MappingNode {
		return m.Fault(-1, 0, errors.New("it is not a network: a network file has `version: 1` and `nodes:` (see `credence example`)"))
	}
	r := &yamlReader{walker: walker{model: m, node: -1}}
	fields := r.fields(top, "the file", "version", "name", "description", "nodes", "experts", "scenarios")
	if version := r.optional(fields["version"], "version"); version != nil && *version != Version {
		return m.Fault(-1, fields["version"].Line, fmt.Errorf("the file has version %v, and this credence reads version %d", *version, Version))
	}
	m.Name = r.text(fields["name"], "name")
	m.Description = r.text(fields["description"], "description")
	r.readNodes(fields["nodes"])
	for _, e := range r.entries(fields["experts"], "experts") {
		r.readExpert(e)
	}
	if len(m.Experts) > elicit.MaxExperts {
		r.failf(fields["experts"], "there are more than the limit of %d experts", elicit.MaxExperts)
	}
	for _, e := range r.entries(fields["scenarios"], "scenarios") {
		r.readScenario(e)
	}
	return r.faults.Err()
}

func (r *yamlReader) findNode(name string) (int, error) { return r.nodes.Match("node", name) }

func (r *yamlReader) readNodes(n *yaml.Node) {
	m, entries := r.model, r.entries(n, "nodes")
	for _, e := range entries {
		m.Nodes = append(m.Nodes, elicit.Node{Name: e.key.Value, Line: e.key.Line})
	}
	r.nodes = names.NewIndex(m.NodeNames())
	r.sound = make([]bool, len(entries))
	r.states = make([]*names.Index, len(entries))
	fields := make([]map[string]*yaml.Node, len(entries))
	for r.node = range entries {
		fields[r.node] = r.fields(entries[r.node].value, "a node", nodeKeys...)
		r.sound[r.node] = r.clean(func() { r.readStates(fields[r.node]) }) && len(m.Nodes[r.node].States) > 0
	}
	hasStates := slices.Clone(r.sound)
	for r.node = range entries {
		r.readNotes(fields[r.node])
		r.sound[r.node] = r.clean(func() { r.readParents(fields[r.node], hasStates) }) && r.sound[r.node] &&
			!slices.ContainsFunc(m.Nodes[r.node].Parents, func(p elicit.Parent) bool { return !hasStates[p.Node] })
	}
	r.faults = append(r.faults, m.StructureFaults()...)
	for r.node = range entries {
		if r.sound[r.node] {
			r.sound[r.node] = r.clean(func() { r.readDistribution(fields[r.node]) }) &&
				r.clean(func() { r.faults.Add(m, r.node, 0, m.CheckNode(r.node)) })
		}
	}
	r.node = -1
}

func (r *yamlReader) readNotes(fields map[string]*yaml.Node) {
	n := &r.model.Nodes[r.node]
	n.Label = r.text(fields["label"], "label")
	n.Question = r.text(fields["question"], "question")
	n.Description = r.text(fields["description"], "description")
	if at := fields["position"]; at != nil {
		if xy := r.numbers(at, "position"); len(xy) == 2 {
			n.Position = &elicit.Position{X: xy[0], Y: xy[1]}
		} else {
			r.failf(at, "position must be [x, y]")
		}
	}
}

func (r *yamlReader) readStates(fields map[string]*yaml.Node) {
	n := &r.model.Nodes[r.node]
	n.States = r.texts(fields["states"], "states")
	n.StateLabels = r.texts(fields["state_labels"], "state_labels")
	if at := fields["scale"]; at != nil && !r.clean(func() { r.readScale(at) }) {
		return
	}
	if at := fields["edges"]; at != nil && r.clean(func() { n.Edges = r.numbers(at, "edges") }) {
		r.fail(at, n.CheckEdges())
	}
}

func (r *yamlReader) readScale(at *yaml.Node) {
	scale := &elicit.Scale{}
	if r.clean(func() {
		fields := r.fields(at, "scale", "min", "max", "unit", "log")
		scale.Min = r.required(fields, "min", at)
		scale.Max = r.required(fields, "max", at)
		scale.Unit = r.text(fields["unit"], "unit")
		scale.Log = fields["log"] != nil && r.choice(fields["log"], "value of log", "false", "true", "no", "yes", "off", "on")%2 == 1
	}) {
		r.fail(at, scale.Check())
	}
	r.model.Nodes[r.node].Scale = scale
}

func (r *yamlReader) readParents(fields map[string]*yaml.Node, hasStates []bool) {
	n, at := &r.model.Nodes[r.node], fields["parents"]
	needsEffects := fields["table"] == nil && fields["noisy_max"] == nil
	if at == nil && fields["noisy_max"] != nil {
		// The causes name the parents anyway. Their faults are reported when they are read.
		quiet := walker{model: r.model, node: r.node}
		causes := quiet.fields(fields["noisy_max"], "", "causes")["causes"]
		quiet.named(causes, "", r.findNode, func(parent int, _ entry) { n.Parents = append(n.Parents, elicit.Parent{Node: parent}) })
		return
	}
	if at != nil && at.Kind == yaml.MappingNode {
		r.named(at, "parents", r.findNode, func(parent int, e entry) {
			link := elicit.Parent{Node: parent}
			if (needsEffects || !isNull(e.value)) && r.clean(func() { r.readEffect(&link, e) }) && hasStates[parent] {
				r.fail(e.key, r.model.CheckParent(link))
			}
			n.Parents = append(n.Parents, link)
		})
		return
	}
	for _, item := range r.items(at) {
		parent, err := r.findNode(r.text(item, "each of parents"))
		r.fail(item, err)
		if err == nil {
			n.Parents = append(n.Parents, elicit.Parent{Node: parent})
		}
	}
	if needsEffects && len(n.Parents) > 0 {
		r.failf(at, "without a table, each parent needs an effect, as in parents: {%s: raises}", r.model.Nodes[n.Parents[0].Node].Name)
	}
}

func (r *yamlReader) readEffect(link *elicit.Parent, e entry) {
	effect := e.value
	if e.value.Kind == yaml.MappingNode {
		fields := r.fields(e.value, "a parent", "effect", "weight", "points")
		effect, link.Weight = fields["effect"], r.optional(fields["weight"], "weight")
		if fields["points"] != nil {
			link.Points = r.numbers(fields["points"], "points")
			if len(fields) > 1 {
				r.failf(e.key, "the parent %s has points, so it takes no effect or weight", e.key.Value)
			}
			return
		}
	}
	if isNull(effect) {
		r.failf(e.key, "the parent %s needs an effect, raises or lowers, or points", e.key.Value)
		return
	}
	link.Lowers = r.choice(effect, "effect", "raises", "lowers") == 1
}

// findState matches a state's name; many rows may name the states of one node.
func (r *yamlReader) findState(node int, name string) (int, error) {
	if r.states[node] == nil {
		r.states[node] = names.NewIndex(r.model.Nodes[node].States)
	}
	state, err := r.states[node].Match("state", name)
	if err != nil && node != r.node {
		err = fmt.Errorf("for %s: %w", r.model.Nodes[node].Name, err)
	}
	return state, err
}

// findParent returns the place of a parent among those of the current node.
func (r *yamlReader) findParent(name string) (int, error) {
	parents, node := r.model.Nodes[r.node].Parents, r.nodes.Find(name)
	if place := slices.IndexFunc(parents, func(p elicit.Parent) bool { return p.Node == node }); place >= 0 {
		return place, nil
	}
	known := make([]string, len(parents))
	for i, p := range parents {
		known[i] = r.model.Nodes[p.Node].Name
	}
	return names.Match("parent", name, known)
}

// anyState stands in a when for a parent that it does not mention.
const anyState = -1

// readWhen reads a list with a state of each parent, or a mapping of some parents to states.
func (r *yamlReader) readWhen(at *yaml.Node) []int {
	parents := r.model.Nodes[r.node].Parents
	when := slices.Repeat([]int{anyState}, len(parents))
	set := func(place int, value *yaml.Node) {
		var err error
		when[place], err = r.findState(parents[place].Node, r.text(value, "a state in when"))
		r.fail(value, err)
	}
	if at == nil {
		return when
	} else if at.Kind == yaml.MappingNode {
		r.named(at, "when", r.findParent, func(place int, e entry) { set(place, e.value) })
	} else if items := r.items(at); len(items) != len(parents) {
		r.failf(at, "when has %s, but the node has %s", number.Count(len(items), "state"), number.Count(len(parents), "parent"))
	} else {
		for place, item := range items {
			set(place, item)
		}
	}
	return when
}

// readWholeWhen is readWhen for a row or a case, which must mention every parent.
func (r *yamlReader) readWholeWhen(at, in *yaml.Node) (when []int) {
	if r.clean(func() { when = r.readWhen(at) }) && slices.Contains(when, anyState) {
		parent := r.model.Nodes[r.node].Parents[slices.Index(when, anyState)].Node
		r.failf(in, "when must give a state of every parent, and has none for %s", r.model.Nodes[parent].Name)
	}
	return when
}

func (r *yamlReader) readScenario(e entry) {
	scenario := elicit.Scenario{Name: e.key.Value}
	r.named(e.value, "a scenario", r.findNode, func(node int, e entry) {
		r.node = node
		if r.sound[node] {
			finding, err := r.model.Find(node, r.text(e.value, "a state"), number.Typed)
			r.fail(e.value, err)
			scenario.Findings = append(scenario.Findings, finding)
		}
		r.node = -1
	})
	r.model.Scenarios = append(r.model.Scenarios, scenario)
}
