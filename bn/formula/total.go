package formula

import (
	"math"
	"slices"

	"github.com/credence/credence/bn/internal/points"
	"github.com/credence/credence/internal/simd"
)

const (
	// MaxTerms is the greatest count of a total. The counts of totals within each other multiply.
	MaxTerms     = 10_000
	tooManyTerms = "the count of total is not from 0 to 10,000; for more, multiply the count by a mean"
	// termDimensions are those of the caller's points that a total shares out to its first terms.
	termDimensions = 24
	// freshDimensions are those that a term gives a node: one for its state, and one for its value.
	freshDimensions = 2
)

// total is the sum of a number of fresh draws. Its first dimension rounds the
// count, and the first terms take width dimensions each.
type total struct {
	Place
	count, each term
	dimension   int
	width       int
}

func (c *compiler) total(s *syntax) (typed, error) {
	if err := s.takes("n", "x"); err != nil {
		return typed{}, err
	}
	count, err := c.compile(s.args[0])
	if err != nil {
		return typed{}, err
	}
	if n, known := count.term.(constant); known && (n < 0 || n > MaxTerms) {
		return typed{}, s.errorf(tooManyTerms)
	}
	c.totals = true
	t := &total{Place: s.Place, count: count.term, dimension: c.reserve(1 + termDimensions)}
	if s.args[1].isNode() {
		v, err := c.number(s.args[1])
		c.use(Input{Node: v.Node, Value: v.Valued, Fresh: true})
		t.each = &fresh{v}
		t.width = freshDimensions
		return typed{term: t}, err
	}
	outer := c.dimensions
	c.dimensions = 0
	each, err := c.compile(s.args[1])
	t.each = each.term
	t.width = c.dimensions
	c.dimensions = outer
	return typed{term: t}, err
}

func (t *total) evaluate(f *Frame, out []float64, at Draws) {
	counts := t.counts(f, at)
	// Totals within this one see how many terms each row has already.
	outer := f.terms
	f.terms = f.columns.take(len(f.rows))
	rows := f.lists.take(len(out))
	places := f.lists.take(len(out))
	for i, row := range at.Rows {
		out[i] = 0
		rows[i] = row
		places[i] = int32(i)
		f.terms[row] = counts[i]
		if outer != nil {
			f.terms[row] *= outer[row]
		}
		if !(f.terms[row] >= 0 && f.terms[row] <= MaxTerms) {
			f.Fail(row, t.Place, tooManyTerms)
		}
		if f.failed(row) {
			counts[i] = 0
		}
	}
	own := &termPoints{outer: at.Points}
	for term := 0; ; term++ {
		left := 0
		for i, place := range places {
			rows[left] = rows[i]
			places[left] = place
			left += simd.One(counts[place] > float64(term))
		}
		rows = rows[:left]
		places = places[:left]
		if left == 0 {
			break
		}
		own.key = points.Mix(uint64(at.First+t.dimension), uint64(term))
		own.first = at.First + t.dimension + 1 + term*t.width
		own.width = min(t.width, termDimensions-term*t.width)
		f.Work += left
		values := f.column(t.each, Draws{Rows: rows, Points: own})
		for i, place := range places {
			out[place] += values[i]
		}
		f.columns.give(values)
	}
	f.columns.give(counts, f.terms)
	f.lists.give(rows, places)
	f.terms = outer
}

// counts evaluates the number of terms, and rounds a fraction up with that chance.
func (t *total) counts(f *Frame, at Draws) []float64 {
	counts := f.column(t.count, at)
	if slices.ContainsFunc(counts, func(n float64) bool { return n != math.Floor(n) }) {
		shares := f.columns.take(len(counts))
		at.Points.Shares(shares, at.First+t.dimension, at.Rows)
		for i, n := range counts {
			if n > 0 {
				counts[i] = math.Floor(n + shares[i])
			}
		}
		f.columns.give(shares)
	}
	return counts
}

// termPoints are the random numbers of one term: width dimensions of the outer
// points, and after them extra ones.
type termPoints struct {
	outer        Points
	first, width int
	key          uint64
}

func (p *termPoints) Shares(out []float64, dimension int, rows []int32) {
	if dimension < p.width {
		p.outer.Shares(out, p.first+dimension, rows)
	} else {
		p.Extra(out, points.Mix(0, uint64(dimension)), rows)
	}
}

func (p *termPoints) Scores(out []float64, dimension int, rows []int32) {
	if dimension < p.width {
		p.outer.Scores(out, p.first+dimension, rows)
		return
	}
	p.Shares(out, dimension, rows)
	table := points.Scores()
	for i, share := range out {
		out[i] = table.Of(uint32(share * (1 << 32)))
	}
}

func (p *termPoints) Extra(out []float64, key uint64, rows []int32) {
	p.outer.Extra(out, points.Mix(p.key, key), rows)
}

// fresh is a node that is drawn again, given its parents.
type fresh struct{ Variable }

func (r *fresh) evaluate(f *Frame, out []float64, at Draws) {
	f.Redraw(r.Node, out, at)
	if !r.Valued {
		for i, state := range out {
			out[i] = r.Numbers[int(state)]
		}
	}
	r.convert(out)
}
