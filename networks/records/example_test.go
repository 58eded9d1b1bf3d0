package records_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/networks/records"
	"github.com/credence/credence/table"
)

func Example() {
	model := &elicit.Model{Nodes: []elicit.Node{
		{Name: "Size", States: []string{"small", "large"}, Scale: &elicit.Scale{Min: 0, Max: 100}},
		{Name: "Risk", States: []string{"low", "very_high"}},
	}}
	cases := strings.NewReader("size;risk\n12,5;low\nlarge;\nNA;vh\n")
	reader, err := table.NewReader(table.Options{Known: model.NodeNames()}, "cases.csv", cases)
	if err != nil {
		log.Fatal(err)
	}
	binding, err := records.Bind(model, reader.Header(), records.Columns{})
	if err != nil {
		log.Fatal(err)
	}
	evidence, err := binding.ReadAll(context.Background(), reader)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range evidence {
		fmt.Println(e.Observed)
	}
	// Output:
	// [{0 0} {1 0}]
	// [{0 1}]
	// [{1 1}]
}
