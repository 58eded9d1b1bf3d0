package netfile

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/credence/credence/internal/textio"
)

// charset is the encoding that a file was saved in.
type charset struct{ encoding.Encoding }

// decodeReversibly returns a file's text, and the encoding that gives its bytes back.
func decodeReversibly(data []byte) ([]byte, charset, error) {
	text, err := textio.Decode(data)
	if err != nil {
		return nil, charset{}, err
	}
	for _, candidate := range []encoding.Encoding{
		encoding.Nop, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if again, err := (charset{candidate}).encode(text); err == nil && bytes.Equal(again, data) {
			return text, charset{candidate}, nil
		}
	}
	return nil, charset{}, errors.New("it has bytes that are not text, and would lose them; save it as UTF-8")
}

func (c charset) encode(text []byte) ([]byte, error) { return c.NewEncoder().Bytes(text) }

// holds reports whether text can be written without escapes.
func (c charset) holds(text string) bool {
	if c.Encoding != charmap.Windows1252 {
		return true
	}
	_, err := c.encode([]byte(text))
	return err == nil
}
