package contract

// Allocate returns n zeros.
func Allocate(n int) []float64 { return make([]float64, n) }
