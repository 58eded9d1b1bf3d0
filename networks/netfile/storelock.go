package netfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/credence/credence/internal/atomicfile"
)

const (
	lockPatience = time.Minute
	lockRetry    = time.Millisecond
)

// lock waits for the sole right to update a file. The lock is on a second file
// beside it, because the file itself is replaced; the system frees it when a
// process dies.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	target := atomicfile.Resolve(path)
	lockPath := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock")
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, errors.New("another process has held its lock for a minute"))
	defer cancel()
	for {
		held := flock.New(lockPath, flock.SetPermissions(0o666))
		if _, err := held.TryLockContext(ctx, lockRetry); err != nil {
			if _, readErr := readRegular(path); readErr != nil {
				return nil, readErr
			}
			return nil, fmt.Errorf("cannot write %s: %w", path, cmp.Or(context.Cause(ctx), withoutPath(err)))
		}
		// The holder before removes the lock file, and a lock on a removed file excludes nobody.
		locked, err := held.Stat()
		if current, statErr := os.Stat(lockPath); err == nil && statErr == nil && os.SameFile(locked, current) {
			return func() {
				_ = os.Remove(lockPath) // Windows refuses; a lock file that stays does no harm
				_ = held.Unlock()
			}, nil
		}
		_ = held.Unlock()
	}
}
