package table

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/credence/credence/internal/names"
	"github.com/credence/credence/internal/number"
	"github.com/credence/credence/internal/parallel"
)

// typist turns a file's cells into typed columns.
type typist struct {
	*layout
	options Options
	table   *Table
	// missingNumbers are the codes of Options.Missing that are numbers.
	missingNumbers []float64
}

// survey is what the cells of one column look like.
type survey struct {
	numbers, dates, words int
	// someNumbers and someWords hold the first few distinct ones.
	someNumbers, someWords []string
	marks                  marks
	// orders counts the dates that each of dateOrders can explain.
	orders [3]int
}

var dateOrders = [3]DateOrder{DayFirst, MonthFirst, YearFirst}

// typeColumns fills the table with the columns of a grid.
func typeColumns(ctx context.Context, l *layout, g *grid, options Options) (*Table, error) {
	t := &Table{Name: l.file, Columns: make([]*Column, len(l.names)), files: []string{l.file}, places: g.places}
	ty := typist{layout: l, options: options, table: t}
	for _, code := range options.Missing {
		if value, err := number.Typed(code); err == nil {
			ty.missingNumbers = append(ty.missingNumbers, value)
		}
	}
	surveys := make([]survey, len(l.names))
	if err := parallel.For(ctx, len(surveys), func(c int) error {
		surveys[c] = ty.survey(c, g.cells[c])
		return nil
	}); err != nil {
		return nil, err
	}
	// What one column shows of the decimal mark or the order of dates holds for the others.
	labelled := l.positions(options.Categories)
	kinds, order := ty.kinds(surveys, labelled), options.Dates
	var inFile marks
	for c, s := range surveys {
		if g.values[c] != nil {
			s.marks = l.columnMarks(c)
		}
		if kinds[c] == Number && !hasIdentifierName(l.names[c]) {
			inFile = inFile.plus(s.marks)
		}
		if fitting := s.fittingOrders(); kinds[c] == Date && order == "" && len(fitting) == 1 {
			order = fitting[0]
		}
	}
	err := parallel.For(ctx, len(surveys), func(c int) (err error) {
		column := &Column{Name: l.names[c], Kind: kinds[c], Values: g.values[c], text: g.cells[c]}
		switch {
		case column.text == nil:
			column.Kind = Number
		case column.Kind == Number:
			err = ty.readNumbers(column, surveys[c].marks, inFile)
		case column.Kind == Date:
			err = ty.readDates(c, column, surveys[c], order)
		default:
			if column, err = ty.readLabels(c, column.text); l.declared == nil && !slices.Contains(labelled, c) && !hasIdentifierName(column.Name) {
				column.takeDurationsAsHours()
			}
		}
		if err != nil && (l.everyRecord || hasIdentifierName(l.names[c])) {
			column = NewCategory(l.names[c], g.cells[c])
			column.fault, err = err, nil
		}
		if t.Columns[c] = column; err == nil && column.Kind == Number && len(ty.missingNumbers) > 0 {
			for row, value := range column.Values {
				if slices.Contains(ty.missingNumbers, value) {
					column.Values[row] = math.NaN()
				}
			}
		}
		if err == nil && l.declared == nil {
			column.takeSerialsAsDates()
		}
		return err
	})
	return t, err
}

// survey looks at each cell, and empties those that are missing.
func (ty *typist) survey(c int, cells []string) (s survey) {
	var labels []string
	if ty.declared != nil {
		labels = ty.declared[c].levels
	}
	for row, cell := range cells {
		if isMissing(cell) && !slices.Contains(labels, cell) || slices.ContainsFunc(ty.options.Missing, func(code string) bool { return strings.EqualFold(code, cell) }) {
			cells[row] = ""
		} else if n, ok := readNumeral(cell); ok {
			s.numbers, s.someNumbers = s.numbers+1, withFew(s.someNumbers, cell)
			s.marks.add(n)
		} else if d, ok := splitDate(cell); ok {
			s.dates++
			for i, order := range dateOrders {
				if _, ok := d.days(order); ok {
					s.orders[i]++
				}
			}
		} else if !IsMissingCode(cell) {
			s.words, s.someWords = s.words+1, withFew(s.someWords, cell)
		}
	}
	return s
}

const few = 6

func withFew(distinct []string, cell string) []string {
	if len(distinct) == few || slices.Contains(distinct, cell) {
		return distinct
	}
	return append(distinct, cell)
}

// fittingOrders lists the orders that explain the most dates. A short year comes
// first only where nothing else fits.
func (s survey) fittingOrders() (fitting []DateOrder) {
	for i, order := range dateOrders {
		if s.orders[i] == slices.Max(s.orders[:]) && (order != YearFirst || len(fitting) == 0) {
			fitting = append(fitting, order)
		}
	}
	return fitting
}

