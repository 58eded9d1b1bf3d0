package netfile_test

import (
	"fmt"
	"log"
	"os"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/networks/netfile"
)

func ExampleFormat_Write() {
	file, err := netfile.Parse("risk.net", []byte(`net { }
		node Risk { label = "Risk of delay"; states = ("low" "very high"); }
		potential (Risk) { data = (0.8 0.2); }`))
	if err != nil {
		log.Fatal(err)
	}
	changes, err := netfile.BIF.Write(os.Stdout, file.Model, elicit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(changes.Lost, changes.Renamed)
	// Output:
	// network unknown {
	// }
	// variable Risk {
	//   type discrete [ 2 ] { low, very_high };
	// }
	// probability ( Risk ) {
	//   table 0.8, 0.2;
	// }
	// [labels: Risk] [{Risk very high very_high}]
}
