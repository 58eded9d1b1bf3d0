package elicit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/bn"
)

// DefaultPriorRecords makes each row of an expert's table worth ten records: one
// odd project barely moves it, and thirty outweigh it.
const DefaultPriorRecords = 10

// MaxPriorRecords is a prior that no records can move.
const MaxPriorRecords = 1e12

// LearnOptions are the settings of Learn.
type LearnOptions struct {
	// PriorRecords is how many records each row of a table, or each case of a wide node, is worth.
	PriorRecords float64
	// KeepPriors makes a table that has learned before keep the prior that it had then.
	KeepPriors bool
	// Folds, if at least 2, adds a cross-validation with splits from Random.
	Folds  int
	Random *rand.Rand
	// Progress, if set, hears of each finished fit.
	Progress func(done, total int)
}

// Lesson is a model corrected by records.
type Lesson struct {
	// Model has the corrections in its Learned fields; all else is as given.
	Model   *Model `json:"-"`
	Records int    `json:"records"`
	// Iterations counts the steps of EM, and Converged says that they stopped for lack of gain.
	Iterations int  `json:"iterations"`
	Converged  bool `json:"converged"`
	// Contradictions counts the records that were impossible before, for the heaviest expert.
	Contradictions int `json:"contradictions"`
	// HeldOut is nil without a cross-validation.
	HeldOut *HeldOut `json:"held_out"`
	// Changes has the nodes that the records reached, the most changed first.
	Changes []Change `json:"changes"`
	// Kept are wide ranked and noisy-MAX nodes, which have neither a table nor cases to adjust.
	Kept []string `json:"kept,omitempty"`
}

// HeldOut is the mean natural log-likelihood of a record that was not learned from.
type HeldOut struct {
	Folds  int     `json:"folds"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// Change is how far records moved one table.
type Change struct {
	Node   string `json:"node"`
	Expert string `json:"expert,omitempty"`
	// Records is how many had evidence on the node or below it.
	Records float64 `json:"records"`
	// Distance is the total variation between the rows before and after, averaged over those records.
	Distance float64 `json:"distance"`
}

// Learn corrects the panel's tables from records, by expectation-maximisation
// with the tables as a Dirichlet prior. Missing values need no imputing, and no
// record is dropped. It adds to what the panel has learned before, unless the
// panel is AsGiven; then that is replaced.
func (p *Panel) Learn(ctx context.Context, records []bn.Evidence, options LearnOptions) (*Lesson, error) {
	records = slices.DeleteFunc(slices.Clone(records), func(e bn.Evidence) bool { return len(e.Observed)+len(e.Likelihoods) == 0 })
	switch {
	case len(p.options.Do) > 0:
		return nil, errors.New("a panel with interventions cannot learn")
	case !(options.PriorRecords >= 0 && options.PriorRecords <= MaxPriorRecords):
		return nil, fmt.Errorf("the prior must be worth from 0 to %g records", MaxPriorRecords)
	case len(records) == 0:
		return nil, errors.New("there is nothing to learn from: no record observes any node")
	}
	folds := min(options.Folds, len(records))
	if folds < 2 {
		folds = 0
	}
	progress := func(done int) {
		if options.Progress != nil {
			options.Progress(done, folds+1)
		}
	}
	fit, err := p.fit(ctx, distinct(records), options)
	if err != nil {
		return nil, err
	}
	progress(1)
	lesson := fit.lesson()
	lesson.Records = len(records)
	if folds > 0 {
		lesson.HeldOut, err = p.crossValidate(ctx, records, folds, options, progress)
	}
	return lesson, err
}

// distinct gathers equal records into one with a weight.
func distinct(records []bn.Evidence) (gathered bn.Records) {
	known := map[string]int{}
	var key []byte
	for _, record := range records {
		key = record.AppendKey(key[:0])
		if i, seen := known[string(key)]; seen {
			gathered.Weights[i]++
		} else {
			known[string(key)] = len(gathered.Cases)
			gathered.Cases = append(gathered.Cases, record)
			gathered.Weights = append(gathered.Weights, 1)
		}
	}
	return gathered
}

func (p *Panel) crossValidate(ctx context.Context, records []bn.Evidence, folds int, options LearnOptions, progress func(int)) (*HeldOut, error) {
	held, places := &HeldOut{Folds: folds}, options.Random.Perm(len(records))
	before := make([]*bn.Engine, len(p.Members))
	for i, member := range p.Members {
		before[i] = member.Engine
	}
	for fold := range folds {
		var train, test []bn.Evidence
		for i, record := range records {
			if places[i]%folds == fold {
				test = append(test, record)
			} else {
				train = append(train, record)
			}
		}
		fit, err := p.fit(ctx, distinct(train), options)
		if err != nil {
			return nil, err
		}
		after, err := fit.engines()
		if err != nil {
			return nil, err
		}
		unseen := distinct(test)
		sumBefore, errBefore := p.logLikelihood(ctx, before, unseen)
		sumAfter, errAfter := p.logLikelihood(ctx, after, unseen)
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return nil, err
		}
		held.Before += sumBefore / float64(len(records))
		held.After += sumAfter / float64(len(records))
		progress(fold + 2)
	}
	return held, nil
}

// logLikelihood is that of the pool of one network for each member.
func (p *Panel) logLikelihood(ctx context.Context, engines []*bn.Engine, records bn.Records) (sum float64, err error) {
	terms := make([][]float64, len(records.Cases))
	for i, engine := range engines {
		counts, err := engine.Count(ctx, records, nil)
		if err != nil {
			return 0, err
		}
		for r, logEvidence := range counts.LogEvidence {
			terms[r] = append(terms[r], logEvidence+math.Log(p.Members[i].Share))
		}
	}
	for r, weight := range records.Weights {
		sum += weight * floats.LogSumExp(terms[r])
	}
	return sum, nil
}

// lesson puts a fit's corrections into a copy of the model.
func (f *fit) lesson() *Lesson {
	m := f.panel.Model
	lesson := &Lesson{Model: m.Clone(), Iterations: f.iterations, Converged: f.converged, Contradictions: int(f.contradictions), Changes: []Change{}}
	for _, s := range f.slots {
		change, learned := Change{Node: m.Nodes[s.node].Name, Records: floats.Sum(s.counts)}, s.earlier
		if change.Records > 0 {
			learned = s.stored()
		}
		switch {
		case s.owner == nil:
			lesson.Model.Nodes[s.node].Learned = learned
		case learned == nil:
			delete(lesson.Model.Experts[s.owner.expert].Learned, s.node)
		default:
			lesson.Model.Experts[s.owner.expert].Learned[s.node] = learned
		}
		if change.Records == 0 {
			continue
		}
		if s.owner != nil {
			change.Expert = s.owner.Name
		}
		size := len(m.Nodes[s.node].States)
		for at := 0; at < len(s.counts); at += size {
			change.Distance += floats.Sum(s.counts[at:at+size]) / change.Records * totalVariation(s.before[at:at+size], s.form.table[at:at+size])
		}
		lesson.Changes = append(lesson.Changes, change)
	}
	for v := range m.Nodes {
		if !f.learnable(v) {
			lesson.Kept = append(lesson.Kept, m.Nodes[v].Name)
		}
	}
	slices.SortStableFunc(lesson.Changes, func(a, b Change) int { return cmp.Compare(b.Distance, a.Distance) })
	return lesson
}
