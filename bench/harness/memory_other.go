//go:build !unix

package harness

import "os"

// PeakMiB is not known here.
func PeakMiB(*os.ProcessState) int64 { return 0 }
