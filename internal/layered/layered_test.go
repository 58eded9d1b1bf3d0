package layered

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// graphOf has boxes of differing heights, whose parents come before them.
func graphOf(count int, parents func(v int) []int) (g Graph) {
	for v := range count {
		g.Sizes, g.Order = append(g.Sizes, Size{180, float64(60 + 20*(v%4))}), append(g.Order, v)
		g.Parents = append(g.Parents, parents(v))
	}
	return g
}

func randomGraph(count int, seed uint64) Graph {
	rng := rand.New(rand.NewPCG(seed, 0))
	return graphOf(count, func(v int) []int { return rng.Perm(v)[:min(v, rng.IntN(4))] })
}

func firstBoxes(count int) []int { return graphOf(count, func(int) []int { return nil }).Order }

func shapes(count int) map[string]Graph {
	return map[string]Graph{
		"random":   randomGraph(count, 1),
		"no arcs":  graphOf(count, func(int) []int { return nil }),
		"chain":    graphOf(count, func(v int) []int { return firstBoxes(v)[max(v-1, 0):] }),
		"fan out":  graphOf(count, func(v int) []int { return firstBoxes(min(v, 1)) }),
		"fan in":   graphOf(count, func(v int) []int { return firstBoxes(v / max(count-1, 1) * v) }),
		"far arcs": graphOf(count, func(v int) []int { return slices.Compact([]int{v / 2, v - 1}[:min(v, 2)]) }),
	}
}

func TestBoxesStayApartAndArcsAvoidThem(t *testing.T) {
	for _, count := range []int{1, 2, 7, 40, 120} {
		for name, g := range shapes(count) {
			d, arcs := Draw(g, 1.6), 0
			inside := func(v int, p Point) bool {
				c, s := d.Corners[v], g.Sizes[v]
				return p.X > c.X && p.X < c.X+s.Width && p.Y >= c.Y && p.Y < c.Y+s.Height
			}
			for v, c := range d.Corners {
				if arcs += len(g.Parents[v]); c.X < 0 || c.X+g.Sizes[v].Width > d.Width || c.Y+g.Sizes[v].Height > d.Height {
					t.Fatalf("%s, %d: box %d at %v is outside %v", name, count, v, c, d.Size)
				}
				for other := range v {
					if o := d.Corners[other]; o.Y == c.Y && max(o.X-c.X, c.X-o.X) < 180+boxGap-1 {
						t.Fatalf("%s, %d: boxes %d and %d touch", name, count, v, other)
					}
				}
			}
			for _, a := range d.Arcs {
				if !slices.Contains(g.Parents[a.To], a.From) || !inside(a.To, a.Route[len(a.Route)-1]) {
					t.Fatalf("%s, %d: %v is no arc of the graph", name, count, a)
				}
				for i, p := range a.Route[:len(a.Route)-1] {
					if a.Route[i+1].Y < p.Y || slices.ContainsFunc(g.Order, func(v int) bool { return inside(v, p) }) {
						t.Fatalf("%s, %d: %v climbs or meets a box", name, count, a)
					}
				}
			}
			if len(d.Arcs) != arcs || !reflect.DeepEqual(d, Draw(g, 1.6)) {
				t.Errorf("%s, %d: %d of %d arcs, or a second drawing differs", name, count, len(d.Arcs), arcs)
			}
		}
	}
}

func TestATreeHasNoCrossings(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	tree := graphOf(60, func(v int) []int { return rng.Perm(v)[:min(v, 1)] })
	grid := newGrid(tree, assignRows(tree, 100))
	before := grid.crossings()
	if grid.untangle(); before == 0 || grid.crossings() != 0 {
		t.Errorf("%d crossings before and %d after", before, grid.crossings())
	}
}

func TestWideRowsAreSplit(t *testing.T) {
	for _, name := range []string{"no arcs", "fan in", "fan out"} {
		if d := Draw(shapes(200)[name], 1.6); d.Width/d.Height < 1 || d.Width/d.Height > 3 {
			t.Errorf("%s: %v is far from the aspect of 1.6", name, d.Size)
		}
	}
}

func Example() {
	d := Draw(Graph{Sizes: []Size{{100, 40}, {100, 40}, {100, 40}}, Parents: [][]int{nil, nil, {0, 1}}, Order: []int{0, 1, 2}}, 1.6)
	fmt.Println(d.Corners)
	fmt.Println(d.Arcs[0].Path(8))
	// Output:
	// [{0 0} {124 0} {62 92}]
	// M50 40C50 62 101 62 101 84
}

func BenchmarkDraw(b *testing.B) {
	for name, g := range shapes(1000) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Draw(g, 1.6)
			}
		})
	}
}
