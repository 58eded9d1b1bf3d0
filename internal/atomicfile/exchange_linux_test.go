package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteIfKeepsAnEditMadeAfterItsFirstCheck(t *testing.T) {
	dir := t.TempDir()
	path, other := filepath.Join(dir, "file"), filepath.Join(t.TempDir(), "other")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o644), os.WriteFile(other, []byte("old"), 0o644)); err != nil {
		t.Fatal(err)
	}
	if err := exchange(path, other); err != nil {
		t.Skip("this file system cannot exchange files:", err)
	}
	edited := errors.New("edited")
	err := WriteIf(path, []byte("new"), func(old string) error {
		if content, _ := os.ReadFile(old); string(content) != "old" {
			return edited
		}
		return os.WriteFile(path, []byte("an edit"), 0o644)
	})
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); !errors.Is(err, edited) || string(content) != "an edit" || len(files) != 1 {
		t.Errorf("got %v, with %q among %v", err, content, files)
	}
}
