package elicit

import (
	"errors"
	"slices"
	"time"
)

// Store applies a change to the latest state of a model, keeps the result, and
// returns it. It may call change more than once.
type Store func(change func(*Model) (*Model, error)) (*Model, error)

// Session is one sitting of an interview: a place in its list of questions, and
// the answers given so far.
type Session struct {
	// Interview is that of the model as it was last stored.
	*Interview
	store Store
	// trail has the IDs of the prompts that were shown and left, and at is the
	// place among them; at its end, the next prompt is a fresh one.
	trail []string
	at    int
	given []givenReply
}

// givenReply is an answer of this sitting, with what it replaced.
type givenReply struct {
	id            string
	reply, before Reply
	at            time.Time
}

// NewSession starts a sitting whose answers go to store.
func NewSession(iv *Interview, store Store) *Session { return &Session{Interview: iv, store: store} }

// Ahead lists the prompts still to come, the current one first. It is empty at the end.
func (s *Session) Ahead() (ahead []*Prompt) {
	place := make(map[string]int, len(s.trail))
	for i, id := range s.trail {
		place[id] = i + 1
	}
	for _, p := range s.Prompts {
		if place[p.ID] > s.at || place[p.ID] == 0 && (!p.Answered || s.Options.Review) {
			ahead = append(ahead, p)
		}
	}
	return ahead
}

// Skip leaves a prompt as it is, open or answered.
func (s *Session) Skip(p *Prompt) error {
	if p.Required() {
		return errors.New("this cannot be skipped, because your estimates get their spread from it")
	}
	s.pass(p.ID)
	return nil
}

func (s *Session) pass(id string) {
	if i := slices.Index(s.trail, id); i >= 0 {
		s.at = i + 1
	} else {
		s.trail = slices.Insert(s.trail, s.at, id)
		s.at++
	}
}

// Back returns to the prompt before the current one.
func (s *Session) Back() error {
	for at := s.at - 1; at >= 0; at-- {
		if slices.ContainsFunc(s.Prompts, func(p *Prompt) bool { return p.ID == s.trail[at] }) {
			s.at = at
			return nil
		}
	}
	return errors.New("there is no earlier question in this sitting")
}

// Submit stores a reply and moves on. If the prompt no longer fits the stored
// model, the error is [ErrPromptGone] and the session has the new questions.
func (s *Session) Submit(p *Prompt, reply Reply, now time.Time) error {
	given, gone := givenReply{id: p.ID, reply: reply, before: p.Current, at: now}, false
	err := s.update(func(iv *Interview) (*Model, error) {
		m, err := iv.Answer(p.ID, reply, now)
		if gone = err == ErrPromptGone; gone {
			return iv.Model, nil
		}
		return m, err
	})
	if err != nil {
		return err
	} else if gone {
		return ErrPromptGone
	}
	if i := slices.IndexFunc(s.given, func(g givenReply) bool { return g.id == p.ID }); i >= 0 {
		s.given[i].reply, s.given[i].at = reply, now
	} else {
		s.given = append(s.given, given)
	}
	s.pass(p.ID)
	return nil
}

// Given counts the questions answered in this sitting.
func (s *Session) Given() int { return len(s.given) }

// update stores a change, after restore.
func (s *Session) update(change func(*Interview) (*Model, error)) error {
	m, err := s.store(func(m *Model) (*Model, error) {
		iv, err := s.restore(m)
		if err != nil {
			return nil, err
		}
		return change(iv)
	})
	if err != nil {
		return err
	}
	iv, err := m.Interview(s.Expert.Name, s.Options)
	if err == nil {
		s.Interview = iv
	}
	return err
}

// restore puts back the answers of this sitting that are as they were before
// it: someone has saved the file from an editor that had opened it earlier.
func (s *Session) restore(m *Model) (*Interview, error) {
	iv, err := m.Interview(s.Expert.Name, s.Options)
	if err != nil {
		return nil, err
	}
	stored, latest := s.currentReplies(), iv.currentReplies()
	for _, g := range s.given {
		if latest[g.id] == stored[g.id] || latest[g.id] != g.before {
			continue
		}
		// An answer that no longer fits the network has no place to go back to.
		if m, err := iv.Answer(g.id, g.reply, g.at); err == nil {
			if iv, err = m.Interview(s.Expert.Name, s.Options); err != nil {
				return nil, err
			}
		}
	}
	return iv, nil
}

func (iv *Interview) currentReplies() map[string]Reply {
	replies := make(map[string]Reply, len(iv.Prompts))
	for _, p := range iv.Prompts {
		replies[p.ID] = p.Current
	}
	return replies
}
