package models

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/credence/credence/internal/remedy"
	"github.com/credence/credence/table"
)

// selection is the rows that a command works on.
type selection struct {
	progress
	rows []int
	// note tells of the rows that are left out for their state. It may be nil.
	note error
	// byConditions says that conditions on a status took the place of the states.
	byConditions bool
}

// selectRows returns the rows that meet the conditions and are in the wanted state, if that is not "".
// A condition on a column that tells the state replaces the state.
func selectRows(t *table.Table, conditions []table.Condition, wanted State, finished []string) (selection, error) {
	met, err := t.Meeting(conditions)
	if err != nil {
		return selection{}, err
	}
	s := selection{progress: progressOf(t, finished), rows: table.RowsWhere(t.Len(), func(row int) bool { return met[row] })}
	if len(conditions) > 0 && len(s.rows) == 0 {
		return s, &table.Error{File: t.Name, Err: errors.New("no row meets the conditions")}
	}
	s.byConditions = slices.ContainsFunc(conditions, func(c table.Condition) bool { return signOf(t.Find(c.Column)) != noSign })
	if s.byConditions || len(s.columns) == 0 || wanted == "" {
		return s, nil
	}
	var others []string
	for _, state := range []State{Open, Finished, Dropped} {
		if text := s.describe(s.rows, state); state != wanted && text != "" {
			others = append(others, text)
		}
	}
	if len(others) > 0 {
		s.note = remedy.With(newNote("By %s, left out %s", s.by(), strings.Join(others, " and ")), remedy.ChooseRows)
	}
	s.rows = slices.DeleteFunc(s.rows, func(row int) bool { return s.states[row] != wanted })
	return s, nil
}

// keepFinished narrows the table to the finished rows that meet the conditions, and sets the open ones aside.
// A target that is itself an estimate, such as story points, can be learned from any row.
func (d *Dataset) keepFinished(target *table.Column, conditions []table.Condition) (open *table.Table, err error) {
	t, wanted := d.Table, Finished
	if len(conditions) == 0 && !slices.ContainsFunc(t.Columns, func(c *table.Column) bool { return signOf(c) != noSign }) {
		return nil, nil
	}
	if isForecast(target) {
		wanted = ""
	}
	s, err := selectRows(t, conditions, wanted, nil)
	switch {
	case err != nil:
		return nil, err
	case len(s.rows) == 0:
		found := cmp.Or(s.describe(table.RowsWhere(t.Len(), func(int) bool { return true }), Open), "only dropped rows")
		return nil, remedy.With(d.errorf("by %s, there is no finished work to learn from, but %s", s.by(), found), remedy.ChooseRows)
	case !target.Empty() && target.Rows(s.rows).Empty():
		return nil, remedy.With(d.errorf("%s is empty in all the rows that are finished or chosen", target.Name), remedy.ChooseRows)
	case s.note != nil:
		d.Notes = append(d.Notes, s.note)
	}
	if len(s.rows) < t.Len() {
		d.Table = t.Rows(s.rows)
	}
	if s.byConditions && wanted != "" {
		d.finished = unknownStatuses(d.Table)
		s.progress = progressOf(t, d.finished)
	}
	if len(s.columns) == 0 {
		return nil, nil
	}
	return t.Rows(table.RowsWhere(t.Len(), func(row int) bool {
		_, learned := slices.BinarySearch(s.rows, row)
		return s.states[row] == Open && !learned
	})), nil
}

// unknownStatuses lists the statuses in a table that have no known meaning.
func unknownStatuses(t *table.Table) (keys []string) {
	for _, c := range t.Columns {
		if signOf(c) != status {
			continue
		}
		for _, rows := range groupRows(c) {
			if label := c.Text(rows[0]); keyOf(label) != "" && stateMeant(label) == "" {
				keys = append(keys, keyOf(label))
			}
		}
	}
	return keys
}
