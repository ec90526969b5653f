package rules

import (
	"errors"
	"fmt"
	"syscall"
)

// ErrUnavailable is the ErrBusy of something that the studio needs and that is out of service. It is
// nobody's input that is at fault, and the same request can succeed later.
var ErrUnavailable = fmt.Errorf("unavailable: %w", ErrBusy)

// ErrDiskFull is the ErrUnavailable of a disk that the studio or its database writes to.
var ErrDiskFull = Errorf(ErrUnavailable, "The studio's disk is full, so this could not be done. Try again once an admin has made room.")

// IsDiskFull reports whether an error, the system's or ours, comes of a full disk or quota.
func IsDiskFull(err error) bool {
	return errors.Is(err, ErrDiskFull) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
