package evolve_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/credence/credence/evolve"
	"github.com/credence/credence/examples"
	"github.com/credence/credence/table"
)

func ExampleMine() {
	ctx := context.Background()
	file, _ := examples.Read("metrics.csv")
	t, err := table.Read(ctx, table.Options{}, "metrics.csv", bytes.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	modules, err := t.Defects(table.DefectChoice{})
	if err != nil {
		log.Fatal(err)
	}
	mining, err := evolve.Mine(ctx, modules, evolve.RuleSettings{Count: 2, MaxConditions: 2, Folds: 5}, rand.New(rand.NewPCG(1, 0)))
	if err != nil {
		log.Fatal(err)
	}
	for _, rule := range mining.Rules {
		fmt.Printf("%s: %d defective, %d clean\n", rule.Conditions, rule.TP, rule.FP)
	}
	fmt.Println("reliable:", mining.Validation.Reliable)
	// Output:
	// complexity >= 8 and changes >= 7: 66 defective, 93 clean
	// coupling >= 9 and test_coverage <= 48: 36 defective, 22 clean
	// reliable: true
}
