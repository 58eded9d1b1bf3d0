package records

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/credence/credence/table"
)

func TestQuantileLevel(t *testing.T) {
	for name, want := range map[string]float64{
		"q05": 0.05, "Q5": 0.05, "p 10": 0.1, "95 %": 0.95, "q0.25": 0.25, "q025": 0.025, "q975": 0.975, "q2,5": 0.025, "0.5%": 0.005, "Median": 0.5,
		"q100": 0, "q0": 0, "50": 0, "question": 0, "p": 0, "q-5": 0,
	} {
		if got := quantileLevel(name); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func FuzzSeeds(f *testing.F) {
	f.Add([]byte("expert,question,scale,q05,q50,q95,realization\na,x,log,1,2,9,3\na,y,uni,-1,0,1e9,5\nb,x,log,2,4,5,3\nb,y,uni,,,,5\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := table.Read(t.Context(), table.Options{Categories: SeedLabels()}, "seeds.csv", bytes.NewReader(data))
		if err != nil {
			return
		}
		seeds, _, err := Seeds(read)
		if err != nil {
			return
		}
		if calibration, err := seeds.Calibrate(t.Context()); err == nil {
			if _, err := json.Marshal(calibration); err != nil {
				t.Fatalf("%v in %+v", err, calibration) // JSON has no NaN
			}
		}
	})
}
