package textio

import (
	"bytes"
	"compress/gzip"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestReadFileGivesEveryByte(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, size := range []int{0, partBytes, partBytes + 1, 3 * partBytes, 3*partBytes + 17} {
		want := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(want)
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(want)
		_ = packer.Close()
		for _, stored := range [][]byte{want, packed.Bytes()} {
			if err := os.WriteFile(path, stored, 0o600); err != nil {
				t.Fatal(err)
			}
			if got, err := ReadFile(path, 1<<20); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%d bytes stored as %d give %d, and %v", size, len(stored), len(got), err)
			}
			if _, err := ReadFile(path, int64(size-1)); err == nil {
				t.Errorf("%d bytes stored as %d pass a lower limit", size, len(stored))
			}
		}
	}
}
