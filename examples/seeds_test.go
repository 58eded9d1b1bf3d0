package examples

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/credence/credence/internal/number"
)

// generateSeeds makes the answers of panel.yaml's two experts about the hours of
// twelve past jobs. Both are surer than their errors warrant, and the developer
// also guesses low.
func generateSeeds() []byte {
	const z95 = 1.645
	random := rand.New(rand.NewPCG(1, 3))
	var hours [12]float64
	for i := range hours {
		hours[i] = math.Round(600 * math.Exp(0.9*random.NormFloat64()))
	}
	var out bytes.Buffer
	out.WriteString("# Generated data: two made-up experts on the hours of twelve made-up jobs\nexpert,question,scale,q05,q50,q95,realization\n")
	for _, expert := range []struct {
		name                string
		bias, noise, stated float64
	}{{"architect", 0, 0.45, 0.3}, {"developer", -0.05, 0.3, 0.2}} {
		for i, truth := range hours {
			median := truth * math.Exp(expert.bias+expert.noise*random.NormFloat64())
			quantile := func(z float64) string { return number.Short(10 * math.Round(median*math.Exp(z*expert.stated)/10)) }
			fmt.Fprintf(&out, "%s,job %d,log,%s,%s,%s,%g\n", expert.name, i+1, quantile(-z95), quantile(0), quantile(z95), truth)
		}
	}
	return out.Bytes()
}

func TestSeedsMatchTheirGenerator(t *testing.T) {
	matchFiles(t, map[string][]byte{"seeds.csv": generateSeeds()})
}
