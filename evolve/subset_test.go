package evolve

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// plantedSubset gives a point for each of the items 1, 4 and 9, and takes a little for any other.
func plantedSubset(items []int) (float64, error) {
	value := 0.0
	for _, item := range items {
		if item == 1 || item == 4 || item == 9 {
			value++
		} else {
			value -= 0.25
		}
	}
	return value, nil
}

func ExampleSubsetSearch() {
	result, _ := SubsetSearch(context.Background(), 12, plantedSubset, SubsetSettings{}, rand.New(rand.NewPCG(1, 2)))
	fmt.Println(result.Best.Items, result.Best.Value)
	// Output: [1 4 9] 3
}

func TestSubsetSearchFindsPlantedItems(t *testing.T) {
	found := 0
	for seed := range uint64(20) {
		result, err := SubsetSearch(t.Context(), 20, plantedSubset, SubsetSettings{}, rand.New(rand.NewPCG(seed, 0)))
		if err != nil || len(result.History) != 20 || !slices.IsSorted(result.History) {
			t.Fatalf("history %v, error %v", result.History, err)
		}
		seen := map[string]bool{}
		for _, trial := range result.Trials {
			key := fmt.Sprint(trial.Items)
			if want, _ := plantedSubset(trial.Items); seen[key] || len(trial.Items) == 0 || trial.Value != want {
				t.Fatalf("trial %v is repeated, empty or misreported", trial)
			}
			seen[key] = true
		}
		if slices.Equal(result.Best.Items, []int{1, 4, 9}) {
			found++
		}
	}
	if found < 18 {
		t.Errorf("found the best of a million subsets for %d seeds of 20", found)
	}
}

func TestSubsetSearchPrefersFewerItems(t *testing.T) {
	for _, n := range []int{1, 2, 8} {
		result, err := SubsetSearch(t.Context(), n, func([]int) (float64, error) { return 1, nil }, SubsetSettings{}, rand.New(rand.NewPCG(1, 0)))
		if err != nil || len(result.Best.Items) != 1 {
			t.Errorf("of %d items: %v, %v", n, result.Best, err)
		}
	}
}

func TestSubsetSearchPassesErrorsOn(t *testing.T) {
	broken := errors.New("broken")
	_, err := SubsetSearch(t.Context(), 5, func([]int) (float64, error) { return 0, broken }, SubsetSettings{}, rand.New(rand.NewPCG(1, 0)))
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
