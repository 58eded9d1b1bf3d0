package examples

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// generateStories makes the stories of some projects. Hours grow a little faster
// than points, and depend on a story's words, its risk, and the luck of its project.
func generateStories(seed uint64, title string, projects []string, storiesEach, id int, finished bool) []byte {
	random := rand.New(rand.NewPCG(seed, 5))
	type factor struct {
		name  string
		hours float64
	}
	verbs := []factor{{"Show", 0.7}, {"Edit", 0.9}, {"Export", 1}, {"Search", 1}, {"Validate", 1.1}, {"Migrate", 1.9}}
	things := []string{"orders", "invoices", "customers", "reports", "payments", "stock levels", "price lists", "returns"}
	places := []string{"in the shop", "in the back office", "on mobile", "for auditors", "for partners", "by region"}
	areas := []factor{{"frontend", 0.85}, {"backend", 1}, {"data", 1.3}}
	risks := []factor{{"low", 0.75}, {"medium", 1}, {"high", 1.5}}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\nid,project,title,area,risk,points,interfaces", title)
	if finished {
		out.WriteString(",hours")
	}
	for p, project := range projects {
		luck := 0.15 * random.NormFloat64()
		for range storiesEach/2 + p*7%(storiesEach+1) {
			verb, area, risk := pick(random, verbs), pick(random, areas), pick(random, risks)
			points, interfaces := pick(random, []float64{1, 2, 2, 3, 3, 5, 5, 8, 13}), pick(random, []float64{0, 0, 1, 1, 2, 4})
			hours := 3 * math.Pow(points, 1.1) * verb.hours * area.hours * risk.hours * (1 + 0.15*interfaces) * math.Exp(luck+0.3*random.NormFloat64())
			fmt.Fprintf(&out, "\nS-%d,%s,%s %s %s,%s,%s,%g,%g", id, project, verb.name, pick(random, things), pick(random, places), area.name, risk.name, points, interfaces)
			if id++; finished {
				fmt.Fprintf(&out, ",%.1f", hours)
			}
		}
	}
	return append(out.Bytes(), '\n')
}

// generateTestCycles makes a cycle of manual tests every other week. Hours follow the
// steps, the share of new cases and the testers' experience; the rest is noise.
func generateTestCycles(seed uint64, title string) []byte {
	random := rand.New(rand.NewPCG(seed, 6))
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\nid,started,cases,steps,new_cases,requirements,platforms,testers,experience,builds,hours\n", title)
	for i := range 60 {
		cases := math.Round(80 * math.Exp(0.6*random.NormFloat64()))
		steps := math.Round(cases * 9 * math.Exp(0.3*random.NormFloat64()))
		newShare, experience := 0.6*random.Float64(), random.IntN(3)
		platforms := 1 + random.IntN(3)
		hours := 0.1 * math.Pow(steps, 0.95) * (1 + newShare) * math.Pow(0.75, float64(experience)) * math.Sqrt(float64(platforms)) * math.Exp(0.15*random.NormFloat64())
		fmt.Fprintf(&out, "C-%d,%d-%02d-%02d,%g,%g,%g,%g,%d,%d,%s,%d,%.1f\n", i+1, 2022+i/24, 1+i/2%12, 1+14*(i%2), cases, steps, math.Round(cases*newShare),
			math.Ceil(cases/4*math.Exp(0.4*random.NormFloat64())), platforms, 2+random.IntN(4), []string{"junior", "intermediate", "senior"}[experience], 1+random.IntN(5), hours)
	}
	return out.Bytes()
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func TestEffortTablesMatchTheirGenerators(t *testing.T) {
	past := []string{"alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine", "rowan", "willow"}
	matchFiles(t, map[string][]byte{
		"stories.csv":     generateStories(1, "# Generated data: the finished user stories of made-up projects", past, 20, 1, true),
		"backlog.csv":     generateStories(2, "# Generated data: user stories still to do, like those of stories.csv", []string{"willow", "yew"}, 8, 301, false),
		"test-cycles.csv": generateTestCycles(1, "# Generated data: made-up cycles of manual functional tests"),
	})
}
