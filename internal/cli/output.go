package cli

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/credence/credence/internal/atomicfile"
)

// protectInputs refuses an output that is one of the inputs, under any name.
func protectInputs(output string, inputs ...string) error {
	target, err := os.Stat(output)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		if source, err := os.Stat(input); err == nil && os.SameFile(source, target) {
			return usagef("%s is an input, and would be lost; name another file for the output", output)
		}
	}
	return nil
}

// writeOutput hands fill a file that is replaced atomically, or standard output for "" and "-".
// A name that ends in .gz packs it.
func (c *call) writeOutput(output string, inputs []string, fill func(io.Writer) error) error {
	if output == "" || output == "-" {
		return fill(c.stdout)
	}
	if err := protectInputs(output, inputs...); err != nil {
		return err
	}
	if !isPacked(output) {
		return atomicfile.WriteFunc(output, fill)
	}
	return atomicfile.WriteFunc(output, func(w io.Writer) error {
		packer := gzip.NewWriter(w)
		return errors.Join(fill(packer), packer.Close())
	})
}

func isPacked(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }
