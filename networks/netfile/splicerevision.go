package netfile

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/names"
)

// revision turns the differences between two models into a new YAML tree, which
// shares with the old one all that stays. Each method takes an old value, nil if
// there is none, and returns the new one, nil to remove it.
type revision struct {
	before, after *elicit.Model
	nodes         *names.Index
	err           error
}

// value parses what the YAML writer wrote.
func (r *revision) value(lines ...string) *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &document); err != nil || len(document.Content) == 0 {
		r.err = errors.Join(r.err, err)
		return nil
	}
	return document.Content[0]
}

func (r *revision) file(top *yaml.Node) *yaml.Node {
	file := draftOf(top)
	nodes, experts := draftOf(file.get("nodes")), draftOf(file.get("experts"))
	for v, n := range r.after.Nodes {
		if !reflect.DeepEqual(r.before.Nodes[v].Learned, n.Learned) {
			node := draftOf(nodes.get(n.Name))
			node.set("learned", r.learned(v, n.Learned))
			nodes.set(n.Name, node.result())
		}
	}
	former := map[string]*elicit.Expert{}
	for i := range r.before.Experts {
		former[r.before.Experts[i].Name] = &r.before.Experts[i]
	}
	for i := range r.after.Experts {
		expert := &r.after.Experts[i]
		if before := former[expert.Name]; before != nil {
			experts.set(expert.Name, r.expert(experts.get(expert.Name), before, expert))
		} else {
			experts.add(expert.Name, r.expert(nil, &elicit.Expert{Weight: 1}, expert))
		}
		delete(former, expert.Name)
	}
	for name := range former {
		experts.set(name, nil)
	}
	file.set("nodes", nodes.result())
	file.set("experts", experts.result())
	return file.result()
}

func (r *revision) learned(node int, learned *elicit.Learned) *yaml.Node {
	if learned == nil {
		return nil
	}
	return r.value(learnedLines(r.after, node, learned)...)
}

// fields changes the entries of a mapping in which two of the writer's mappings differ.
func (r *revision) fields(mapping *draft, before, after flowMap) {
	was, is := draftOf(r.value(before...)), draftOf(r.value(after...))
	for _, e := range is.entries {
		if old := was.get(e.key.Value); old == nil || plainText(old) != plainText(e.value) {
			mapping.set(e.key.Value, e.value)
		}
	}
	for _, e := range was.entries {
		if is.get(e.key.Value) == nil {
			mapping.set(e.key.Value, nil)
		}
	}
}

func (r *revision) expert(old *yaml.Node, before, after *elicit.Expert) *yaml.Node {
	expert := draftOf(old)
	if was, is := expertEntries(before), expertEntries(after); !slices.Equal(was, is) {
		r.fields(expert, was, is)
	}
	if before.Weight != after.Weight && after.Weight == 1 {
		expert.set("weight", r.value("1")) // the default, but a comment may stand beside it
	}
	estimates, learned := draftOf(expert.get("estimates")), draftOf(expert.get("learned"))
	estimates.known, learned.known = r.nodeIndex(), r.nodeIndex()
	for _, v := range changedKeys(before.Answers, after.Answers) {
		name := r.after.Nodes[v].Name
		estimates.set(name, r.answers(estimates.get(name), v, before.Answers[v], after.Answers[v]))
	}
	for _, v := range changedKeys(before.Learned, after.Learned) {
		learned.set(r.after.Nodes[v].Name, r.learned(v, after.Learned[v]))
	}
	expert.set("estimates", unfolded(estimates))
	expert.set("learned", unfolded(learned))
	return cmp.Or(expert.result(), &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle})
}

// unfolded returns a draft's result: in block style if it has outgrown its line, and nil if it was emptied.
func unfolded(d *draft) *yaml.Node {
	const longLine = 100
	result := d.result()
	switch {
	case result == d.original:
	case len(result.Content) == 0:
		return nil
	case result.Style != 0 && len(plainText(result)) > longLine:
		result.Style = 0
	}
	return result
}

func (r *revision) nodeIndex() *names.Index {
	if r.nodes == nil {
		r.nodes = names.NewIndex(r.after.NodeNames())
	}
	return r.nodes
}

// changedKeys lists, in order, the keys under which two maps differ.
func changedKeys[T any](before, after map[int]*T) []int {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key int) bool { return reflect.DeepEqual(before[key], after[key]) })
}

func (r *revision) answers(old *yaml.Node, node int, before, after *elicit.Answers) *yaml.Node {
	before = cmp.Or(before, &elicit.Answers{})
	switch {
	case after == nil:
		return nil
	case len(r.after.Nodes[node].Parents) == 0:
		return r.estimate(old, node, before.Root, after.Root)
	case draftOf(old).get("value") != nil:
		old = nil // the answer from when it was a root
	}
	child := draftOf(old)
	if !maps.Equal(before.Weights, after.Weights) || before.Stale > 0 {
		// Writing them anew drops those of former parents, which only stale answers excuse.
		var weights *yaml.Node
		if len(after.Weights) > 0 {
			weights = r.value(weightsText(r.after, node, after.Weights))
		}
		child.set("weights", weights)
	}
	for _, c := range elicit.RisingCases {
		child.set(c.String(), r.estimate(child.get(c.String()), node, before.Cases[c], after.Cases[c]))
	}
	if !reflect.DeepEqual(before.Rows, after.Rows) {
		child.set("rows", r.rows(child.get("rows"), node, before.Rows, after.Rows))
	}
	return unfolded(child)
}

func (r *revision) estimate(old *yaml.Node, node int, before, after *elicit.Estimate) *yaml.Node {
	switch {
	case before == after:
		return old
	case after == nil:
		return nil
	case before != nil && estimateText(r.before, node, before) == estimateText(r.after, node, after):
		return old
	case before == nil || resolve(old).Kind != yaml.MappingNode:
		return r.value(estimateText(r.after, node, after))
	}
	estimate := draftOf(old)
	r.fields(estimate, estimateEntries(r.before, node, before), estimateEntries(r.after, node, after))
	return estimate.result()
}

// rows keeps the stored rows that no longer fit the parents, which neither model has.
func (r *revision) rows(old *yaml.Node, node int, before, after []elicit.Estimate) *yaml.Node {
	reader := &yamlReader{walker: walker{model: r.before, node: node}, nodes: r.nodeIndex(), states: make([]*names.Index, len(r.before.Nodes))}
	stored := reader.items(old)
	if list := resolve(old); list != nil && list.Kind == yaml.SequenceNode {
		stored = list.Content // with its aliases
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range stored {
		if reader.readEstimate(resolve(item), &elicit.Answers{}, true) == nil {
			list.Content = append(list.Content, item)
			continue
		}
		if len(after) > 0 {
			list.Content = append(list.Content, r.estimate(item, node, &before[0], &after[0]))
			after = after[1:]
		}
		before = before[1:]
	}
	for i := range after {
		list.Content = append(list.Content, r.estimate(nil, node, nil, &after[i]))
	}
	if len(list.Content) == 0 {
		return nil
	}
	return list
}
