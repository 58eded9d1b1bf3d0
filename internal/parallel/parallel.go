// Package parallel spreads numbered jobs over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the greatest number of jobs that run at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For runs job(0) to job(n-1) on all cores. It starts no further job after a
// failure or once ctx is done, and returns the error of the lowest-numbered job
// that failed, so the outcome does not depend on the number of cores.
func For(ctx context.Context, n int, job func(i int) error) error {
	return ForWorker(ctx, n, func(_, i int) error { return job(i) })
}

// ForWorker is For, and also tells each job which worker runs it (0 to
// Workers()-1), so that jobs can reuse one scratch space for each worker.
func ForWorker(ctx context.Context, n int, job func(worker, i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failed   = n
		firstErr error
	)
	work := func(worker int) {
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			err := ctx.Err()
			if err == nil {
				err = job(worker, i)
			}
			if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failed {
					failed, firstErr = i, err
				}
				mu.Unlock()
				return
			}
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(Workers(), n); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	return firstErr
}
