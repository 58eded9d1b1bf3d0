// Command credence turns expert judgment and past projects into probabilities.
// Run it with --help for the commands.
package main

import (
	"os"

	"github.com/credence/credence/internal/cli"
	_ "github.com/credence/credence/internal/heap"
	_ "github.com/credence/credence/internal/hugepages"
)

func main() {
	os.Exit(cli.Main())
}
