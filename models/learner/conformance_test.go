package learner_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/credence/credence/models/classify"
	"github.com/credence/credence/models/internal/learnertest"
	"github.com/credence/credence/models/learner"
	"github.com/credence/credence/models/regress"
)

func allKinds() []*learner.Kind { return append(regress.Kinds(), classify.Kinds()...) }

// label tells apart the kinds that have one name for both tasks.
func label(kind *learner.Kind) string {
	if kind.Classifies && (kind.Name == "forest" || kind.Name == "extra") {
		return kind.Name + "-class"
	}
	return kind.Name
}

// quick returns settings that keep a kind's fits short and its models small.
func quick(kind *learner.Kind) string {
	var pairs []string
	for _, s := range kind.Settings {
		if value := map[string]string{"trees": "6", "restarts": "2", "epochs": "8", "hidden": "3"}[s.Name]; value != "" {
			pairs = append(pairs, s.Name+"="+value)
		}
	}
	return strings.Join(pairs, " ")
}

func quickSettings(kind *learner.Kind) learner.Settings {
	settings, _ := kind.Parse(strings.Fields(quick(kind)))
	return settings
}

func encode(t testing.TB, model learner.Model) []byte {
	t.Helper()
	encoded, err := json.Marshal(model)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// checkPredictions fails unless the model gives a legal number for every row.
func checkPredictions(t *testing.T, kind *learner.Kind, model learner.Model, x learner.Matrix) []float64 {
	t.Helper()
	predictions := model.Predict(x)
	if len(predictions) != x.Rows {
		t.Fatalf("%d predictions for %d rows", len(predictions), x.Rows)
	}
	for _, p := range predictions {
		if math.IsNaN(p) || math.IsInf(p, 0) || kind.Probabilities && (p < 0 || p > 1) {
			t.Fatalf("predicted %v", p)
		}
	}
	return predictions
}

// farRows returns rows at the corners of what a model must accept.
func farRows(columns int) learner.Matrix {
	x := learner.NewMatrix(5, columns)
	for j, column := range x.Columns {
		copy(column, []float64{0, 1e-300, learner.MaxMagnitude, -learner.MaxMagnitude, learner.MaxMagnitude * float64(j%2*2-1)})
	}
	return x
}

// TestConformance holds every learner to the contract.
func TestConformance(t *testing.T) {
	for _, kind := range allKinds() {
		for name, check := range map[string]func(*testing.T, *learner.Kind){
			"declaration": checkDeclaration,
			"learns":      checkLearns,
			"repeats":     checkRepeats,
			"round trip":  checkRoundTrip,
			"degenerate":  checkDegenerate,
			"settings":    checkExtremeSettings,
			"bad data":    checkBadData,
			"damage":      checkDamage,
			"cancel":      checkCancel,
		} {
			t.Run(label(kind)+"/"+name, func(t *testing.T) { check(t, kind) })
		}
	}
}

func checkDeclaration(t *testing.T, kind *learner.Kind) {
	defaults, err := kind.Complete(nil)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := kind.Parse(kind.Pairs(defaults)); err != nil || !reflect.DeepEqual(again, defaults) {
		t.Errorf("defaults %v read back as %v, %v", defaults, again, err)
	}
	for _, inputs := range []int{0, 1, learner.MaxInputs} {
		candidates := kind.Grid(nil, inputs)
		for _, s := range kind.Tunable(nil, inputs) {
			candidates = append(candidates, learner.Settings{s.Name: s.Low}, learner.Settings{s.Name: s.High})
			if s.Log && s.Low <= 0 {
				t.Errorf("%s is searched on a log scale from %v", s.Name, s.Low)
			}
		}
		for _, settings := range candidates {
			if _, err := kind.Complete(settings); err != nil {
				t.Error(err)
			}
		}
	}
}

func checkLearns(t *testing.T, kind *learner.Kind) {
	train, test := learnertest.For(kind, 300, 5, 1), learnertest.For(kind, 500, 5, 2)
	least := 0.55
	switch {
	case kind.Name == "median":
		least = -0.05
	case kind.OneClass:
		least = 0.9
		for i, y := range test.Y {
			test.X.Columns[0][i] += 3 * y
		}
	case kind.Classifies:
		least = 0.75
	}
	model := learnertest.Fit(t, kind, train, "")
	if score := learnertest.Score(model, test); !(score > least) {
		t.Errorf("scored %.3f on new rows, want more than %v", score, least)
	}
	classifier, ok := model.(learner.Classifier)
	if ok != kind.Classifies {
		t.Fatalf("Classifies is %v, but the model is a %T", kind.Classifies, model)
	}
	if ok {
		if missed, alarms := 1-shareAbove(classifier, test.Class(1)), shareAbove(classifier, test.Class(0)); missed+alarms > 0.6 {
			t.Errorf("the threshold misses %.2f with false alarms on %.2f", missed, alarms)
		}
	}
	if kind.OneClass {
		if rejected := shareAbove(classifier, train.Class(0)); rejected > 0.1 || rejected < 0.09 {
			t.Errorf("rejected %.3f of the clean rows, want just under 0.1", rejected)
		}
		if unlabelled := learnertest.Fit(t, kind, learner.Data{X: train.Class(0)}, ""); !reflect.DeepEqual(model, unlabelled) {
			t.Error("the risky rows changed the model")
		}
	}
}

func shareAbove(model learner.Classifier, x learner.Matrix) float64 {
	above := slices.DeleteFunc(model.Predict(x), func(score float64) bool { return score <= model.Threshold() })
	return float64(len(above)) / float64(x.Rows)
}

// checkRepeats uses a table long enough to be spread over cores.
func checkRepeats(t *testing.T, kind *learner.Kind) {
	data := learnertest.For(kind, 3300, 10, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := learnertest.Fit(t, kind, data, quick(kind))
	runtime.GOMAXPROCS(5)
	many, err := kind.Fit(t.Context(), data, quickSettings(kind), learnertest.Random(map[bool]uint64{true: 1, false: 2}[kind.Random]))
	if err != nil || !reflect.DeepEqual(one, many) {
		t.Errorf("the model depends on the cores, or on a random source that it does not declare (%v)", err)
	}
	if !reflect.DeepEqual(data, learnertest.For(kind, 3300, 10, 1)) {
		t.Error("fitting changed the data")
	}
}

func checkRoundTrip(t *testing.T, kind *learner.Kind) {
	model := learnertest.Fit(t, kind, learnertest.For(kind, 80, 6, 1), quick(kind))
	loaded, err := kind.Decode(encode(t, model), 6)
	if err != nil {
		t.Fatal(err)
	}
	x := learnertest.Friedman(333, 6, 2).X
	want := model.Predict(x)
	if !slices.Equal(loaded.Predict(x), want) || string(encode(t, loaded)) != string(encode(t, model)) {
		t.Error("the model changed when it was stored and loaded")
	}
	for _, i := range []int{0, 161, 332} {
		if alone := model.Predict(x.Slice(i, i+1))[0]; math.Abs(alone-want[i]) > 1e-9 {
			t.Errorf("row %d gives %v alone and %v among others", i, alone, want[i])
		}
	}
	checkPredictions(t, kind, loaded, x.Slice(0, 0))
	if _, err := kind.Decode(encode(t, model), 0); err == nil && kind.Name != "median" {
		t.Error("a model of six columns loaded as one of none")
	}
}

// degenerateTables returns awkward but legal tables.
func degenerateTables(kind *learner.Kind) map[string]learner.Data {
	change := func(rows, columns int, cell func(i, j int, v float64) float64) learner.Data {
		data := learnertest.For(kind, rows, max(columns, 5), 3)
		data.X.Columns = data.X.Columns[:columns]
		for j, column := range data.X.Columns {
			for i, v := range column {
				column[i] = cell(i, j, v)
			}
		}
		if data.Y[0] = 0; rows > 1 {
			data.Y[1] = 1
		}
		return data
	}
	same := func(_, _ int, v float64) float64 { return v }
	tables := map[string]learner.Data{
		"no columns":  change(20, 0, same),
		"two rows":    change(2, 3, same),
		"wide":        change(8, 1100, same),
		"constant":    change(30, 3, func(_, j int, _ float64) float64 { return 0.1 * float64(j) }),
		"collinear":   change(30, 4, func(i, j int, _ float64) float64 { return float64(i * (j + 1)) }),
		"duplicates":  change(40, 3, func(i, _ int, _ float64) float64 { return float64(i % 2) }),
		"huge":        change(30, 3, func(_, _ int, v float64) float64 { return v * 5e29 }),
		"tiny":        change(30, 3, func(_, _ int, v float64) float64 { return v * 1e-200 }),
		"mixed units": change(30, 5, func(_, j int, v float64) float64 { return v * math.Pow(1e12, float64(j-2)) }),
		"far from 0":  change(30, 3, func(_, _ int, v float64) float64 { return v + 1e15 }),
	}
	separable := change(30, 3, same)
	copy(separable.X.Columns[0], separable.Y)
	tables["separable"] = separable
	if !kind.Classifies || kind.OneClass {
		flat := change(30, 3, same)
		clear(flat.Y)
		tables["one row"], tables["constant target"] = change(1, 3, same), flat
	}
	if !kind.Classifies {
		vast := change(30, 3, same)
		vast.Y[2] = learner.MaxMagnitude
		tables["vast target"] = vast
	}
	return tables
}

func checkDegenerate(t *testing.T, kind *learner.Kind) {
	for name, data := range degenerateTables(kind) {
		t.Run(name, func(t *testing.T) {
			loaded, err := kind.Decode(encode(t, learnertest.Fit(t, kind, data, quick(kind))), len(data.X.Columns))
			if err != nil {
				t.Fatal(err)
			}
			checkPredictions(t, kind, loaded, data.X)
			checkPredictions(t, kind, loaded, farRows(len(data.X.Columns)))
		})
	}
}

// checkExtremeSettings tries every choice, and both ends of each range that does not just add work.
func checkExtremeSettings(t *testing.T, kind *learner.Kind) {
	data := learnertest.For(kind, 25, 5, 1)
	data.X.Columns[4] = data.X.Columns[3]
	for _, s := range kind.Settings {
		values := []float64{s.Min}
		if !slices.Contains([]string{"trees", "restarts", "hidden", "hidden2"}, s.Name) {
			values = append(values, s.Max)
		}
		for i := range s.Choices {
			values = append(values, float64(i))
		}
		for _, value := range slices.Compact(values) {
			model, err := kind.Fit(t.Context(), data, quickSettings(kind).With(s.Name, value), learnertest.Random(1))
			if err != nil {
				t.Fatalf("%s=%s: %v", s.Name, s.Format(value), err)
			}
			checkPredictions(t, kind, model, data.X)
			checkPredictions(t, kind, model, farRows(5))
		}
	}
}

func checkBadData(t *testing.T, kind *learner.Kind) {
	faults := map[string]func(*learner.Data){
		"no rows":              func(d *learner.Data) { *d = d.Take(nil) },
		"input 2: row 4 holds": func(d *learner.Data) { d.X.Columns[1][3] = math.NaN() },
		"input 1: row 1 holds": func(d *learner.Data) { d.X.Columns[0][0] = 1e31 },
		"input 3: 5 values":    func(d *learner.Data) { d.X.Columns[2] = d.X.Columns[2][:5] },
		"target: row 2 holds":  func(d *learner.Data) { d.Y[1] = math.Inf(1) },
		"target: 19 values":    func(d *learner.Data) { d.Y = d.Y[1:] },
	}
	if kind.Classifies {
		faults["not 0 or 1"] = func(d *learner.Data) { d.Y[0] = 2 }
		faults["clean"] = func(d *learner.Data) { d.Y = slices.Repeat([]float64{1}, 20) }
	}
	for want, spoil := range faults {
		data := learnertest.For(kind, 20, 5, 1)
		spoil(&data)
		if _, err := kind.Fit(t.Context(), data, nil, learnertest.Random(1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// countdown is a context that is cancelled once it has been asked often enough.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// checkCancel interrupts a fit at many of the points where it looks. It must then
// end with the error, after few more looks.
func checkCancel(t *testing.T, kind *learner.Kind) {
	data := learnertest.For(kind, 400, 5, 1)
	fit := func(looks int64) (int64, error) {
		ctx := &countdown{Context: t.Context()}
		ctx.left.Store(looks)
		_, err := kind.Fit(ctx, data, quickSettings(kind), learnertest.Random(1))
		return ctx.left.Load(), err
	}
	left, _ := fit(math.MaxInt32)
	total := math.MaxInt32 - left
	if total < 3 && kind.Name != "median" {
		t.Errorf("a fit looks at its context only %d times", total)
	}
	for looks := int64(0); looks < total; looks += 1 + looks/2 {
		if left, err := fit(looks); !errors.Is(err, context.Canceled) || left < -30 {
			t.Errorf("cancelled at look %d of %d: got %v after %d more", looks, total, err, -left)
		}
	}
}
