package learner_test

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
)

var addModels = flag.Bool("add-models", false, "store a model of each kind that has none in "+storedPath)

const (
	storedPath    = "testdata/models-v1.json"
	storedColumns = 5
)

type storedModel struct {
	Model       json.RawMessage `json:"model"`
	Predictions []float64       `json:"predictions"`
}

func smallModel(t testing.TB, kind *learner.Kind) learner.Model {
	return learnertest.Fit(t, kind, learnertest.For(kind, 20, storedColumns, 1), quick(kind))
}

// TestStoredModelsStillOpen guards the encoding: models written by the first
// release must load, and predict what they did then.
func TestStoredModelsStillOpen(t *testing.T) {
	stored := map[string]storedModel{}
	readJSON(t, storedPath, &stored)
	x := learnertest.Friedman(4, storedColumns, 2).X
	for _, kind := range allKinds() {
		if _, ok := stored[label(kind)]; !ok && *addModels {
			model := smallModel(t, kind)
			stored[label(kind)] = storedModel{encode(t, model), model.Predict(x)}
			text, _ := json.Marshal(stored)
			if err := os.WriteFile(storedPath, append(text, '\n'), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		model, err := kind.Decode(stored[label(kind)].Model, storedColumns)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := model.Predict(x), stored[label(kind)].Predictions; !floats.EqualApprox(got, want, 1e-10) {
			t.Errorf("%s predicts %v, and once predicted %v", label(kind), got, want)
		}
	}
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// checkLoadsSafely accepts a refusal, or a model that predicts legal numbers.
func checkLoadsSafely(t *testing.T, kind *learner.Kind, encoded []byte, inputs int) {
	t.Helper()
	if model, err := kind.Decode(encoded, inputs); err == nil {
		checkPredictions(t, kind, model, farRows(inputs))
	}
}

func checkDamage(t *testing.T, kind *learner.Kind) {
	for _, text := range []string{"", "null", "{}", "[]", "7", `{"scorer":{}}`, `{"trees":[null]}`} {
		if _, err := kind.Decode([]byte(text), storedColumns); err == nil {
			t.Errorf("%q loaded", text)
		}
	}
	encoded, random := encode(t, smallModel(t, kind)), learnertest.Random(1)
	for _, at := range regexp.MustCompile(`-?\b\d[\d.e-]*|"[^"]*"|\[[^\[\]]*\]`).FindAllIndex(encoded, -1) {
		for _, other := range []string{"0", "-1", "1e100", "-1e308", "99999999999", "null", `""`, "[]", "[1e100,-1e100,1e100,-1e100,1e100]"} {
			checkLoadsSafely(t, kind, slices.Concat(encoded[:at[0]], []byte(other), encoded[at[1]:]), storedColumns)
		}
	}
	for range 300 {
		damaged := slices.Clone(encoded)
		damaged[random.IntN(len(damaged))] = "AQgw/+f9"[random.IntN(8)]
		checkLoadsSafely(t, kind, damaged, storedColumns)
	}
}

func FuzzDecode(f *testing.F) {
	kinds := allKinds()
	for i, kind := range kinds {
		f.Add(uint8(i), uint8(storedColumns), encode(f, smallModel(f, kind)))
	}
	f.Fuzz(func(t *testing.T, kind, inputs uint8, encoded []byte) {
		checkLoadsSafely(t, kinds[int(kind)%len(kinds)], encoded, int(inputs))
	})
}
