package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// columns writes a CSV from lines of the form "name: cell cell cell".
func columns(lines ...string) string {
	var rows []string
	for c, line := range lines {
		name, cells, _ := strings.Cut(line, ": ")
		for r, cell := range append([]string{name}, strings.Fields(cells)...) {
			if c == 0 {
				rows = append(rows, cell)
			} else {
				rows[r] += "," + cell
			}
		}
	}
	return strings.Join(rows, "\n")
}

func TestTargetAndLabel(t *testing.T) {
	for _, c := range []struct {
		columns []string
		choice  DefectChoice
		want    string
	}{
		{[]string{"isDefective: clean buggy buggy"}, DefectChoice{}, "isDefective buggy [0 1 1]"},
		{[]string{"Defective: Y n y"}, DefectChoice{}, "Defective Y [1 0 1]"},
		{[]string{"majorBugs: 0 1 0", "Number of bugs: 0 3 1"}, DefectChoice{}, "Number of bugs above 0 [0 3 1]"},
		{[]string{"class: fault-prone not-faulty not-faulty"}, DefectChoice{}, "class fault-prone [1 0 0]"},
		{[]string{"defects: b'false' b'true' ?"}, DefectChoice{}, "defects b'true' [0 1]"},
		{[]string{"label: -1 1 -1"}, DefectChoice{}, "label above 0 [0 1 0]"},
		{[]string{"state: red amber green"}, DefectChoice{Target: "State", Positive: []string{"RED", "amber"}}, "state red or amber [1 1 0]"},
		{[]string{"bug: 1 2 1"}, DefectChoice{Positive: []string{"2"}}, "bug 2 [0 1 0]"},
		{[]string{"bug: 1 2 1"}, DefectChoice{}, "is above 0 in every row"},
		{[]string{"bug: 0 -1 3"}, DefectChoice{}, "t:3: the target \"bug\" is -1"},
		{[]string{"bug: yes no maybe"}, DefectChoice{}, `t:4: it is unclear whether "maybe"`},
		{[]string{"bug: yes no no"}, DefectChoice{Positive: []string{"yse"}}, `unknown value "yse"`},
		{[]string{"bugs: 0 1 0", "defects: 1 0 0"}, DefectChoice{}, "any of bugs, defects could mark"},
		{[]string{"state: 0 1 0"}, DefectChoice{}, ErrNoTarget.Error()},
	} {
		d, err := read(t, columns(append(c.columns, "loc: 9 4 7")...), Options{}).Defects(c.choice)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(d.Target.Name, " ", d.Positive, " ", d.Counts)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.columns, got, c.want)
		}
	}
}

func TestColumnsLeftOut(t *testing.T) {
	loaded := read(t, columns(
		"counter: 3 4 5 6 7 8 9 10 11 13", "TaskID: 5 5 2 9 1 1 4 8 3 3", "source: a b c d e f g h i j",
		"LOC: 91 14 77 23 58 36 62 45 80 19", "layer: x y x y x x y y x y", "same: 1 1 1 ? 1 1 1 1 1 1", "none: ? ? ? ? ? ? ? ? ? ?",
		"criticalBugs: 0 0 0 0 0 1 0 0 0 0", "allBugs: 0 1 0 0 0 1 2 1 1 4", "bugsBefore: 1 0 2 0 1 0 3 1 0 2", "owner: ? ? ? ? ? p q p q p",
		"bugs: 0 0 0 0 0 1 2 1 1 3",
	), Options{})
	for want, choice := range map[string]Choice{
		"[LOC layer bugsBefore] [{counter identifier} {TaskID identifier} {source identifier} {same constant} {none empty} " +
			"{criticalBugs gives the target away} {allBugs gives the target away} {owner gives the target away}]": {},
		"[counter LOC allBugs bugsBefore]": {Ignore: []string{"layer"}, Keep: []string{"counter", "allbugs"}},
	} {
		d, err := loaded.Defects(DefectChoice{Choice: choice})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(loaded.With(d.Inputs...).Names(), d.LeftOut); !strings.HasPrefix(got, want) || d.Size.Name != "LOC" || d.Name.Name != "source" {
			t.Errorf("got %s, size %s, name %s", got, d.Size.Name, d.Name.Name)
		}
	}
	if d, err := loaded.With(loaded.Columns[:5]...).Defects(DefectChoice{Unlabelled: true}); err != nil || d.Target != nil || len(d.Inputs) != 2 {
		t.Errorf("without a target: %+v, %v", d, err)
	}
}

func TestFoldsAreEvenAndKeepGroupsTogether(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		values, classes := &Column{Values: make([]float64, 500)}, make([]bool, 500)
		for row := range classes {
			values.Values[row], classes[row] = float64(random.IntN(1+row)), random.IntN(10) == 0
		}
		groups, count := Groups(values, values)
		if want := len(slices.Compact(slices.Sorted(slices.Values(values.Values)))); count != want {
			t.Fatalf("%d groups, want %d", count, want)
		}
		for _, folds := range []Folds{{Count: 5}, {Count: 5, Classes: classes}, {Count: 5, Classes: classes, Groups: groups}} {
			assigned := folds.Assign(500, random)
			var sizes, rare []int
			for fold := range folds.Count {
				train, test := Split(assigned, fold)
				if folds.Groups != nil && slices.ContainsFunc(train, func(row int) bool { return slices.Contains(pick(groups, test), groups[row]) }) {
					t.Error("a group straddles folds")
				}
				sizes, rare = append(sizes, len(test)), append(rare, len(slices.DeleteFunc(pick(classes, test), func(is bool) bool { return !is })))
			}
			if slices.Max(sizes)-slices.Min(sizes) > 2 || folds.Classes != nil && slices.Max(rare)-slices.Min(rare) > 1 {
				t.Errorf("sizes %v, of the rare class %v", sizes, rare)
			}
		}
	}
}

func TestJiraVersionsAndLabelsThatSortByClass(t *testing.T) {
	d, err := read(t, columns(
		"Fix Version/s: "+strings.Repeat("1.0 1.1 2.0.1 2.1 ", 4),
		"state: "+strings.Repeat("released archived patched reopened ", 4),
		"layer: "+strings.Repeat("ui io io core ", 4),
		"bugs: "+strings.Repeat("0 0 1 2 ", 4),
	), Options{}).Defects(DefectChoice{})
	if err != nil {
		t.Fatal(err)
	}
	if want := []Omission{{"Fix Version/s", Identifier}, {"state", Leak}}; !slices.Equal(d.LeftOut, want) {
		t.Errorf("left out %v", d.LeftOut)
	}
}
