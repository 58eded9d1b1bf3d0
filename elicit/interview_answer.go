package elicit

import (
	"fmt"
	"slices"
	"time"
)

// Answer returns a copy of the model that holds a reply to the prompt with an
// ID, dated now. The error of a reply that cannot be read is worded for the expert.
func (iv *Interview) Answer(id string, reply Reply, now time.Time) (*Model, error) {
	p, err := iv.Prompt(id)
	if err != nil {
		return nil, err
	}
	m, _, err := iv.answer(p, reply, now.Format(time.DateOnly))
	return m, err
}

// answer also returns the expert as they stand in the new model.
func (iv *Interview) answer(p *Prompt, reply Reply, date string) (*Model, *Expert, error) {
	if len(reply.String()) > MaxReplyBytes {
		return nil, nil, fmt.Errorf("the answer is longer than the limit of %d KB", MaxReplyBytes>>10)
	}
	m, expert := iv.draft()
	switch {
	case p.TakesEstimate():
		estimate, err := iv.readEstimate(p, reply)
		if err != nil {
			return nil, nil, err
		}
		estimate.Date = date
		expert.revise(p.Node).put(p, estimate)
	case p.Kind == AskWeights:
		weights, err := readWeights(p, reply.Value)
		if err != nil {
			return nil, nil, err
		}
		m.reweigh(p.Node, expert.revise(p.Node), weights)
	default:
		kind, figure, err := readFigure(p, reply.Value)
		if err != nil {
			return nil, nil, err
		}
		expert.setFigure(kind, figure)
	}
	return m, expert, nil
}

// draft returns a copy of the model, and the expert in it.
func (iv *Interview) draft() (*Model, *Expert) {
	m, e := iv.Model.Clone(), iv.expertIndex()
	if e < 0 {
		e = len(m.Experts)
		m.Experts = append(m.Experts, Expert{Name: iv.Expert.Name, Weight: 1, Answers: map[int]*Answers{}})
	}
	return m, &m.Experts[e]
}

// revise gives the expert answers for a node that can be changed without touching another model's.
func (e *Expert) revise(node int) *Answers {
	answers := *e.answersFor(node)
	answers.Rows, e.Answers[node] = slices.Clone(answers.Rows), &answers
	return &answers
}

func (a *Answers) put(p *Prompt, estimate *Estimate) {
	row := slices.IndexFunc(a.Rows, func(row Estimate) bool { return slices.Equal(row.When, p.When) })
	switch {
	case p.Kind == AskRoot:
		a.Root = estimate
	case p.Kind == AskCase:
		a.Cases[p.Case] = estimate
	case row >= 0:
		a.Rows[row] = *estimate
	default:
		a.Rows = append(a.Rows, *estimate)
	}
}

// reweigh sets an expert's weights. A case that was typed as a bare number is
// tied to the scenario that it stood for, if the new weights would move it.
func (m *Model) reweigh(node int, answers *Answers, weights map[int]float64) {
	before, after := m.Scoring(node, answers.Weights).Scenarios, m.Scoring(node, weights).Scenarios
	for c, estimate := range answers.Cases {
		if estimate != nil && estimate.When == nil && !slices.Equal(before[c], after[c]) {
			tied := *estimate
			tied.When, answers.Cases[c] = before[c], &tied
		}
	}
	answers.Weights = weights
}

func (e *Expert) setFigure(kind PromptKind, figure float64) {
	figures := e.figures()
	if kind == AskReliability {
		// The years stay on record, for the day that there is a hit rate.
		e.Spread = Spread{Reliability: &figure}
		e.ProfileSoFar = [...]*float64{figures[0], figures[1], nil}
		return
	}
	figures[slices.Index(ProfileKeys[:], string(kind))] = &figure
	e.ProfileSoFar = figures
	if !slices.Contains(figures[:], nil) {
		e.Spread = Spread{Profile: &Profile{YearsInField: *figures[0], YearsInCompany: *figures[1], HitRate: *figures[2]}}
		clear(e.ProfileSoFar[:])
	}
}
