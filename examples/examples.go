// Package examples holds the small sample tables that `credence example`
// writes. All of them are generated; none describes a real project or person.
package examples

import "embed"

//go:embed *.csv
var files embed.FS

// Names lists the sample tables' file names, such as "metrics.csv", in order.
func Names() []string {
	entries, _ := files.ReadDir(".") // an embedded folder can always be read
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Read returns the sample table of one of the Names.
func Read(name string) ([]byte, error) { return files.ReadFile(name) }
