package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/credence/credence/internal/textio"
)

// blockBytes is how much a Reader takes from its file at a time.
const blockBytes = 32 << 10

// Record is one row of a file, as text.
type Record struct {
	// Line is the line on which the record starts.
	Line int
	// Cells has a trimmed cell for each column. Only ARFF's ? is read as empty;
	// codes such as NA stay as they are. The next Read reuses the slice, but the
	// strings may be kept.
	Cells []string
}

// Reader reads a table one record at a time. It holds only a block of the file in
// memory, unless that is a workbook.
type Reader struct {
	layout  *layout
	decimal byte
	scanner scanner
	cells   []string
	// margin counts the empty columns to the left of the table.
	margin int

	source io.Reader
	file   *os.File
	// pending was read from the source, but does not yet end in a whole line.
	pending []byte
	drained bool
}

// Open returns a Reader of the file at path, or of Options.Stdin for "-".
func Open(options Options, path string) (*Reader, error) {
	if path == "-" && options.Stdin != nil {
		return NewReader(options, stdinName, options.Stdin)
	}
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", path, pathErr.Err)
	}
	r, err := NewReader(options, path, file)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.file = file
	return r, nil
}

// NewReader reads a stream up to its header; name stands for it in messages. Of
// the options, Missing, Categories and Dates do not apply.
func NewReader(options Options, name string, source io.Reader) (*Reader, error) {
	r := &Reader{decimal: options.Decimal}
	workbook, err := r.start(source, options)
	if err != nil {
		return nil, &Error{File: name, Err: err}
	}
	for {
		r.layout, err = readLayout(name, r.scanner.text, workbook, options)
		// The header and a sample of records may need more than one block.
		if r.drained || len(r.scanner.text) >= MaxRecordBytes || err == nil && !r.layout.body.done() {
			break
		}
		if err := r.refill(); err != nil {
			return nil, &Error{File: name, Err: err}
		}
	}
	if err != nil {
		return nil, err
	}
	r.scanner, r.margin = r.layout.body, r.layout.margin()
	return r, nil
}

// start reads the first block, or all of a workbook.
func (r *Reader) start(source io.Reader, options Options) (workbook bool, err error) {
	if source, err = textio.Unzip(source); err != nil {
		return false, err
	}
	var magic [4]byte
	n, err := io.ReadFull(source, magic[:])
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		return false, err
	}
	r.source = io.MultiReader(bytes.NewReader(magic[:n]), source)
	if isWorkbook(magic[:n]) {
		data, err := textio.ReadAll(r.source, 0, MaxBytes)
		if err == nil {
			r.scanner.text, err = sheetText(data, options)
		}
		r.drained = true
		return true, err
	}
	if magic[0] >= 0xfe {
		// UTF-16 cannot be cut into lines before it is decoded.
		r.source = transform.NewReader(r.source, unicode.BOMOverride(transform.Nop))
	}
	return false, r.refill()
}

// refill adds whole lines to the text that the scanner has not yet read.
func (r *Reader) refill() error {
	rest := r.scanner.text[r.scanner.pos:]
	end := 0
	for end == 0 && !r.drained {
		if len(rest)+len(r.pending) > MaxRecordBytes {
			return fmt.Errorf("a record is longer than the limit of %d MB, or a quotation mark is never closed", MaxRecordBytes>>20)
		}
		if err := r.readBlock(max(blockBytes, min(len(rest)+len(r.pending), MaxRecordBytes/4))); err != nil {
			return err
		}
		// Blank lines wait for what follows them, which decides whether they count.
		filled := bytes.TrimRight(r.pending, " \t\r\n")
		end = bytes.LastIndexAny(filled, "\r\n") + 1
		end = lineEndAfter(filled, len(bytes.TrimRight(filled[:end], " \t\r\n")))
	}
	if r.drained {
		end = len(r.pending)
	}
	lines, err := textio.Decode(r.pending[:end])
	r.scanner.text, r.scanner.pos, r.scanner.filled = rest+string(lines), 0, 0
	r.pending = r.pending[:copy(r.pending, r.pending[end:])]
	return err
}

// lineEndAfter returns the position after the first line end from start on, or 0
// if start is 0.
func lineEndAfter(text []byte, start int) int {
	if start == 0 {
		return 0
	}
	end := start + bytes.IndexAny(text[start:], "\r\n")
	if bytes.HasPrefix(text[end:], []byte("\r\n")) {
		end++
	}
	return end + 1
}

// readBlock adds size bytes to pending, or as many as are left.
func (r *Reader) readBlock(size int) error {
	want := len(r.pending) + size
	if cap(r.pending) < want {
		r.pending = append(make([]byte, 0, want+want/8), r.pending...)
	}
	for len(r.pending) < want {
		n, err := r.source.Read(r.pending[len(r.pending):want])
		if r.pending = r.pending[:len(r.pending)+n]; err == io.EOF {
			r.drained = true
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Name returns the name of the file, for messages.
func (r *Reader) Name() string { return r.layout.file }

// Header returns the columns' names, as the file spells them. Repeats of a name
// end in .1, .2 and so on, and a column without one is "column N".
func (r *Reader) Header() []string { return r.layout.names[r.margin:] }

// DecimalComma reports whether numbers are written as 12,5, going by
// Options.Decimal or the records near the top. Call it before Read.
func (r *Reader) DecimalComma() bool {
	if r.decimal == 0 {
		r.decimal = '.'
		if r.layout.takeSample(); r.layout.sampleMarks().shown() == ',' {
			r.decimal = ','
		}
	}
	return r.decimal == ','
}

// Read returns the next record, or io.EOF after the last.
func (r *Reader) Read() (Record, error) {
	for {
		pos, from := r.scanner.pos, r.scanner.line
		cells, line, err := r.layout.next(&r.scanner, r.cells)
		switch {
		case line > 0:
			r.cells = cells
			return Record{line, cells[r.margin:]}, nil
		case errors.Is(err, errOpenQuote) && !r.drained:
			r.scanner.pos, r.scanner.line = pos, from
		case err != nil:
			return Record{}, err
		case r.drained:
			return Record{}, io.EOF
		}
		if err := r.refill(); err != nil {
			return Record{}, &Error{r.layout.file, r.scanner.line, err}
		}
	}
}

// Close closes the file that Open opened.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
