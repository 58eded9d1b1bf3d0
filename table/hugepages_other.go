//go:build !linux

package table

// large makes a slice that is about to be filled.
func large[T byte | float64](n int) []T { return make([]T, n) }
