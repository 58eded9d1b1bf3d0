package bn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/credence/credence/bn"
)

func Example() {
	const rain, grass = 0, 1
	engine, err := bn.Compile(&bn.Network{Nodes: []bn.Node{
		{Name: "Rain", States: []string{"no", "yes"}, Table: []float64{0.8, 0.2}},
		{Name: "Grass", States: []string{"dry", "wet"}, Parents: []int{rain}, Table: []float64{0.9, 0.1, 0.2, 0.8}},
	}}, bn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	wet := bn.Evidence{Observed: []bn.Observation{{Node: grass, State: 1}}}
	posterior, err := engine.Posterior(context.Background(), wet)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", posterior.Marginal(rain))
	// Output: [0.333 0.667]
}
