package netfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/credence/credence/elicit"
)

// element is an XML element. Its methods accept nil, for one that is absent.
type element struct {
	// name is in lower case, because XMLBIF's tags come in either.
	name       string
	attributes []xml.Attr
	content    []byte
	children   []*element
	line       int
}

// all yields the children with one of the names.
func (e *element) all(name string, others ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for i := 0; e != nil && i < len(e.children); i++ {
			child := e.children[i]
			if (child.name == name || slices.Contains(others, child.name)) && !yield(child) {
				return
			}
		}
	}
}

func (e *element) child(name string) *element {
	for child := range e.all(name) {
		return child
	}
	return nil
}

func (e *element) attribute(name string) string {
	for i := 0; e != nil && i < len(e.attributes); i++ {
		if strings.EqualFold(e.attributes[i].Name.Local, name) {
			return e.attributes[i].Value
		}
	}
	return ""
}

func (e *element) value() value {
	if e == nil {
		return value{}
	}
	return value{text: e.content}
}

func (e *element) text() string {
	return strings.ReplaceAll(string(bytes.TrimSpace(e.value().text)), "\r\n", "\n")
}

// parseXML returns a file's root element. Entities that a file declares are not expanded.
// Empty elements with an ignored name may be left out.
func parseXML(m *elicit.Model, text []byte, ignored ...string) (*element, error) {
	p := &xmlParser{ignored: ignored, text: text, reader: bytes.NewReader(text), open: []*element{{}}}
	decoder := xml.NewDecoder(p.reader)
	// Several tools write & as it is, and the text is UTF-8 already, whatever it declares.
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		token, err := decoder.RawToken()
		if err == nil {
			err = p.take(token)
		}
		top := p.top()
		switch syntax, invalid := errors.AsType[*xml.SyntaxError](err); {
		case err == nil:
			continue
		case invalid:
			err = errors.New("it is not valid XML: " + syntax.Msg)
		case err != io.EOF:
		case len(p.open) > 1:
			err = fmt.Errorf("the file ends inside the <%s> that starts on line %d", top.name, top.line)
		case len(top.children) == 0:
			err = errors.New("it is not XML")
		default:
			return top.children[0], nil
		}
		return nil, m.Fault(-1, p.lineAt(text, p.at()), err)
	}
}

type xmlParser struct {
	text   []byte
	reader *bytes.Reader
	lineCounter
	// open are the elements that have started and not ended, under one for the file.
	open    []*element
	parts   int
	ignored []string
}

func (p *xmlParser) at() int { return len(p.text) - p.reader.Len() }

func (p *xmlParser) top() *element { return p.open[len(p.open)-1] }

func (p *xmlParser) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		p.parts++
		if p.parts > maxParts || len(p.open) > maxDepth {
			return errTooManyParts
		}
		e := &element{name: strings.ToLower(token.Name.Local), attributes: token.Attr, line: p.lineAt(p.text, p.at())}
		p.top().children = append(p.top().children, e)
		p.open = append(p.open, e)
		// After <a/> the decoder has still to report the end.
		if p.text[p.at()-2] != '/' {
			p.takePlain()
		}
	case xml.EndElement:
		if len(p.open) == 1 || strings.ToLower(token.Name.Local) != p.top().name {
			return fmt.Errorf("it is not valid XML: </%s> closes nothing that is open here", token.Name.Local)
		}
		p.open = p.open[:len(p.open)-1]
		p.takePlain()
	case xml.CharData:
		p.top().addText(bytes.Clone(token))
	}
	return nil
}

// takePlain takes from under the decoder what needs no decoding, which is most of
// a file: text without entities, end tags, and the elements that are ignored.
func (p *xmlParser) takePlain() {
	at := p.at()
	for {
		text, rest, _ := bytes.Cut(p.text[at:], []byte("<"))
		if bytes.IndexByte(text, '&') >= 0 {
			break
		}
		p.top().addText(text)
		at += len(text)
		tag, _, closed := bytes.Cut(rest, []byte(">"))
		if name, isEnd := bytes.CutPrefix(tag, []byte("/")); closed && isEnd && len(p.open) > 1 && bytes.EqualFold(name, []byte(p.top().name)) {
			p.open = p.open[:len(p.open)-1]
		} else if name, _, _ = bytes.Cut(tag, []byte(" ")); !closed || !slices.Contains(p.ignored, string(name)) || tag[len(tag)-1] != '/' {
			break
		}
		at += len("<>") + len(tag)
	}
	_, _ = p.reader.Seek(int64(at), io.SeekStart) // it stays inside the text
}

// addText ignores text after a child element, which no format gives a meaning.
func (e *element) addText(text []byte) {
	if e.content == nil {
		e.content = slices.Clip(text)
	} else if len(e.children) == 0 {
		e.content = append(e.content, text...)
	}
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}

// element writes a line with an element that holds text.
func (p printer) element(indent, tag, text string) {
	p.put(indent, "<", tag, ">", escapeXML(text), "</", tag, ">\n")
}
