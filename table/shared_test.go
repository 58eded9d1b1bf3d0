package table

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/credence/credence/internal/shareddata"
)

func TestPublicFiles(t *testing.T) {
	for file, want := range map[string][2]int{
		"defects/Apache.arff": {194, 27}, "defects/ant-1.6.csv": {351, 24}, "defects/ant-1.7.csv": {745, 24},
		"defects/camel-1.6.csv": {965, 24}, "defects/cm1.arff": {498, 22}, "defects/jdt.csv": {997, 21},
		"defects/jm1.arff": {10885, 22}, "defects/kc1.arff": {2109, 22}, "defects/kc2.arff": {522, 22},
		"defects/pc1.arff": {1109, 22}, "defects/poi-3.0.csv": {442, 24}, "defects/prop-1.csv": {18471, 23},
		"effort/COCOMO-81.csv": {63, 19}, "effort/Sip-task-info.csv": {12299, 17}, "effort/albrecht.arff": {24, 8},
		"effort/china.arff": {499, 19}, "effort/deepse-usergrid.csv": {482, 4}, "effort/desharnais.arff": {81, 12},
		"effort/est-act-dates.csv": {12299, 4}, "effort/kitchenham.arff": {145, 10}, "effort/nasa93.arff": {93, 24},
		"effort/project22-story-info.csv": {626, 10},
	} {
		got, err := Load(t.Context(), Options{}, shareddata.Path(t, file))
		if err != nil {
			t.Error(err)
		} else if size := [2]int{got.Len(), len(got.Columns)}; size != want {
			t.Errorf("%s has %v rows and columns, want %v", file, size, want)
		}
	}
}

func TestRowsAboveDataAreReported(t *testing.T) {
	_, err := Load(t.Context(), Options{}, shareddata.Path(t, "effort/kemerer-misplaced-rows.arff"))
	if err == nil || !strings.Contains(err.Error(), "stand above @data") {
		t.Errorf("got %v", err)
	}
}

func TestPublicDefectFiles(t *testing.T) {
	for _, want := range []struct {
		file, target, size, name string
		defective                int
		leftOut                  []string
	}{
		{"Apache.arff", "isDefective", "CountLineCode", "", 98, nil},
		{"ant-1.7.csv", "bug", "loc", "name.1", 166, []string{"name", "version", "name.1"}},
		{"poi-3.0.csv", "bug", "loc", "name.1", 281, []string{"name", "version", "name.1"}},
		{"prop-1.csv", "bug", "loc", "", 2738, []string{"Name", "version"}},
		{"kc1.arff", "defects", "loc", "", 326, nil},
		{"kc2.arff", "problems", "loc", "", 107, nil},
		{"jdt.csv", "bugs", "", "classname", 206, []string{"classname", "nonTrivialBugs", "majorBugs", "criticalBugs", "highPriorityBugs"}},
	} {
		loaded, err := Load(t.Context(), Options{}, shareddata.Path(t, "defects/"+want.file))
		if err != nil {
			t.Fatal(err)
		}
		d, err := loaded.Defects(DefectChoice{})
		if err != nil {
			t.Fatal(err)
		}
		var leftOut []string
		for _, o := range d.LeftOut {
			leftOut = append(leftOut, o.Column)
		}
		defective := len(slices.DeleteFunc(d.Defective, func(is bool) bool { return !is }))
		if d.Target.Name != want.target || nameOf(d.Size) != want.size || nameOf(d.Name) != want.name || defective != want.defective || !slices.Equal(leftOut, want.leftOut) {
			t.Errorf("got target %s, size %q, name %q, %d defective, without %v; want %+v", d.Target.Name, nameOf(d.Size), nameOf(d.Name), defective, leftOut, want)
		}
	}
}

func nameOf(c *Column) string {
	if c == nil {
		return ""
	}
	return c.Name
}

// Each public file is saved again as other programs would, and as a workbook.
func TestPublicFilesSavedAgain(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "defects"), "*"))
	effort, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "effort"), "*"))
	for _, file := range append(files, effort...) {
		original, err := Load(t.Context(), Options{}, file)
		if err != nil {
			continue // TestRowsAboveDataAreReported
		}
		rows := [][]any{nil}
		text := strings.Join(original.Names(), ",") + "\n"
		for _, name := range original.Names() {
			rows[0] = append(rows[0], name)
		}
		for row := range min(original.Len(), 80) {
			var cells []string
			rows = append(rows, nil)
			for _, c := range original.Columns {
				cells = append(cells, strings.Join(strings.FieldsFunc(c.Text(row), func(r rune) bool { return strings.ContainsRune(",;|\"\t\n", r) || r > 255 }), " "))
				if rows[row+1] = append(rows[row+1], cells[len(cells)-1]); c.Kind == Number && !c.Missing(row) {
					rows[row+1][len(cells)-1] = c.Values[row]
				}
			}
			text += strings.Join(cells, ",") + "\n"
		}
		want, forms := dump(read(t, text, Options{})), savedAgain(text)
		forms["workbook"] = workbook(t, rows, nil)
		for name, form := range forms {
			if got := outcome(t, form, Options{}); got != want {
				t.Errorf("%s as %s: %.200s", filepath.Base(file), name, got)
			}
		}
	}
}
