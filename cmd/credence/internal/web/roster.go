package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/networks/netfile"
)

// Invite adds an expert to the file, unless they are in it. It returns the name
// as the file spells it, so that two links never lead to one expert by accident.
func (s *Server) Invite(ctx context.Context, name string) (string, error) {
	now, _ := s.source.current()
	iv, err := now.model.Interview(name, elicit.InterviewOptions{})
	if err != nil {
		return "", err
	} else if !iv.IsNew() {
		return iv.Expert.Name, nil
	}
	defer s.source.forget()
	_, err = netfile.Update(ctx, s.source.path, func(m *elicit.Model) (*elicit.Model, error) {
		if iv, err = m.Interview(name, elicit.InterviewOptions{}); err == nil && iv.IsNew() {
			m.Experts = append(m.Experts, *iv.Expert)
		}
		return m, err
	})
	if err != nil {
		return "", err
	}
	return iv.Expert.Name, nil
}

func (s *Server) invite(r *http.Request) (any, error) {
	var request struct{ Expert string }
	if err := readJSON(r, &request); err != nil {
		return nil, err
	}
	name, err := s.Invite(r.Context(), request.Expert)
	return map[string]string{"expert": name}, err
}

// remove takes an expert out of the file, with their answers.
func (s *Server) remove(r *http.Request) (any, error) {
	var request struct{ Expert string }
	if err := readJSON(r, &request); err != nil {
		return nil, err
	}
	// First, so that the watch does not take the removal for an accident.
	s.sittings.end(request.Expert)
	defer s.source.forget()
	_, err := netfile.Update(r.Context(), s.source.path, func(m *elicit.Model) (*elicit.Model, error) {
		m.Experts = slices.DeleteFunc(m.Experts, func(e elicit.Expert) bool { return e.Name == request.Expert })
		return m, nil
	})
	return struct{}{}, err
}

// expertsOf lists a model's experts, and then those who have answered but are no longer in it.
func (s *Server) expertsOf(m *elicit.Model) (all []string) {
	for _, e := range m.Experts {
		all = append(all, e.Name)
	}
	for _, name := range s.sittings.experts() {
		if _, err := m.FindExpert(name); err != nil {
			all = append(all, name)
		}
	}
	return all
}

// admits reports whether a visitor still takes part, so that a link ends with its expert's removal.
func (s *Server) admits(who visitor) bool {
	now, _ := s.source.current()
	return who.facilitates() || slices.Contains(s.expertsOf(now.model), string(who))
}

// Link is where someone starts, as a path on the server.
type Link struct {
	// Expert is empty in the facilitator's link.
	Expert, Path string
}

// Links returns the facilitator's link, and then each expert's.
func (s *Server) Links() []Link {
	now, _ := s.source.current()
	links := []Link{{"", s.link("")}}
	for _, name := range s.expertsOf(now.model) {
		links = append(links, Link{name, s.link(visitor(name))})
	}
	return links
}
