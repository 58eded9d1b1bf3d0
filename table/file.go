package table

import (
	"context"
	"io"
	"os"

	"github.com/credence/credence/internal/parallel"
	"github.com/credence/credence/internal/textio"
)

// largeBytes is the size from which reading and allocating are worth a faster way.
const largeBytes = 4 << 20

// readFile is textio.ReadFile, on all cores for a large file that is not packed.
// Every failure is left to textio.ReadFile to meet again and report.
func readFile(ctx context.Context, path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() >= largeBytes && info.Size() <= MaxBytes {
		if data, ok := readInParts(ctx, path, int(info.Size())); ok || ctx.Err() != nil {
			return data, ctx.Err()
		}
	}
	return textio.ReadFile(path, MaxBytes)
}

func readInParts(ctx context.Context, path string, size int) (data []byte, ok bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	var magic [2]byte
	if _, err := io.ReadFull(file, magic[:]); err != nil || string(magic[:]) == "\x1f\x8b" {
		return nil, false
	}
	data = large[byte](size)
	err = parallel.For(ctx, (size+largeBytes-1)/largeBytes, func(part int) error {
		from := part * largeBytes
		_, err := file.ReadAt(data[from:min(from+largeBytes, size)], int64(from))
		return err
	})
	return data, err == nil
}
