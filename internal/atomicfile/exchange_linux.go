package atomicfile

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// exchange swaps two files in one step. Some file systems cannot.
func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// awaitWriters waits a moment for those who have a file open for writing. The
// system tells of them by refusing a read lease.
func awaitWriters(path string) {
	const patience = 200 * time.Millisecond
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close() // which ends the lease
	for start := time.Now(); time.Since(start) < patience; time.Sleep(time.Millisecond) {
		if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); err != unix.EAGAIN {
			return
		}
	}
}
