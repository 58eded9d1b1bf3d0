package table

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/credence/credence/internal/parallel"
)

// chunkBytes is how much text one job splits into cells.
const chunkBytes = 256 << 10

// grid holds a file's cells by column. A column of plain numbers is parsed as it
// is split, and has values; any other has cells.
type grid struct {
	values [][]float64
	cells  [][]string
	places []place
	// mark is the decimal mark of the plain numbers, or wholeOnly.
	mark byte
	// notPlain marks the columns that turned out to hold more than plain numbers.
	notPlain []atomic.Bool
}

// chunk is a run of whole lines, and the first row of the grid that it fills.
type chunk struct {
	scanner
	first int
}

// readGrid splits the records of a file into columns. It starts again where what
// it assumed from the first records turns out to be wrong.
func readGrid(ctx context.Context, l *layout) (*grid, error) {
	mark := l.plainMark()
	plain := l.plainColumns(mark)
	size := chunkBytes
	for {
		g := &grid{mark: mark, notPlain: make([]atomic.Bool, len(plain))}
		err := g.fill(ctx, l, plain, size)
		assumed := slices.Clone(plain)
		for c := range plain {
			plain[c] = plain[c] && !g.notPlain[c].Load()
		}
		switch {
		case errors.Is(err, errOpenQuote) && size < len(l.body.text):
			// A chunk may have ended inside a quoted cell.
			size, plain = len(l.body.text), assumed
		case err != nil:
			return nil, err
		case !slices.Equal(plain, assumed):
		case l.options.Decimal == 0 && mark != wholeOnly && slices.Contains(plain, true) && slices.ContainsFunc(g.cells, g.showsOtherMark):
			// 1.200 was taken for a plain number, which is now in doubt.
			clear(plain)
			mark = wholeOnly
		default:
			return g, nil
		}
	}
}

// plainMark returns the decimal mark that bare numbers can safely be read with.
func (l *layout) plainMark() byte {
	if l.options.Decimal != 0 {
		return l.options.Decimal
	}
	if l.declared != nil {
		return '.'
	}
	switch shown := l.fileMarks(l.sampleMarks()); {
	case shown == pointShown || shown == 0 && l.body.separator != ';':
		return '.'
	case shown == commaShown && l.body.separator != ',':
		return ','
	}
	return wholeOnly
}

// plainColumns marks the columns whose first cells are plain numbers.
func (l *layout) plainColumns(mark byte) []bool {
	plain := make([]bool, len(l.names))
	for c, name := range l.names {
		plain[c] = (l.declared == nil || l.declared[c].kind == Number) && !hasIdentifierName(name) &&
			!slices.ContainsFunc(l.sample, func(cells []string) bool {
				_, ok := plainNumber(cells[c], mark)
				return !ok
			})
	}
	for _, c := range l.positions(l.options.Categories) {
		plain[c] = false
	}
	return plain
}

// showsOtherMark reports whether a cell is a number only under the other decimal mark.
func (g *grid) showsOtherMark(cells []string) bool {
	shown := marksIn(cells...)
	return shown != 0 && shown.only() != g.mark
}

// fill reads the records in chunks of about size bytes, on all cores.
func (g *grid) fill(ctx context.Context, l *layout, plain []bool, size int) error {
	chunks, lines := cut(l.body, size)
	if lines > MaxCells/len(plain) {
		return errorAt(l.file, 0, "%d lines of %d columns are more than the limit of %d million cells", lines, len(plain), MaxCells/1_000_000)
	}
	g.places = make([]place, lines)
	g.values, g.cells = make([][]float64, len(plain)), make([][]string, len(plain))
	for c := range plain {
		if plain[c] {
			g.values[c] = make([]float64, lines)
		} else {
			g.cells[c] = make([]string, lines)
		}
	}
	if err := parallel.For(ctx, len(chunks), func(i int) error { return g.read(l, chunks[i]) }); err != nil {
		return err
	}
	// Each line was given a row, but not each starts a record.
	g.remove(func(p place) bool { return p.line == 0 })
	return nil
}

// remove takes some rows out.
func (g *grid) remove(unwanted func(place) bool) {
	if !slices.ContainsFunc(g.places, unwanted) {
		return
	}
	kept := RowsWhere(len(g.places), func(row int) bool { return !unwanted(g.places[row]) })
	g.places = pick(g.places, kept)
	for c := range g.values {
		g.values[c], g.cells[c] = pick(g.values[c], kept), pick(g.cells[c], kept)
	}
}

// cut divides the rest of a scanner's text at line ends, and counts its lines.
func cut(s scanner, size int) (chunks []chunk, lines int) {
	for rest := s.text[s.pos:]; rest != ""; {
		end := len(rest)
		if next := strings.IndexByte(rest[min(size, end):], '\n'); next >= 0 {
			end = size + next + 1
		}
		chunks = append(chunks, chunk{scanner{text: rest[:end], line: s.line + lines, separator: s.separator, arff: s.arff}, lines})
		// The last line may lack its end.
		lines += countLines(strings.TrimSuffix(strings.TrimSuffix(rest[:end], "\n"), "\r")) + 1
		rest = rest[end:]
	}
	return chunks, lines
}

// read fills the grid with a chunk's records.
func (g *grid) read(l *layout, ch chunk) (err error) {
	var cells []string
	for s, row := &ch.scanner, ch.first; !s.done(); row++ {
		pos, line := s.pos, s.line
		if !g.readQuickly(s, row) {
			s.pos, s.line = pos, line
			if cells, line, err = l.next(s, cells); line == 0 {
				return err
			}
			for c, cell := range cells {
				if !g.store(c, row, cell) {
					g.notPlain[c].Store(true)
				}
			}
		}
		g.places[row].line = int32(line)
	}
	return nil
}

// readQuickly reads a record if it is a usual one: as wide as the table, with
// plain numbers in the plain columns. Otherwise it leaves s anywhere.
func (g *grid) readQuickly(s *scanner, row int) bool {
	text, pos, separator, mark := s.text, s.pos, s.separator, g.mark
	if s.arff && (text[pos] == '{' || text[pos] <= ' ') {
		return false
	}
	last, filled := len(g.values)-1, false
	for c, values := range g.values {
		if values != nil {
			value, length := scanPlain(text[pos:], mark)
			end := pos + length
			if length > 0 && end < len(text) && (c < last && text[end] == separator || c == last && isLineEnd(text[end])) {
				values[row], filled, pos = value, true, end
				if c < last {
					pos++
				}
				continue
			}
		}
		s.pos = pos
		cell, err := s.cell()
		if err != nil || c < last && !s.take(separator) || !g.store(c, row, cell) {
			return false
		}
		pos, filled = s.pos, filled || cell != ""
	}
	s.pos = pos
	if s.take(separator) {
		s.skipSpaces()
	}
	return filled && s.endLine()
}

// store puts a cell into the grid, and reports whether it fits its column.
func (g *grid) store(c, row int, cell string) (fits bool) {
	if g.values[c] == nil {
		g.cells[c][row] = cell
		return true
	}
	g.values[c][row], fits = plainNumber(cell, g.mark)
	return fits
}

// detach copies cells out of a file's text, so that the text can be freed.
func detach(cells []string) {
	copies := strings.Join(cells, "")
	for row, cell := range cells {
		cells[row], copies = copies[:len(cell)], copies[len(cell):]
	}
}
