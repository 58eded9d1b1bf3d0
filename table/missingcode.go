package table

// IsMissingCode reports whether a cell is one of the usual codes for a missing value, such as NA or ?.
func IsMissingCode(cell string) bool { return isMissingValue(cell) }
