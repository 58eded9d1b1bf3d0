package table

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/credence/credence/internal/number"
)

// Releases says which release of one project each row of a table describes.
type Releases struct {
	// Names run from the earliest release to the latest.
	Names []string
	// Of has each row's position in Names.
	Of []int
	// Column is the one that tells the releases apart. It is nil if each is a file.
	Column *Column
}

// Rows lists the rows of the releases from first up to end.
func (r *Releases) Rows(first, end int) []int {
	return RowsWhere(len(r.Of), func(row int) bool { return first <= r.Of[row] && r.Of[row] < end })
}

// Latest lists the rows of the last release.
func (r *Releases) Latest() []int { return r.Rows(len(r.Names)-1, len(r.Names)) }

// Holdout is the rows to learn from, and those to test on.
type Holdout struct{ Train, Test []int }

// Forward holds out each of the latest releases, at most as many as given, to learn from all
// before it. It passes over a release unless both sides have both classes. r may be nil.
func (r *Releases) Forward(most int, classes []bool) (holdouts []Holdout) {
	if r == nil {
		return nil
	}
	mixed := func(rows []int) bool {
		return slices.ContainsFunc(rows, func(row int) bool { return classes[row] != classes[rows[0]] })
	}
	for release := max(1, len(r.Names)-most); release < len(r.Names); release++ {
		if h := (Holdout{r.Rows(0, release), r.Rows(release, release+1)}); mixed(h.Train) && mixed(h.Test) {
			holdouts = append(holdouts, h)
		}
	}
	return holdouts
}

// Describe says in words which releases Forward held out.
func (r *Releases) Describe(holdouts []Holdout) string {
	noun := "later release"
	if r.Column != nil && r.Column.Kind == Date {
		noun = "later snapshot"
	}
	first, last := r.Names[r.Of[holdouts[0].Test[0]]], r.Names[r.Of[holdouts[len(holdouts)-1].Test[0]]]
	if len(holdouts) == 1 {
		return fmt.Sprintf("the %s %s", noun, first)
	}
	return fmt.Sprintf("%s, %s to %s", number.Count(len(holdouts), noun), first, last)
}

// Releases returns a table's snapshots or, if it was read from several files, those files in
// their order. It is nil for a table of one release.
func (t *Table) Releases() *Releases {
	r := &Releases{Of: make([]int, t.Len())}
	for row := range r.Of {
		if row == 0 || t.File(row) != t.File(row-1) {
			r.Names = append(r.Names, t.File(row))
		}
		r.Of[row] = len(r.Names) - 1
	}
	if len(r.Names) > 1 {
		return r
	}
	return t.Snapshots()
}

// Snapshots returns the releases by a column of dates or versions, under several of whose
// values the same modules come again. It is nil if there is no such column.
func (t *Table) Snapshots() *Releases {
	for _, c := range t.Columns {
		if c.Kind != Date && !isVersionName(c.Name) && !slices.Contains(words(c.Name), "snapshot") || c.filled() < t.Len() {
			continue
		}
		if r := releasesBy(c); r != nil && t.repeatsModules(r) {
			return r
		}
	}
	return nil
}

// releasesBy orders a column's values: dates by time, versions by their numbers, and others as first met.
func releasesBy(c *Column) *Releases {
	const mostReleases = 200
	var firstRows []int
	positions := map[string]int{}
	for row := range c.Values {
		if _, met := positions[c.Text(row)]; !met {
			positions[c.Text(row)] = 0
			firstRows = append(firstRows, row)
		}
		if len(firstRows) > mostReleases {
			return nil
		}
	}
	if len(firstRows) < 2 {
		return nil
	}
	if c.Kind == Date {
		slices.SortStableFunc(firstRows, func(a, b int) int { return cmp.Compare(c.Values[a], c.Values[b]) })
	} else if !slices.ContainsFunc(firstRows, func(row int) bool { return versionNumbers(c.Text(row)) == nil }) {
		slices.SortStableFunc(firstRows, func(a, b int) int { return slices.Compare(versionNumbers(c.Text(a)), versionNumbers(c.Text(b))) })
	}
	r := &Releases{Column: c, Of: make([]int, len(c.Values))}
	for i, row := range firstRows {
		positions[c.Text(row)] = i
		r.Names = append(r.Names, c.Text(row))
	}
	for row := range r.Of {
		r.Of[row] = positions[c.Text(row)]
	}
	return r
}

// versionNumbers returns 1, 10 and 2 for v1.10.2.
func versionNumbers(version string) (numbers []int) {
	for _, word := range words(version) {
		if n, err := strconv.Atoi(word); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// repeatsModules reports whether a good part of the rows name a module that another release has too.
func (t *Table) repeatsModules(r *Releases) bool {
	name := t.nameColumnIn(r.Latest())
	if name == nil || name == r.Column {
		return false
	}
	_, modules := Groups(name)
	return 5*(t.Len()-modules) >= t.Len()
}

// nameColumnIn is NameColumn as it would be for some of the rows.
func (t *Table) nameColumnIn(rows []int) *Column {
	var candidates []*Column
	for _, c := range t.Columns {
		if c.Kind == Category {
			cells := make([]string, len(rows))
			for i, row := range rows {
				cells[i] = c.Text(row)
			}
			candidates = append(candidates, NewCategory(c.Name, cells))
		}
	}
	if name := New(t.Name, candidates...).NameColumn(); name != nil && 2*len(name.Levels) > len(rows) {
		return t.Find(name.Name)
	}
	return nil
}

// ModuleColumn is NameColumn for a table that may hold several releases, and so each name several times.
func (t *Table) ModuleColumn() *Column { return t.moduleColumn(t.Releases()) }

func (t *Table) moduleColumn(r *Releases) *Column {
	if r != nil {
		if name := t.nameColumnIn(r.Latest()); name != nil {
			return name
		}
	}
	// Snapshots may also stand below each other with nothing to tell them apart.
	const fewestModules = 12
	for _, c := range t.Columns {
		named := slices.Contains([]string{"file", "filename", "filepath", "path", "class", "classname"}, squeeze(c.Name))
		if c.Kind == Category && named && len(c.Levels) >= fewestModules && !c.IsIdentifier() && strings.ContainsAny(c.Levels[0], `./\`) {
			return c
		}
	}
	return t.NameColumn()
}

// Fingerprint tells some rows from others by their cells in a target and other columns, in any order of either.
func (t *Table) Fingerprint(target string, columns []string, rows []int) string {
	const enoughColumns = 4
	columns = slices.Sorted(slices.Values(columns))
	var found []*Column
	for _, name := range append(columns[:min(len(columns), enoughColumns)], target) {
		if c := t.Find(name); c != nil {
			found = append(found, c)
		}
	}
	var sum uint64
	hash := fnv.New64a()
	for _, row := range rows {
		if len(found) == 0 || found[len(found)-1].Missing(row) {
			continue
		}
		hash.Reset()
		for _, c := range found {
			_, _ = io.WriteString(hash, c.Text(row)+"\x00") // a hash takes all that it is given
		}
		sum += hash.Sum64()
	}
	return strconv.FormatUint(sum, 36)
}

// Fingerprints returns the Fingerprint of all rows, and that of each release if there are several.
func (t *Table) Fingerprints(target string, columns []string, releases *Releases) []string {
	all := []string{t.Fingerprint(target, columns, RowsWhere(t.Len(), func(int) bool { return true }))}
	for i := 0; releases != nil && i < len(releases.Names); i++ {
		all = append(all, t.Fingerprint(target, columns, releases.Rows(i, i+1)))
	}
	return all
}