// kinds gives each column the kind that is asked for, declared, or most of its cells have.
func (ty *typist) kinds(surveys []survey, labelled []int) []Kind {
	kinds := make([]Kind, len(surveys))
	for c, s := range surveys {
		switch {
		case ty.declared != nil:
			kinds[c] = ty.declared[c].kind
		case s.dates > s.numbers && s.dates >= s.words:
			kinds[c] = Date
		// Many numbers beside a word or two, such as "unknown", are numbers however often the word comes.
		case s.numbers >= s.words || len(s.someNumbers) == few && len(s.someWords) <= 2:
			kinds[c] = Number
		default:
			kinds[c] = Category
		}
	}
	for _, c := range labelled {
		kinds[c] = Category
	}
	return kinds
}

// positions finds the columns of the given names that the file has.
func (l *layout) positions(wanted []string) (found []int) {
	if len(wanted) == 0 {
		return nil
	}
	index := newNameIndex(l.names)
	for _, name := range wanted {
		if c := index.find(name); c >= 0 {
			found = append(found, c)
		}
	}
	return found
}

// strayError reports a cell that is not of its column's kind.
func (ty *typist) strayError(column *Column, row int) error {
	cell := column.text[row]
	if row == 0 && len(ty.sample) > 1 && ty.declared == nil && len(ty.names) > 1 && !slices.ContainsFunc(ty.sample[0], looksLikeValue) {
		return ty.table.Errorf(row, "%s in the column %q is not a %s; if this is a row of units or a second header, remove it; if it means no value, pass --missing %[1]s",
			quoted(cell), column.Name, column.Kind)
	}
	return ty.table.Errorf(row, "%s in the column %q is not a %s; correct it, pass --missing %[1]s if it means no value, or --category %[2]q if the column holds labels",
		quoted(cell), column.Name, column.Kind)
}

func (ty *typist) readNumbers(column *Column, inColumn, inFile marks) error {
	mark := ty.options.Decimal
	if mark == 0 {
		if mark = inColumn.shown(); inColumn == (marks{}) {
			mark = inFile.shown()
		}
	}
	// Only semicolons suggest a locale in which 1.200 is a whole number.
	pointIsPlain := ty.workbook || ty.declared != nil || mark == 0 && inFile.comma == 0 && ty.body.separator != ';'
	column.Values = make([]float64, len(column.text))
	for row, cell := range column.text {
		n, ok := readNumeral(cell)
		switch {
		case !ok && IsMissingCode(cell):
			column.Values[row] = math.NaN()
		case !ok:
			return ty.strayError(column, row)
		case !n.ambiguous():
			column.Values[row] = n.value(mark)
		case pointIsPlain && strings.Contains(cell, "."):
			column.Values[row] = n.point
		case mark == 0:
			return ty.table.Errorf(row, "%s in the column %q could be %s or %s; pass --decimal point or --decimal comma",
				quoted(cell), column.Name, number.Exact(n.point), number.Exact(n.comma))
		default:
			column.Values[row] = n.value(mark)
		}
	}
	return nil
}

func (ty *typist) readDates(c int, column *Column, s survey, inFile DateOrder) error {
	fitting := s.fittingOrders()
	switch {
	case ty.declared != nil:
		fitting = []DateOrder{ty.declared[c].dates}
	case ty.options.Dates != "" || slices.Contains(fitting, inFile):
		fitting = []DateOrder{inFile}
	}
	column.Values = make([]float64, len(column.text))
	for row, cell := range column.text {
		if IsMissingCode(cell) {
			column.Values[row] = math.NaN()
			continue
		}
		d, ok := splitDate(cell)
		if !ok {
			return ty.strayError(column, row)
		}
		days, ok := d.days(fitting[0])
		if !ok {
			return ty.table.Errorf(row, "%s in the column %q is not a date in the order %s, as the others are", quoted(cell), column.Name, fitting[0])
		}
		if other, _ := d.days(fitting[len(fitting)-1]); other != days {
			return ty.table.Errorf(row, "%s in the column %q could be %s or %s; pass --dates dmy or --dates mdy",
				quoted(cell), column.Name, column.Format(days), column.Format(other))
		}
		column.Values[row] = days
	}
	return nil
}

func (ty *typist) readLabels(c int, cells []string) (*Column, error) {
	if ty.declared == nil || ty.declared[c].levels == nil {
		return NewCategory(ty.names[c], cells), nil
	}
	column := &Column{Name: ty.names[c], Kind: Category, Values: make([]float64, len(cells)), Levels: ty.declared[c].levels}
	levels := newLevelIndex(column.Levels)
	for row, cell := range cells {
		if column.Values[row] = math.NaN(); cell == "" {
			continue
		}
		level := levels.find(cell)
		if level < 0 {
			return column, ty.table.Errorf(row, "%s is not among the values declared for %q: %s", quoted(cell), column.Name, names.List(column.Levels))
		}
		column.Values[row] = float64(level)
	}
	return column, nil
}
