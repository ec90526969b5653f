//go:build unix

package harness

import (
	"os"
	"runtime"
	"syscall"
)

// PeakMiB is the most memory that an ended process held.
func PeakMiB(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // It is an int32 on some systems.
	if runtime.GOOS == "darwin" {
		return peak >> 20
	}
	return peak >> 10
}
