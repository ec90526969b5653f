//go:build cgo && unix

package duckdb

import (
	"os"
	"syscall"
)

// lockFolder takes a lock that lasts until the file is closed, or fails if another has it.
func lockFolder(dir string) (*os.File, error) {
	held, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(held.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		held.Close()
		return nil, err
	}
	return held, nil
}
