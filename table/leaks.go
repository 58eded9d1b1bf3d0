package table

import "slices"

// unfit says why a column is no metric, if it is none.
func (d *Defects) unfit(c *Column) Reason {
	switch {
	case c.Kind == Date:
		return Dated
	case c.IsProse():
		return FreeText
	case d.Target != nil && d.givesAway(c):
		return Leak
	}
	return ""
}

// givesAway reports whether a column is another record of the defects, such as a
// count of the major ones. A column that is named after defects does so if it is
// set only for defective modules. One of any other name must be set for all of
// them, and for no clean one.
func (d *Defects) givesAway(c *Column) bool {
	namedSo := slices.ContainsFunc(words(c.Name), isDefectWord)
	// The clean modules all have one value: 0, a label, or none.
	firstClean := slices.Index(d.Defective, false)
	if firstClean < 0 {
		return false
	}
	unset := valueBits(c.Values[firstClean])
	defective, set := 0, 0
	for row, value := range c.Values {
		isSet := valueBits(value) != unset
		if isSet && !d.Defective[row] {
			return false
		}
		if d.Defective[row] {
			defective++
		}
		if isSet {
			set++
		}
	}
	const enough = 5
	return set > 0 && namedSo || set >= enough && set == defective && len(c.Values)-defective >= enough
}
