// Package scheduler is the clock: it does each of the studio's duties when that is due.
package scheduler

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/internal/warehouse"
)

const (
	// busyPoll is how often other processes' work is looked for while people are using the database anyway.
	busyPoll = 15 * time.Second
	// glance is how often a waiting loop reads the wall clock, which may be set, or jump after a sleep.
	glance     = time.Second
	firstRetry = 2 * time.Second
	// longestRetry is how long after an outage the work may take to resume.
	longestRetry = 10 * time.Second
)

// Scheduler runs duties until it is stopped.
type Scheduler struct {
	// IdlePoll is the longest that a shared duty waits while nobody uses the studio.
	IdlePoll time.Duration
	// UsedSince reports whether anyone has, and so whether the database is awake.
	UsedSince func(time.Time) bool
}

// Start does each duty at once, and then whenever it is due. stop waits for them to end.
func (s Scheduler) Start(ctx context.Context, duties []studio.Duty) (stop func()) {
	ctx, cancel := context.WithCancel(warehouse.AsApp(ctx))
	var loops sync.WaitGroup
	for _, duty := range duties {
		loops.Go(func() { s.loop(ctx, duty) })
	}
	return func() {
		cancel()
		loops.Wait()
	}
}

func (s Scheduler) loop(ctx context.Context, duty studio.Duty) {
	if duty.Finish != nil {
		defer duty.Finish()
	}
	for retry := firstRetry; ctx.Err() == nil; {
		next, err := attempt(ctx, duty)
		if err == nil {
			retry = firstRetry
		} else if ctx.Err() == nil {
			slog.ErrorContext(ctx, "background work failed", "duty", duty.Name, "error", err, "retry", retry)
			if again := time.Now().Add(retry); next.IsZero() || again.Before(next) || next.Before(time.Now()) {
				next = again
			}
			retry = min(2*retry, longestRetry)
		}
		s.wait(ctx, duty, next)
	}
}

func attempt(ctx context.Context, duty studio.Duty) (next time.Time, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
		}
	}()
	return duty.Do(ctx)
}

func (s Scheduler) wait(ctx context.Context, duty studio.Duty, next time.Time) {
	for done := time.Now(); ; {
		pause := glance
		if !next.IsZero() {
			pause = min(pause, time.Until(next.Round(0)))
		}
		waited, used := time.Since(done), s.UsedSince(done)
		if pause <= 0 || duty.Shared && (waited >= s.IdlePoll || used && waited >= busyPoll) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-duty.Wake:
			return
		case <-time.After(pause):
		}
	}
}
