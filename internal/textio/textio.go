// Package textio turns files into UTF-8 text: plain or gzipped, with or
// without a byte order mark, in UTF-8, UTF-16 or Windows-1252.
package textio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/gzip"

	"github.com/credence/credence/internal/parallel"
)

// Decode returns a whole file as UTF-8 without a byte order mark. It may return data itself.
func Decode(data []byte) ([]byte, error) { return new(Decoder).Decode(data, false) }

const gzipMagic = "\x1f\x8b"

// Unzip returns a reader of r's content, unpacked if r is gzipped.
func Unzip(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(2); string(magic) == gzipMagic {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

// ReadAll reads r to its end, unpacked if it is gzipped, and refuses content of
// more than limit bytes. sizeHint, if known, saves growing the buffer.
func ReadAll(r io.Reader, sizeHint, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("it is larger than the limit of %d MB", limit>>20)
	if sizeHint > limit {
		return nil, tooLarge
	}
	r, err := Unzip(r)
	if err != nil {
		return nil, err
	}
	// Unlike bytes.Buffer.Grow, make leaves fresh pages untouched until they are read into.
	content := bytes.NewBuffer(make([]byte, 0, sizeHint+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, tooLarge
	}
	return content.Bytes(), nil
}

// ReadFile is ReadAll on a file. Its errors name the file.
func ReadFile(path string, limit int64) ([]byte, error) {
	data, err := readFile(path, limit)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return data, nil
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() <= partBytes || info.Size() > limit {
		return ReadAll(file, info.Size(), limit)
	}
	content, err := readInParts(file, int(info.Size()))
	if err == nil && bytes.HasPrefix(content, []byte(gzipMagic)) {
		return ReadAll(bytes.NewReader(content), info.Size(), limit)
	}
	return content, err
}

// partBytes is how much of a large file one job reads.
const partBytes = 256 << 10

// readInParts reads on all cores, since most of the time goes into getting fresh memory.
func readInParts(file *os.File, size int) ([]byte, error) {
	content := make([]byte, size)
	return content, parallel.For(context.Background(), (size+partBytes-1)/partBytes, func(i int) error {
		start := i * partBytes
		_, err := file.ReadAt(content[start:min(start+partBytes, size)], int64(start))
		if err == io.EOF {
			return errors.New("it became shorter while it was read")
		}
		return err
	})
}
