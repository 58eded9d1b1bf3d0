package report

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/credence/credence/cmd/credence/internal/report/document"
	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/number"
	"github.com/credence/credence/networks/records"
)

// CaseWriter writes the answers for a table of cases as they come. Its Render
// and Emit are those of a [records.Stream].
type CaseWriter struct {
	out     *bufio.Writer
	format  Format
	encoder *answerEncoder
	// others are the table's columns that are carried along.
	others []string
	// width is the number of CSV columns that Render fills.
	width, count int
}

// NewCaseWriter starts the output for a question. Call Flush at the end.
func NewCaseWriter(w io.Writer, format Format, model *elicit.Model, question elicit.Question, others []string) *CaseWriter {
	c := &CaseWriter{out: bufio.NewWriterSize(w, 1<<16), format: format, others: others}
	switch format {
	case FormatJSON:
		c.encoder = newAnswerEncoder(model)
	case FormatCSV:
		columns := caseColumns(model, question)
		c.width = len(columns)
		c.writeCSV(slices.Concat([]string{"line"}, others, []string{"error"}, columns), '\n')
	}
	return c
}

func caseColumns(m *elicit.Model, question elicit.Question) []string {
	columns := []string{"log_evidence"}
	for _, v := range question.Nodes {
		n := &m.Nodes[v]
		add := func(join string, suffixes []string) {
			for _, suffix := range suffixes {
				columns = append(columns, n.Name+join+suffix)
			}
		}
		add("=", n.States)
		if n.Scale != nil {
			add(":", summaryColumns(question))
		}
		if question.Reduced && m.HasCases(v) {
			add(":reduced=", n.States)
		}
		if question.MostProbable {
			add(":", []string{"mpe"})
		}
	}
	return columns
}

var csvBuffers = sync.Pool{New: func() any { return bufio.NewWriter(nil) }}

// appendCSV appends cells without a line end.
func appendCSV(buffer []byte, cells []string) []byte {
	out := bytes.NewBuffer(buffer)
	// A CSV writer takes over a buffered one, in place of making its own for each row.
	buffered := csvBuffers.Get().(*bufio.Writer)
	defer csvBuffers.Put(buffered)
	buffered.Reset(out)
	_ = writeCSV(buffered, func(row func(...string)) { row(cells...) }) // a buffer cannot fail
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func (c *CaseWriter) writeCSV(cells []string, end byte) {
	_, _ = c.out.Write(append(appendCSV(c.out.AvailableBuffer(), cells), end)) // the next write or Flush reports the error
}

// Render appends the part of a case's output that depends only on its answer.
func (c *CaseWriter) Render(buffer []byte, r *elicit.Result) []byte {
	switch c.format {
	case FormatJSON:
		return append(c.encoder.appendMembers(buffer, r), "}\n"...)
	case FormatCSV:
		return append(appendCaseCells(buffer, r), '\n')
	}
	var d document.Document
	Answers{r}.describeNodes(&d)
	return append(append(buffer, d.String()...), '\n')
}

func appendCaseCells(buffer []byte, r *elicit.Result) []byte {
	buffer = number.AppendExact(buffer, r.LogEvidence)
	for _, v := range r.Nodes {
		n := &r.Panel.Model.Nodes[v]
		for _, p := range r.Marginal(v) {
			buffer = number.AppendExact(append(buffer, ','), p)
		}
		var more []string
		if n.Scale != nil {
			more = summarize(r, r.Answer, v).cells(r.Question)
		}
		if r.Reduced != nil && r.Panel.Model.HasCases(v) {
			for state := range n.States {
				more = append(more, exactAt(r.Reduced[v], state))
			}
		}
		if r.MostProbable != nil {
			more = append(more, stateName(n, r.MostProbable[v]))
		}
		if more != nil {
			buffer = appendCSV(append(buffer, ','), more)
		}
	}
	return buffer
}

// Emit writes one case.
func (c *CaseWriter) Emit(row *records.Row) error {
	c.count++
	rest := row.Rendered
	switch c.format {
	case FormatJSON:
		head := append(c.out.AvailableBuffer(), '{')
		if len(c.others) > 0 {
			head = append(head, `"columns":{`...)
			for i, name := range c.others {
				head = append(appendString(appendKey(head, name), row.Others[i]), ',')
			}
			head = append(closeObject(head), ',')
		}
		if row.Err != nil {
			head = appendString(append(head, `"error":`...), row.Err.Error())
			head = append(strconv.AppendInt(append(head, `,"line":`...), int64(row.Line), 10), "}\n"...)
		}
		_, _ = c.out.Write(head)
	case FormatCSV:
		if row.Err != nil {
			c.writeCSV(slices.Concat([]string{strconv.Itoa(row.Line)}, row.Others, []string{row.Err.Error()}, make([]string, c.width)), '\n')
		} else {
			c.writeCSV(slices.Concat([]string{strconv.Itoa(row.Line)}, row.Others, []string{""}), ',')
		}
	case FormatText:
		c.emitHeading(row)
	}
	_, err := c.out.Write(rest)
	return err
}

func (c *CaseWriter) emitHeading(row *records.Row) {
	var d document.Document
	d.Line("Case %d (line %d)", c.count, row.Line)
	for i, name := range c.others {
		d.Line("%s: %s", name, row.Others[i])
	}
	if row.Err != nil {
		d.Paragraph("No answer: %v", row.Err)
		d.Line("")
	}
	_, _ = c.out.WriteString(d.String()) // the next write or Flush reports the error
}

// Flush writes what is buffered.
func (c *CaseWriter) Flush() error { return c.out.Flush() }
