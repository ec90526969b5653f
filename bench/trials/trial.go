//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	passed  = "held"
	failed  = "**failed**"
	skipped = "skipped"
)

// trial is one trial under way. As in a test, stop and skip end the goroutine that calls them.
type trial struct {
	settings
	name string
	ctx  context.Context
	// dir is its own folder.
	dir      string
	cleanups []func()

	mu            sync.Mutex
	notes, faults []string
	skippedFor    string
}

func (t *trial) conduct(ctx context.Context, run func(*trial)) {
	var cancel func()
	t.ctx, cancel = context.WithCancel(ctx)
	defer func() {
		cancel()
		for _, cleanup := range slices.Backward(t.cleanups) {
			cleanup()
		}
		if t.Keep {
			log.Printf("%s: kept in %s", t.name, t.dir)
		} else {
			os.RemoveAll(t.dir)
		}
	}()
	var err error
	t.dir, err = os.MkdirTemp("", "dqstudio-trial-")
	t.must(err)
	run(t)
}

func (t *trial) path(parts ...string) string {
	return filepath.Join(append([]string{t.dir}, parts...)...)
}

func (t *trial) cleanup(undo func()) { t.cleanups = append(t.cleanups, undo) }

// note adds a figure to the trial's row.
func (t *trial) note(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

// expect fails the trial unless something holds, and goes on.
func (t *trial) expect(holds bool, format string, args ...any) bool {
	if !holds {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.faults = append(t.faults, fmt.Sprintf(format, args...))
	}
	return holds
}

func (t *trial) stop(format string, args ...any) {
	t.expect(false, format, args...)
	runtime.Goexit()
}

func (t *trial) must(err error) {
	if err != nil {
		t.stop("%v", err)
	}
}

func (t *trial) skip(why string) {
	t.skippedFor = why
	runtime.Goexit()
}

func (t *trial) sleep(length time.Duration) {
	if !pause(t.ctx, length) {
		t.stop("interrupted")
	}
}

// await returns how long it took for something to come about.
func (t *trial) await(what string, within time.Duration, done func() bool) time.Duration {
	began := time.Now()
	for !done() {
		if time.Since(began) > within {
			t.stop("waited %s for %s", within, what)
		}
		t.sleep(50 * time.Millisecond)
	}
	return since(began)
}

func (t *trial) verdict() string {
	if len(t.faults) > 0 {
		return failed
	} else if t.skippedFor != "" {
		return skipped
	}
	return passed
}

func (t *trial) figures() string {
	const shown = 3
	faults := t.faults
	if len(faults) > shown {
		faults = append(faults[:shown:shown], fmt.Sprintf("and %d more faults", len(faults)-shown))
	}
	return t.skippedFor + strings.Join(slices.Concat(faults, t.notes), "; ")
}

// pause reports whether the context outlasted it.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// since keeps as many digits as a figure deserves.
func since(began time.Time) time.Duration { return rounded(time.Since(began)) }

func rounded(took time.Duration) time.Duration {
	if took > time.Second {
		return took.Round(100 * time.Millisecond)
	}
	return took.Round(time.Millisecond)
}
