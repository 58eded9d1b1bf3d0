package netfile

import (
	"strings"
	"testing"
	"time"

	"github.com/credence/credence/elicit"
)

const spliceNodes = `version: 1
nodes:
  A: {states: [low, high]}
  B: {states: [low, high]}
  C: {states: [low, high], parents: {A: raises, B: lowers}}
`

var spliceDay = time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)

// answering returns the change that answers the prompt whose ID holds the given text.
func answering(expert, id, line string) func(*elicit.Model) (*elicit.Model, error) {
	return func(m *elicit.Model) (*elicit.Model, error) {
		iv, err := m.Interview(expert, elicit.InterviewOptions{EveryRow: true})
		if err != nil {
			return nil, err
		}
		for _, p := range iv.Prompts {
			if strings.Contains(p.ID, id) {
				return iv.Answer(p.ID, iv.ParseLine(p, line), spliceDay)
			}
		}
		return nil, elicit.ErrPromptGone
	}
}

func spliced(t testing.TB, text string, change func(*elicit.Model) (*elicit.Model, error)) string {
	t.Helper()
	file, err := Parse("net.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	changed, err := change(file.Model.Clone())
	if err != nil {
		t.Fatal(err)
	}
	data, err := Splice("net.yaml", []byte(text), changed)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return string(data)
}

func TestSpliceChangesOnlyTheAnswer(t *testing.T) {
	const answer = "{value: 70, date: 2030-01-02}"
	const lowest = "lowest: {value: 70, when: {A: low, B: high}, date: 2030-01-02}"
	for _, c := range []struct{ name, id, before, after string }{
		{"no experts", "field", "", "experts:\n  ann:\n    years_in_field: 70\n"},
		{"empty experts", "field", "experts:  # none yet\n\n# end\n", "experts:  # none yet\n  ann:\n    years_in_field: 70\n\n# end\n"},
		{"empty braces", "field", "experts: {}", "experts:\n  ann:\n    years_in_field: 70"},
		{"after another expert's comment", "field",
			"experts:\n  bob:\n    sigma: 5\n    # weight: 2\n\n# end\n",
			"experts:\n  bob:\n    sigma: 5\n    # weight: 2\n  ann:\n    years_in_field: 70\n\n# end\n"},
		{"comment beside an answer", "node=A",
			"experts:\n  Ann:\n    sigma: 5\n    Estimates:\n      a:   10   # a guess\n\n      B: 1\n",
			"experts:\n  Ann:\n    sigma: 5\n    Estimates:\n      a:   " + answer + "   # a guess\n\n      B: 1\n"},
		{"answer in block style", "node=A",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      A:\n        value: 10 # one\n        p10: 5 # two\n        p90: 15\n        why: |\n          # text\n      B: 1\n",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      A:\n        value: 70 # one\n        # two\n        why: \"# text\"\n        date: 2030-01-02\n      B: 1\n"},
		{"flow style", "lowest",
			"experts: {ann: {sigma: 5, estimates: {A: 1}}} # all\n",
			"experts: {ann: {sigma: 5, estimates: {A: 1, C: {" + lowest + "}}}} # all\n"},
		{"flow style over lines", "node=B",
			"experts:\n  ann: {sigma: 5, estimates: {\n    A: 1 # one\n  }}\n",
			"experts:\n  ann: {sigma: 5, estimates: {\n    A: 1, # one\n    B: " + answer + "\n  }}\n"},
		{"key without a value", "node=A",
			"experts:\n  ann: {sigma: 5, estimates: {A, B: }}\n",
			"experts:\n  ann: {sigma: 5, estimates: {A: " + answer + ", B: }}\n"},
		{"through an alias", "node=A",
			"experts:\n  bob: &b\n    sigma: 5\n    estimates: {A: 1}\n  ann: *b # same\n",
			"experts:\n  bob: &b\n    sigma: 5\n    estimates: {A: 1}\n  ann: # same\n    sigma: 5\n    estimates: {A: " + answer + "}\n"},
		{"within an anchor", "node=A",
			"experts:\n  ann:\n    sigma: 5\n    estimates: &e {A: 1}\n  bob: {sigma: 1, estimates: *e}\n",
			"experts:\n  ann:\n    sigma: 5\n    estimates: &e {A: " + answer + "}\n  bob: {sigma: 1, estimates: {A: 1}}\n"},
		{"over a merge", "node=B",
			"experts:\n  bob: &b {sigma: 5, estimates: {A: 1}}\n  ann:\n    <<: *b\n",
			"experts:\n  bob: &b {sigma: 5, estimates: {A: 1}}\n  ann:\n    <<: *b\n    estimates: {A: 1, B: " + answer + "}\n"},
		{"stale weights and rows", "lowest",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      C:\n        weights: {Gone: 3, A: 2}\n        lowest: {value: 1, when: {Gone: low}} # old\n",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      C:\n        weights: {A: 2}\n        " + lowest + " # old\n"},
		{"row after a stale one", "ask=row",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      C:\n        rows:\n        - when: [gone]\n          value: 1\n          date: 2020-01-01\n",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      C:\n        rows:\n        - when: [gone]\n          value: 1\n          date: 2020-01-01\n        - {value: 70, when: {A: high, B: high}, date: 2030-01-02}\n"},
		{"once a root", "lowest",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      C: {value: 3, date: 2020-01-01}\n",
			"experts:\n  ann:\n    sigma: 5\n    estimates:\n      C:\n        " + lowest + "\n"},
		{"block text at the very end", "field", "description: |\n  text", "experts:\n  ann:\n    years_in_field: 70\ndescription: |\n  text"},
		{"end of the document", "field", "...\n", "experts:\n  ann:\n    years_in_field: 70\n...\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, newline := range []string{"\n", "\r\n", "\r"} {
				ends := strings.NewReplacer("\n", newline).Replace
				if got, want := spliced(t, ends(spliceNodes+c.before), answering("ann", c.id, "70")), ends(spliceNodes+c.after); got != want {
					t.Fatalf("got:\n%q\nwant:\n%q", got[len(spliceNodes):], want[len(spliceNodes):])
				}
			}
		})
	}
}
