package netfile

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/credence/credence/elicit"
)

// Format is one way of storing a network.
type Format struct {
	Name string
	// Endings are those of its file names.
	Endings []string
	// read fills in a file whose model has only its source.
	read func(file *File, text []byte) error
	// write returns what the format cannot hold.
	write func(w io.Writer, model *elicit.Model) (lost []string, err error)
}

// The formats.
var (
	YAML = &Format{Name: "YAML", Endings: []string{".yaml", ".yml"}, read: readYAML, write: writeYAML}
	BIF  = &Format{Name: "BIF", Endings: []string{".bif"}, read: readBIF}
)

var formats = []*Format{YAML, BIF}

func formatOf(name string, text []byte) *Format {
	ending := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	for _, format := range formats {
		if slices.Contains(format.Endings, ending) {
			return format
		}
	}
	if word := (&bifScanner{text: text}).word(); bytes.Equal(word, []byte("network")) {
		return BIF
	}
	return YAML
}
