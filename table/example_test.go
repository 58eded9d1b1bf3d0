package table_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/credence/credence/table"
)

func ExampleRead() {
	const file = `Metrics of release 4

module;loc;comments;bugs
parser;1.250;0,15;3
lexer;310;0,4;0
`
	t, err := table.Read(context.Background(), table.Options{}, "release.csv", strings.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	d, err := t.Defects(table.DefectChoice{})
	if err != nil {
		log.Fatal(err)
	}
	for row := range t.Len() {
		fmt.Println(d.Name.Text(row), d.Size.Values[row], d.Defective[row])
	}
	// Output:
	// parser 1250 true
	// lexer 310 false
}
