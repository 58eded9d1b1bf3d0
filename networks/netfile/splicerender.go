package netfile

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// renderer writes new values in the manner of the file that they go into. It
// writes what an alias stands for, so that new text depends on no anchor.
type renderer struct {
	charset charset
	// step is the indentation of one level.
	step int
}

// plainText is the same for values that are written alike.
func plainText(n *yaml.Node) string { return renderer{}.inline(n) }

// inline writes a value on one line.
func (r renderer) inline(n *yaml.Node) string {
	switch n = resolve(n); {
	case n.Kind == yaml.SequenceNode:
		return flowList(n.Content, r.inline)
	case n.Kind == yaml.MappingNode:
		var entries flowMap
		for pair := range slices.Chunk(n.Content, 2) {
			entries = append(entries, r.inlineEntry(pair[0], pair[1]))
		}
		return entries.String()
	case n.Tag == "!!null" || n.Tag == "!!merge":
		return n.Value
	case !r.charset.holds(n.Value):
		return strconv.QuoteToASCII(n.Value)
	}
	return scalar(n.Value)
}

// inlineEntry writes an entry of a mapping, or an item of a list if key is nil.
func (r renderer) inlineEntry(key, value *yaml.Node) string {
	if key == nil {
		return r.inline(value)
	}
	return r.inline(key) + ": " + r.inline(value)
}

// block writes a value that follows a colon or a dash at the given indentation:
// the rest of that line, and the lines below.
func (r renderer) block(n *yaml.Node, indent int) (rest string, lines []string) {
	if n = resolve(n); len(n.Content) == 0 || n.Style&yaml.FlowStyle != 0 {
		return strings.TrimRight(" "+r.inline(n), " "), nil
	}
	for _, e := range membersOf(n) {
		lines = append(lines, r.blockEntry(e, indent+r.step)...)
	}
	return "", lines
}

func (r renderer) blockEntry(e entry, indent int) []string {
	head := "-"
	if e.key != nil {
		head = r.inline(e.key) + ":"
	}
	rest, lines := r.block(e.value, indent)
	return slices.Insert(lines, 0, strings.Repeat(" ", indent)+head+rest)
}

// membersOf lists a mapping's own entries, or a list's items as entries without a key.
func membersOf(n *yaml.Node) (members []entry) {
	if n.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(n.Content, 2) {
			members = append(members, entry{pair[0], pair[1]})
		}
		return members
	}
	for _, item := range n.Content {
		members = append(members, entry{value: item})
	}
	return members
}
