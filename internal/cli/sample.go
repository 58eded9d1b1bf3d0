package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/credence/credence/internal/report"
)

func sampleCommand() command {
	return command{
		name: "sample", args: "NET", summary: "draw random cases from a network, as CSV",
		examples: []string{"credence sample release.yaml -n 1000 -o cases.csv", "credence sample effort.yaml -n 5 --seed 2"},
		flags: append([]cli.Flag{
			&cli.IntFlag{Name: "rows", Aliases: []string{"n"}, Value: 100, Usage: "draw this `number` of cases"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to this `file` instead of standard output"},
			interventionFlag(),
		}, panelFlags()...),
		run: runSample,
	}
}

func runSample(c *call) error {
	if c.Int("rows") < 0 || c.Int("rows") > maxSamples {
		return usagef("-n must be from 0 to %d", maxSamples)
	}
	panel, err := c.loadPanel(c.args[0])
	if err != nil {
		return err
	}
	for _, note := range report.AssumptionNotes(panel.Assumptions()) {
		c.note("%s", note)
	}
	var states []int
	random := c.random()
	return c.writeOutput(c.String("output"), c.args, func(w io.Writer) error {
		return report.WriteSamples(w, c.format, panel.Model, c.Int("rows"), func() ([]int, error) {
			states = panel.Sample(random, states)
			return states, c.Context.Context.Err()
		})
	})
}
