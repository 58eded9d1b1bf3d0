package examples

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

// generateMetrics makes a release of 600 modules. Defects grow mildly with size,
// and sharply in complex modules that change often and in coupled ones with few tests.
func generateMetrics(seed uint64, title string) []byte {
	random := rand.New(rand.NewPCG(seed, 4))
	spread := func(median, sigma float64) float64 { return median * math.Exp(sigma*random.NormFloat64()) }
	layers := []string{"api", "core", "storage", "ui"}
	subjects := []string{"account", "audit", "billing", "cache", "catalog", "export", "invoice", "order", "report", "search", "session", "stock", "tax", "upload", "user"}
	roles := []string{"builder", "client", "codec", "filter", "handler", "index", "mapper", "parser", "queue", "store"}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\nmodule,layer,loc,complexity,coupling,changes,authors,test_coverage,bugs\n", title)
	for _, layer := range layers {
		for _, subject := range subjects {
			for _, role := range roles {
				loc := math.Ceil(spread(140, 0.8))
				complexity := math.Ceil(spread(2.2*math.Sqrt(loc)/2, 0.5))
				coupling := math.Round(spread(6, 0.6))
				changes := math.Floor(spread(5, 0.9))
				authors := math.Ceil(spread(math.Sqrt(changes+1)/1.5, 0.4))
				coverage := math.Round(100 / (1 + spread(0.6, 1.1)))
				rate := 0.03 + loc/8000
				if complexity >= 15 && changes >= 7 {
					rate += 1.1
				}
				if coupling >= 9 && coverage <= 50 {
					rate += 0.9
				}
				bugs := 0
				for wait := random.ExpFloat64(); wait < rate; wait += random.ExpFloat64() {
					bugs++
				}
				fmt.Fprintf(&out, "%s/%s_%s,%s,%g,%g,%g,%g,%g,%g,%d\n", layer, subject, role, layer, loc, complexity, coupling, changes, authors, coverage, bugs)
			}
		}
	}
	return out.Bytes()
}

func TestMetricsMatchTheirGenerator(t *testing.T) {
	matchFiles(t, map[string][]byte{
		"metrics.csv":      generateMetrics(1, "# Generated data: the modules of a made-up release"),
		"metrics-next.csv": generateMetrics(2, "# Generated data: the release after that of metrics.csv"),
	})
}

// matchFiles writes the files anew if CREDENCE_REGENERATE is set.
func matchFiles(t *testing.T, generated map[string][]byte) {
	t.Helper()
	for name, want := range generated {
		if os.Getenv("CREDENCE_REGENERATE") != "" {
			if err := os.WriteFile(name, want, 0o644); err != nil {
				t.Fatal(err)
			}
		} else if got, err := Read(name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs from what its generator makes (%v)", name, err)
		}
	}
}
