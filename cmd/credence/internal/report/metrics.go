package report

import (
	"github.com/credence/credence/cmd/credence/internal/report/document"
	"github.com/credence/credence/history"
	"github.com/credence/credence/table"
)

// Metrics is the table of a repository.
type Metrics struct {
	*history.History
	Table *table.Table
}

func (m Metrics) describe(d *document.Document) {
	shown := d.Table("", "llr", m.Table.Names()...)
	for row := range m.Table.Len() {
		shown.Add(rowTexts(m.Table.Columns, row))
	}
}

// JSON has the history's counts and snapshots, and an object for each row.
func (m Metrics) JSON() any {
	rows := make([]object, m.Table.Len())
	for row := range rows {
		rows[row] = rowObject(m.Table.Columns, row)
	}
	return struct {
		*history.History
		Rows []object `json:"rows"`
	}{m.History, rows}
}

// CSV is the table itself.
func (m Metrics) CSV(row func(...string)) {
	row(m.Table.Names()...)
	for i := range m.Table.Len() {
		row(rowTexts(m.Table.Columns, i)...)
	}
}

func rowTexts(columns []*table.Column, row int) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.Text(row)
	}
	return cells
}

// rowObject has a row's cells by their columns, without the missing ones.
func rowObject(columns []*table.Column, row int) object {
	cells := object{}
	for _, c := range columns {
		if c.Kind == table.Number && !c.Missing(row) {
			cells[c.Name] = c.Values[row]
		} else if !c.Missing(row) {
			cells[c.Name] = c.Text(row)
		}
	}
	return cells
}
