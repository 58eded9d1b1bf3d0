package examples_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/credence/credence/examples"
)

func Example() {
	content, err := examples.Read("seeds.csv")
	if err != nil {
		log.Fatal(err)
	}
	firstLine, _, _ := strings.Cut(string(content), "\n")
	fmt.Println(firstLine)
	// Output: # Generated data: two made-up experts on the hours of twelve made-up jobs
}
