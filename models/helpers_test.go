package models

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/credence/credence/examples"
	"github.com/credence/credence/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func between(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if t.Logf("%s = %.4g", what, got); !(got >= low && got <= high) {
		t.Errorf("%s = %v, want %v to %v", what, got, low, high)
	}
}

func read(text string) *table.Table {
	return must(table.Read(context.Background(), table.Options{}, "t.csv", strings.NewReader(text)))
}

func example(name string) *table.Table { return read(string(must(examples.Read(name)))) }

func span(from, to int) []int {
	rows := make([]int, to-from)
	for i := range rows {
		rows[i] = from + i
	}
	return rows
}

// generate makes a table of numbers; the column "project" holds labels.
func generate(header string, rows int, fill func(row int) []float64) *table.Table {
	var columns []*table.Column
	for name := range strings.SplitSeq(header, ",") {
		columns = append(columns, &table.Column{Name: name, Kind: table.Number})
	}
	for row := range rows {
		for j, v := range fill(row) {
			columns[j].Values = append(columns[j].Values, v)
		}
	}
	if columns[0].Name == "project" {
		labels := make([]string, rows)
		for row, v := range columns[0].Values {
			labels[row] = "p" + strconv.Itoa(int(v))
		}
		columns[0] = table.NewCategory("project", labels)
	}
	return table.New("generated", columns...)
}

// wideTable has hours that follow the first three of its columns.
func wideTable(rows, columns int, random *rand.Rand) *table.Table {
	header := "hours"
	for j := range columns {
		header += ",x" + strconv.Itoa(j)
	}
	return generate(header, rows, func(int) []float64 {
		row := make([]float64, 1+columns)
		for j := range row {
			row[j] = math.Exp(random.NormFloat64() / 2)
		}
		row[0] = 20 * math.Sqrt(row[0]) * row[1] * row[1] * row[2] / row[3]
		return row
	})
}

func effortData(t *table.Table) *Dataset { return must(EffortData(t, EffortChoice{Target: "hours"})) }

func defectData(t *table.Table) *Dataset {
	return must(DefectData(must(t.Defects(table.DefectChoice{Unlabelled: true})), Roles{}, nil))
}

func recipe(task Task, name string) Recipe { return must(NewRecipe(task, name)) }

func untuned(task Task, name string) Recipe {
	r := recipe(task, name)
	r.Tuning = NoTuning
	return r
}

func fit(d *Dataset, r Recipe, folds int) *Model {
	return must(Fit(context.Background(), d, r, FitOptions{Folds: folds}, seeded(1))).Model
}

func estimate(m *Model, t *table.Table, options EstimateOptions) *Estimates {
	return must(m.Estimate(context.Background(), t, options, seeded(1)))
}

func encoded(m *Model) []byte {
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}
