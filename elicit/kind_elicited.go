package elicit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/credence/credence/elicit/internal/shape"
	"github.com/credence/credence/internal/names"
	"github.com/credence/credence/internal/number"
)

// Elicited is the kind of a node whose distribution comes from the experts'
// answers: one for a root, and the five cases for a child.
type Elicited struct {
	// Ask is empty for the usual question: an event's chance, and any other node's value.
	Ask Ask
	// Combine is empty for Sum.
	Combine Combine
}

// Ask says what experts are asked about a node.
type Ask string

// The questions that a node can choose between.
const (
	AskValue   Ask = "value"
	AskChances Ask = "chances"
)

func (Elicited) Name() string { return "elicited" }
func (Elicited) Traits() Traits {
	return Traits{Asked: true, Ordered: true, Folds: true, Origin: "interpolated"}
}

func (e Elicited) check(m *Model, node int) error {
	switch n := &m.Nodes[node]; {
	case n.Learned != nil:
		return errors.New("what was learned about an elicited node belongs under each expert")
	case e.Ask != "" && e.Ask != AskValue && e.Ask != AskChances:
		return names.Unknown("question", string(e.Ask), []string{string(AskValue), string(AskChances)})
	case e.Ask == AskChances && n.Scale.IsOpen():
		return errors.New("an amount is asked for by its value, not by chances")
	case e.Combine != "" && len(n.Parents) == 0:
		return errors.New("it has no parents to combine")
	case m.GroupCount(node) > maxGroups:
		return fmt.Errorf("the parents that are marked each have more than the limit of %d combinations", maxGroups)
	}
	return e.Combine.check()
}

func (e Elicited) assumesWeights(m *Model, node int, author *Expert) bool {
	answers := author.AnswersFor(node)
	adds := cmp.Or(answers.Combine, e.Combine, Sum) == Sum && len(m.Nodes[node].weightedParents()) > 1
	return adds && len(answers.Weights) == 0 && float64(answers.Count()) < m.Rows(node)
}

func (Elicited) build(c *Conditional, author *Expert, how layout) error {
	j := c.model.Judgment(c.node, author)
	if !how.whole {
		if err := c.chainSums(j, how); err != nil {
			return err
		}
	}
	if !c.Chained() {
		c.sums = j.rowSums()
	}
	c.setJudgment(j)
	return nil
}

// chainSums gives a wide node its chain of partial sums, unless only its table fits.
func (c *Conditional) chainSums(j *Judgment, how layout) error {
	for _, other := range how.others {
		if other.Chained() && j.sameRows(other.Judgment) {
			c.hidden, c.parents = other.hidden, other.parents
			c.order, c.sums = other.order, other.sums
			return nil
		}
	}
	links, sums, fits := j.chain(how.common)
	if fits && len(sums)*c.model.Nodes[c.node].Size() <= MaxTableCells {
		c.addChain(links, c.parents)
		c.sums = sums
	} else if c.model.cells(c.node) > MaxTableCells {
		return j.tooFine(how.common)
	}
	return nil
}

// setJudgment fills the table with the judgment's row for each sum.
func (c *Conditional) setJudgment(j *Judgment) {
	edges := c.model.Nodes[c.node].InnerEdges()
	size := len(edges) - 1
	c.Judgment = j
	c.shapes = make([]shape.Shape, len(c.sums))
	c.Table = make([]float64, len(c.sums)*size)
	first := map[partialSum]int{}
	for row, sum := range c.sums {
		if earlier, seen := first[sum]; seen {
			c.shapes[row] = c.shapes[earlier]
			copy(c.Table[row*size:], c.Table[earlier*size:][:size])
		} else {
			first[sum] = row
			c.setRow(row, edges)
		}
	}
}

// setRow fills a row from the judgment. edges are the node's.
func (c *Conditional) setRow(row int, edges []float64) {
	belief, size := c.Judgment.beliefAt(c.sums[row], c.Level(row)), len(edges)-1
	c.shapes[row] = belief.shape()
	belief.fillBars(c.Table[row*size:][:size], edges)
}

// Level returns where a row of an elicited child's table stands.
func (c *Conditional) Level(row int) Level {
	level := Level{int(c.sums[row].group), float64(c.sums[row].sum)}
	if c.hasNumbers {
		level.Points = combined(c.Judgment.combine, level.Points, c.numbers)
	}
	return level
}

// Interpolated reports whether a row of an elicited child's table comes from the five cases.
func (c *Conditional) Interpolated(row int) bool { return c.sums[row].match == 0 }

func (Elicited) prompts(iv *Interview, node int) (all []*Prompt, err error) {
	if len(iv.Model.Nodes[node].Parents) == 0 {
		return []*Prompt{iv.Model.topicFor(node, Slot{Case: Root}).prompt(iv)}, nil
	}
	j := iv.judgment(node)
	open := j.openCases()
	if weights := (WeightsTopic{node}).prompt(iv); j.takesWeights(iv.Options) && (weights.Answered || len(open) > 0 || iv.Options.Review) {
		all = append(all, weights)
	}
	asked := map[string]bool{}
	for _, slot := range j.CaseSlots() {
		if j.Answers.At(slot) != nil || len(open) > 0 {
			all = append(all, iv.Model.topicFor(node, slot).prompt(iv))
			asked[fmt.Sprint(slot.When)] = j.Answers.rowAt(slot.When) < 0
		}
	}
	rows, err := j.askedRows(iv.Options)
	for _, when := range rows {
		if key := fmt.Sprint(when); !asked[key] {
			asked[key] = true
			all = append(all, iv.Model.topicFor(node, Slot{Case: Row, When: when}).prompt(iv))
		}
	}
	return all, err
}

// askedRows lists the rows that the options ask for, and those that the expert gave.
func (j *Judgment) askedRows(options InterviewOptions) ([][]int, error) {
	rows := j.farRows(options.Verify)
	if count := j.model.Rows(j.node); options.EveryRow && count > MaxAskedRows {
		return nil, fmt.Errorf("its parents have %s combinations, and an interview asks for at most %d; verify some of them instead", number.Vast(count), MaxAskedRows)
	} else if options.EveryRow {
		rows = j.model.allRows(j.node)
	}
	for _, given := range j.Answers.Rows {
		rows = append(rows, given.When)
	}
	return rows, nil
}

// takesWeights reports whether the expert has weights for the node, or is to be asked for them.
func (j *Judgment) takesWeights(options InterviewOptions) bool {
	asked := options.Live || len(j.points) > maxUnweighted
	return j.combine == Sum && (len(j.Answers.Weights) > 0 || asked && j.model.weightsAssumed(j.node, j.expert))
}
