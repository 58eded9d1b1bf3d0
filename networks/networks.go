// Package networks holds the example networks that are built into credence.
package networks

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml
var files embed.FS

// Files returns the example networks, each as a file NAME.yaml.
func Files() fs.FS { return files }
