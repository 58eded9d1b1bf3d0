package names

import (
	"strings"
	"sync"
)

// Index answers Find in constant time, for long lists. It is safe for use from
// several goroutines.
type Index struct {
	known  []string
	exact  map[string]int
	folded func() map[string]int
}

// NewIndex indexes known. Of repeated names, the first counts.
func NewIndex(known []string) *Index {
	index := &Index{known: known, exact: make(map[string]int, len(known))}
	for i := len(known) - 1; i >= 0; i-- {
		index.exact[known[i]] = i
	}
	index.folded = sync.OnceValue(func() map[string]int {
		folded := make(map[string]int, len(known))
		for i, name := range known {
			key := strings.ToLower(name)
			if _, taken := folded[key]; taken {
				i = -1
			}
			folded[key] = i
		}
		return folded
	})
	return index
}

// Find is like the function Find.
func (x *Index) Find(name string) int {
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.folded()[strings.ToLower(name)]; ok {
		return i
	}
	return -1
}

// Match is like the function Match.
func (x *Index) Match(kind, name string) (int, error) {
	if i := x.Find(name); i >= 0 {
		return i, nil
	}
	return -1, Unknown(kind, name, x.known)
}
