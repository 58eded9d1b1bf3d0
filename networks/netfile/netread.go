package netfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/credence/credence/elicit"
)

// readNET reads Hugin's NET language: a net followed by its nodes and potentials, or one class that holds them.
func readNET(file *File, text []byte) error {
	r := newImporter(file)
	top, err := parseBlocks(r.Model, value{text: text, percentComments: true})
	if err != nil {
		return err
	}
	blocks, classes := top.blocks, 0
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		head := b.head.words()
		name, kind := "", strings.ToLower(b.head.String())
		if len(head) > 1 {
			name = head[len(head)-1]
		}
		switch kind {
		case "net", "class":
			classes++
			if classes > 1 {
				r.fail("", b.line, errSecondNetwork)
			}
			r.Name, r.Description = cmp.Or(b.get("name").String(), name), b.get("HR_Desc").String()
			blocks = append(blocks, b.blocks...)
		case "potential":
			r.huginPotential(b, head[1:])
		case "node", "discrete":
			if len(head) > 2 && head[1] != "node" {
				r.refuse(name, b.line, "a "+head[1]+" node")
			} else {
				r.huginNode(b, name)
			}
		case "decision", "utility", "continuous":
			r.refuse(name, b.line, "a "+kind+" node")
		case "function":
			r.refuse(name, b.line, "an equation node")
		case "temporal":
			r.refuse(name, b.line, "a dynamic node")
		case "instance":
			r.refuse(strings.Trim(append(head, "")[1], ":"), b.line, "an instance of another network")
		default:
			r.fail("", b.line, fmt.Errorf("found %s where net, node or potential should be", excerpt(kind)))
		}
	}
	turnOver(r.Model)
	return r.finish()
}

func (r *importer) huginNode(b *block, name string) {
	n := elicit.Node{
		Name: name, Label: b.get("label").String(), Description: b.get("HR_Desc").String(),
		States: b.get("states").words(), Position: positionIn(b.get("position").text), Line: b.line,
	}
	var edges []float64
	values, err := b.get("state_values").numbers(0)
	switch subtype := b.get("subtype"); {
	case err != nil:
	case subtype.is("interval") && len(values) > 0:
		edges = values
	case subtype.is("number") && len(values) > 0:
		err = r.setStateValues(&n, values)
	case subtype.is("boolean") && len(n.States) == 2 && n.States[0] == "":
		n.States = []string{"false", "true"}
	default:
		numberStates(n.States)
	}
	if err != nil {
		r.fail(name, b.line, err)
	}
	if slices.ContainsFunc(b.fields, func(f field) bool { return bytes.HasPrefix(f.name, []byte("HR_State_")) && f.String() != "" }) {
		r.lost.add(lostStateNotes, name)
	}
	r.add(n, edges)
}

// huginPotential reads the block whose head lists a node, a bar and its parents.
func (r *importer) huginPotential(b *block, head []string) {
	child, parents, _ := strings.Cut(strings.Join(head, " "), "|")
	def := definition{node: strings.TrimSpace(child), parents: strings.Fields(parents), line: b.line}
	table, computed := b.get("data"), len(b.get("model_data").words()) > 0
	// Hugin starts a table as all ones, and leaves it so until its expressions are evaluated.
	if computed && allOnes(table) {
		r.fail(def.node, b.line, errors.New("it is an equation node without a stored table; compile the network in Hugin and save it again"))
	} else if computed {
		r.lost.add(lostEquations, def.node)
	}
	if b.has("experience") || b.has("fading") {
		r.lost.add(lostExperience, def.node)
	}
	def.fill = r.table(table, layout{counts: true})
	r.define(def)
}

func allOnes(list value) bool {
	numbers, err := list.numbers(0)
	return err == nil && !slices.ContainsFunc(numbers, func(x float64) bool { return x != 1 })
}
