package parallel

import (
	"context"
	"errors"
	"fmt"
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
