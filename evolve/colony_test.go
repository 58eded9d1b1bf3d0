package evolve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func ExampleColony() {
	// The peak is at c = 100 and 7 clusters.
	quality := func(p []float64) (float64, error) {
		return -math.Abs(math.Log10(p[0])-2) - math.Abs(p[1]-7), nil
	}
	dimensions := []ColonyDimension{{Low: 1e-3, High: 1e6, Log: true}, {Low: 1, High: 30, Integer: true}}
	result, _ := Colony(context.Background(), dimensions, quality, ColonySettings{}, rand.New(rand.NewPCG(1, 2)))
	fmt.Printf("c=%.0f clusters=%v after %d cycles\n", result.Best[0], result.Best[1], len(result.History))
	// Output: c=100 clusters=7 after 50 cycles
}

func colonyOnRastrigin(t *testing.T, seed uint64) ColonyResult {
	rastrigin := func(p []float64) (float64, error) {
		sum := 0.0
		for _, x := range p {
			sum += x*x + 10 - 10*math.Cos(2*math.Pi*x)
		}
		return -sum, nil
	}
	dimensions := slices.Repeat([]ColonyDimension{{Low: -5.12, High: 5.12}}, 2)
	result, err := Colony(t.Context(), dimensions, rastrigin, ColonySettings{}, rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestColonyEscapesLocalPeaks(t *testing.T) {
	found := 0
	for seed := range uint64(20) {
		result := colonyOnRastrigin(t, seed)
		if !slices.IsSorted(result.History) || result.History[49] != result.Value {
			t.Fatalf("history %v does not rise to %v", result.History, result.Value)
		}
		if result.Value > -0.1 { // every other peak is below -0.99
			found++
		}
	}
	if found < 17 {
		t.Errorf("found the highest peak for %d seeds of 20", found)
	}
}

func TestColonyIsTheSameOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := colonyOnRastrigin(t, 1)
	runtime.GOMAXPROCS(7)
	if many := colonyOnRastrigin(t, 1); !reflect.DeepEqual(one, many) {
		t.Errorf("one core gave %v, seven gave %v", one, many)
	}
}

func TestColonyOnAPlateau(t *testing.T) {
	var calls atomic.Int64
	flat := func(p []float64) (float64, error) {
		calls.Add(1)
		if p[0] != math.Trunc(p[0]) || p[0] < 2 || p[0] > 5 {
			t.Errorf("tried %v", p)
		}
		return 0.5, nil
	}
	cycles := 0
	settings := ColonySettings{Start: []float64{3}, Progress: func(cycle, _ int, _ float64) { cycles = cycle }}
	result, err := Colony(t.Context(), []ColonyDimension{{Low: 1.5, High: 5, Integer: true, Log: true}}, flat, settings, rand.New(rand.NewPCG(1, 0)))
	if err != nil || result.Best[0] != 3 || calls.Load() != 4 || result.Evaluations != 4 || cycles != 50 {
		t.Errorf("got %+v, %v after %d calls and %d cycles", result, err, calls.Load(), cycles)
	}
	// 1,000 failed trials, and a source is left after 10 of them or a few more.
	if result.Scouts < 70 || result.Scouts > 100 {
		t.Errorf("%d scouts", result.Scouts)
	}
}

func TestColonyOnlookersFollowFitness(t *testing.T) {
	c := colony{random: rand.New(rand.NewPCG(1, 0)), sources: []foodSource{{value: 2}, {value: math.Inf(-1)}, {value: 0}}}
	var visits [3]int
	for range 4000 {
		for _, i := range c.onlookers() {
			visits[i]++
		}
	}
	if visits[1] != 0 || math.Abs(float64(visits[0])/float64(visits[2])-3) > 0.2 {
		t.Errorf("visits %v are not as 3 : 0 : 1", visits)
	}
}

func TestColonyFailures(t *testing.T) {
	unit, random := []ColonyDimension{{High: 1}}, rand.New(rand.NewPCG(1, 0))
	useless := func([]float64) (float64, error) { return math.NaN(), nil }
	for _, dimensions := range [][]ColonyDimension{unit, nil, {{High: 1, Log: true}}, {{Low: 2, High: 1}}, {{Low: 0.2, High: 0.8, Integer: true}}} {
		if _, err := Colony(t.Context(), dimensions, useless, ColonySettings{}, random); err == nil {
			t.Errorf("no error for %v", dimensions)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	interrupt := func([]float64) (float64, error) { cancel(); return 0, nil }
	if _, err := Colony(ctx, unit, interrupt, ColonySettings{}, random); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
}
