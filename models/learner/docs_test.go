package learner_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/credence/credence/models/learner"
)

// manualRow is a setting's line in the manual.
func manualRow(s learner.Setting) string {
	legal, searched := fmt.Sprintf("%.6g to %.6g", s.Min, s.Max), ""
	if s.Choices != nil {
		legal = strings.Join(s.Choices, ", ")
	}
	if s.Low < s.High {
		searched = s.Format(s.Low) + " to " + s.Format(s.High)
	}
	if s.PerInput {
		searched = "(" + searched + ") / p"
	}
	usual := s.Format(s.Default)
	if s.Auto != "" {
		usual += ": " + s.Auto
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s | %s |", s.Name, s.Summary, usual, legal, searched)
}

func TestManualListsEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range allKinds() {
		if !strings.Contains(string(manual), "`"+kind.Name+"`") {
			t.Errorf("the manual lacks %s", kind.Name)
		}
		for _, s := range kind.Settings {
			if row := manualRow(s); !strings.Contains(string(manual), row) {
				t.Errorf("the manual lacks, for %s: %s", label(kind), row)
			}
		}
	}
}
