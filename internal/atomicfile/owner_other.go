//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// keepOwner does nothing where new files inherit their access from the folder.
func keepOwner(*os.File, fs.FileInfo) {}
