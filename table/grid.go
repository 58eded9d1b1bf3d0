package table

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/credence/credence/internal/number"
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
	// marks tells whether the plain numbers show a decimal point.
	marks marks
}

// chunk is a run of whole lines, and the rows of the grid that it may fill.
type chunk struct {
	scanner
	first, rows int
	// notPlain lists columns that turned out to hold more than plain numbers.
	notPlain map[int]bool
}

// readGrid splits the records of a file into columns.
func readGrid(ctx context.Context, l *layout, options Options) (*grid, error) {
	l.takeSample()
	plain, inSample := l.plainColumns(options)
	size := chunkBytes
	if l.everyRecord && len(l.names) == 1 {
		// Whether a blank line counts depends on all that follows it.
		size = len(l.body.text)
	}
	for {
		g := &grid{marks: inSample}
		chunks, err := g.fill(ctx, l, plain, size)
		if errors.Is(err, errOpenQuote) && len(chunks) > 1 {
			// A chunk may have ended inside a quoted cell.
			size = len(l.body.text)
			continue
		}
		if err != nil {
			return nil, err
		}
		again := false
		for _, ch := range chunks {
			for c := range ch.notPlain {
				plain[c], again = false, true
			}
		}
		if !again && slices.Contains(plain, true) && inSample.point == 0 && g.hasDecimalComma() {
			// 1.200 was taken for a plain number, which is now in doubt.
			clear(plain)
			again = true
		}
		if !again {
			return g, nil
		}
	}
}

// plainColumns marks the columns whose first cells are numbers that need no
// second look, and returns the decimal marks that those columns show.
func (l *layout) plainColumns(options Options) (plain []bool, shown marks) {
	plain = make([]bool, len(l.names))
	for c, name := range l.names {
		plain[c] = (l.declared == nil || l.declared[c].kind == Number) && !hasIdentifierName(name)
		var inColumn marks
		for _, cells := range l.sample {
			if !plain[c] {
				break
			}
			_, plain[c] = plainNumber(cells[c])
			if inColumn.point == 0 && strings.Contains(cells[c], ".") {
				n, _ := readNumeral(cells[c])
				inColumn.add(n)
			}
		}
		if plain[c] {
			shown.point += inColumn.point
		}
	}
	if options.Decimal == ',' || options.Decimal == 0 && shown.point == 0 && l.body.separator == ';' {
		clear(plain)
	}
	for _, c := range l.positions(options.Categories) {
		plain[c] = false
	}
	return plain, shown
}

func (g *grid) hasDecimalComma() bool {
	return slices.ContainsFunc(g.cells, func(cells []string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool {
			if !strings.Contains(cell, ",") {
				return false
			}
			n, _ := readNumeral(cell)
			return n.byComma && !n.byPoint
		})
	})
}

// plainNumber reads a cell that is missing, or a number whose value says it all.
func plainNumber(cell string) (float64, bool) {
	if value, ok := number.Parse(cell); ok {
		return value, !isPadded(cell)
	}
	return math.NaN(), isMissing(cell)
}

// isPadded reports whether text starts like 007, whose zeros a name must keep.
func isPadded(text string) bool { return len(text) > 1 && text[0] == '0' && text[1]-'0' < 10 }

// fill reads the records in chunks of about size bytes, on all cores.
func (g *grid) fill(ctx context.Context, l *layout, plain []bool, size int) ([]chunk, error) {
	chunks, lines, err := cut(ctx, l.body, size)
	if err != nil {
		return nil, err
	}
	if lines > MaxCells/len(plain) {
		return nil, errorAt(l.file, 0, "%d lines of %d columns are more than the limit of %d million cells", lines, len(plain), MaxCells/1_000_000)
	}
	g.places, g.values, g.cells = make([]place, lines), make([][]float64, len(plain)), make([][]string, len(plain))
	for c := range plain {
		if plain[c] {
			g.values[c] = make([]float64, lines)
		} else {
			g.cells[c] = make([]string, lines)
		}
	}
	if err := parallel.For(ctx, len(chunks), func(i int) error { return g.read(l, &chunks[i]) }); err != nil {
		return chunks, err
	}
	g.places = closeGaps(g.places, chunks)
	for c := range plain {
		g.values[c], g.cells[c] = closeGaps(g.values[c], chunks), closeGaps(g.cells[c], chunks)
	}
	return chunks, nil
}

// cut divides the rest of a scanner's text at line ends, and counts its lines.
func cut(ctx context.Context, s scanner, size int) (chunks []chunk, lines int, err error) {
	for rest := s.text[s.pos:]; rest != ""; {
		end := len(rest)
		if next := strings.IndexByte(rest[min(size, end):], '\n'); next >= 0 {
			end = size + next + 1
		}
		chunks = append(chunks, chunk{scanner: scanner{text: rest[:end], separator: s.separator, arff: s.arff}})
		rest = rest[end:]
	}
	err = parallel.For(ctx, len(chunks), func(i int) error {
		text := chunks[i].text
		if chunks[i].rows = countLines(text); !isLineEnd(text[len(text)-1]) {
			chunks[i].rows++
		}
		return nil
	})
	for i := range chunks {
		chunks[i].first, chunks[i].line = lines, s.line+lines
		lines += chunks[i].rows
	}
	return chunks, lines, err
}

// closeGaps removes the rows that were kept for lines that held no record.
func closeGaps[T any](rows []T, chunks []chunk) []T {
	if rows == nil {
		return nil
	}
	end := 0
	for _, ch := range chunks {
		if ch.first != end {
			copy(rows[end:], rows[ch.first:ch.first+ch.rows])
		}
		end += ch.rows
	}
	return rows[:end]
}

// read fills the grid with a chunk's records.
func (g *grid) read(l *layout, ch *chunk) (err error) {
	var cells []string
	s, row := ch.scanner, ch.first
	for ; !s.done(); row++ {
		pos, line := s.pos, s.line
		if !g.readQuickly(&s, row) {
			s.pos, s.line = pos, line
			if cells, line, err = l.next(&s, cells); err != nil {
				return err
			} else if line == 0 {
				break
			}
			g.store(ch, row, cells)
		}
		g.places[row].line = int32(line)
	}
	ch.rows = row - ch.first
	return nil
}

// readQuickly reads a record if it is a usual one: as wide as the table, with
// bare numbers in the plain columns. Otherwise it leaves s anywhere.
func (g *grid) readQuickly(s *scanner, row int) bool {
	text, last, filled := s.text, len(g.values)-1, false
	if s.arff && (text[s.pos] == '{' || text[s.pos] <= ' ') {
		return false
	}
	for c, values := range g.values {
		if values != nil {
			value, length := number.Scan(text[s.pos:])
			if length == 0 || isPadded(text[s.pos:]) {
				return false
			}
			values[row], filled = value, true
			s.pos += length
		} else {
			cell, err := s.cell()
			if err != nil {
				return false
			}
			g.cells[c][row], filled = cell, filled || cell != ""
		}
		if c < last {
			if !s.at(s.separator) {
				return false
			}
			s.pos++
		}
	}
	return filled && s.endLine()
}

func (g *grid) store(ch *chunk, row int, cells []string) {
	for c, cell := range cells {
		if g.values[c] == nil {
			g.cells[c][row] = cell
			continue
		}
		value, ok := plainNumber(cell)
		if g.values[c][row] = value; !ok {
			if ch.notPlain == nil {
				ch.notPlain = map[int]bool{}
			}
			ch.notPlain[c] = true
		}
	}
}
