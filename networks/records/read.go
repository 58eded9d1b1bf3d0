package records

import (
	"context"
	"io"

	"github.com/credence/credence/bn"
	"github.com/credence/credence/elicit"
	"github.com/credence/credence/table"
)

// maxFaults ends the reading of a table that is wrong throughout.
const maxFaults = 20

// ReadAll returns the evidence of each row that observes anything. Its error names the faulty rows.
func (b *Binding) ReadAll(ctx context.Context, reader *table.Reader) (all []bn.Evidence, err error) {
	var (
		faults   elicit.Faults
		findings []elicit.Finding
	)
	for len(faults) < maxFaults && ctx.Err() == nil {
		record, err := reader.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if findings, err = b.Findings(findings[:0], record.Cells); err != nil {
			faults = append(faults, &elicit.Fault{Source: reader.Name(), Line: record.Line, Err: err})
		} else if len(findings) > 0 {
			all = append(all, elicit.EvidenceOf(findings))
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return all, faults.Err()
}
