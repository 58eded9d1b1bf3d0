package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestForRunsEveryJobOnce(t *testing.T) {
	runs := make([]int, 1000)
	if err := For(t.Context(), len(runs), func(i int) error { runs[i]++; return nil }); err != nil {
		t.Fatal(err)
	}
	for i, n := range runs {
		if n != 1 {
			t.Fatalf("job %d ran %d times", i, n)
		}
	}
}

func TestForReportsTheLowestFailure(t *testing.T) {
	err := For(t.Context(), 1000, func(i int) error {
		if i >= 10 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "job 10" {
		t.Fatalf("got %v", err)
	}
}

func TestForStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := For(ctx, 5, func(int) error { return errors.New("ran") }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestLoopsWithinLoopsShareTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var running, ran atomic.Int64
	err := For(t.Context(), 20, func(int) error {
		return ForWorker(t.Context(), 50, func(worker, _ int) error {
			defer running.Add(-1)
			// A caller that ends its wait may overlap with the helper that took its core.
			if now := running.Add(1); now >= 2*3 || worker >= 3 {
				return fmt.Errorf("worker %d is one of %d at once", worker, now)
			}
			runtime.Gosched()
			ran.Add(1)
			return nil
		})
	})
	if err != nil || ran.Load() != 1000 || helpers.Load() != 0 {
		t.Fatalf("%v after %d jobs, with %d helpers left", err, ran.Load(), helpers.Load())
	}
}
