package models

import (
	"math/rand/v2"
	"slices"

	"github.com/credence/credence/internal/number"
	"github.com/credence/credence/table"
)

// Clean keeps only the first record of each item. Of modules it also removes the
// incomplete ones and, as Costa Neto (2013) did, a random one of the other class for each.
func (d *Dataset) Clean(random *rand.Rand) error {
	inputs, records := d.inputColumns(), d.records()
	var kept [2][]int
	var incomplete [2]int
	met := map[[2]int]bool{}
	for row := range d.Table.Len() {
		class := 0
		if d.Task == Defects && d.Y != nil {
			class = int(d.Y[row])
		}
		if records != nil {
			record := [2]int{records[row], class}
			if met[record] {
				continue
			}
			met[record] = true
		}
		if d.Task == Defects && slices.ContainsFunc(inputs, func(c *table.Column) bool { return c.Missing(row) }) {
			incomplete[class]++
		} else {
			kept[class] = append(kept[class], row)
		}
	}
	balancing := 0
	for class, rows := range kept {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		dropped := min(len(rows), incomplete[1-class])
		kept[class], balancing = rows[dropped:], balancing+dropped
	}
	rows := slices.Concat(kept[:]...)
	if len(rows) == 0 {
		return d.errorf("cleaning leaves no row; leave out the columns with many missing values")
	}
	repeats := d.Table.Len() - len(rows) - balancing - incomplete[0] - incomplete[1]
	if d.Task == Defects {
		d.note("Cleaning removed %s, %s and %d of the other class.", number.Count(repeats, "duplicate"), number.Count(incomplete[0]+incomplete[1], "incomplete row"), balancing)
	} else {
		d.note("Cleaning removed %s.", number.Count(repeats, "repeated record"))
	}
	slices.Sort(rows)
	d.keepRows(rows)
	return nil
}
