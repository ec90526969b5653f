//go:build cgo

package duckdb

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const scratchPrefix = "dqstudio-tables-"

// makeScratch makes the engine's own folder in cacheDir, and locks it until release removes it.
func makeScratch(cacheDir string) (dir string, release func() error, err error) {
	cacheDir = realPath(cmp.Or(cacheDir, os.TempDir()))
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return "", nil, err
	}
	removeAbandoned(cacheDir)
	if dir, err = os.MkdirTemp(cacheDir, scratchPrefix); err != nil {
		return "", nil, err
	}
	held, _ := lockFolder(dir) // Where folders cannot be locked, none is ever taken to be abandoned.
	return dir, func() error {
		defer held.Close()
		return os.RemoveAll(dir)
	}, nil
}

// removeAbandoned removes the folders of engines that were killed, whose locks died with them.
func removeAbandoned(cacheDir string) {
	entries, _ := os.ReadDir(cacheDir)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < time.Minute {
			continue // Its engine may be about to lock it.
		}
		if held, err := lockFolder(filepath.Join(cacheDir, entry.Name())); err == nil {
			_ = os.RemoveAll(held.Name()) // It may be another user's.
			held.Close()
		}
	}
}
