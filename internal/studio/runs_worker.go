package studio

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"sync/atomic"
	"time"

	"dqstudio/rules"
)

const (
	runsAtOnce = 2
	mostRuns   = 64
	// patience is how long a request waits, so that a quick run needs no polling.
	patience   = 400 * time.Millisecond
	renewEvery = 2 * time.Second
	leaseLife  = 15 * time.Second
	dryRunLife = 24 * time.Hour
)

var errStopped = rules.Errorf(rules.ErrBusy, "The studio stopped before this run was done.")

// extent is how much of a table a job covers, and where it reports how far it is.
type extent struct {
	// sample is a number of rows; 0 is all.
	sample   int64
	progress func(fraction float64)
}

// job is the work of a run.
type job func(context.Context, extent) (rules.Outcome, error)

// localRun is a run that this process is doing.
type localRun struct {
	cancel       context.CancelCauseFunc
	progressBits atomic.Uint64
	done         chan struct{}
}

func (l *localRun) progress() float64       { return math.Float64frombits(l.progressBits.Load()) }
func (l *localRun) report(fraction float64) { l.progressBits.Store(math.Float64bits(fraction)) }

func (r *Runs) find(id string) *localRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.local[id]
}

// start does a job in the background, and returns the run as it stands a moment later.
func (r *Runs) start(ctx context.Context, caller rules.Caller, run rules.Run, sample int64, work job) (rules.Run, error) {
	if sample < 0 {
		return run, rules.InvalidField("sample", "Give a number of rows, or 0 for every row.")
	}
	run.ID, run.Status, run.StartedBy, run.StartedAt = rules.NewID(), rules.RunRunning, caller.Email, now()
	run.LeaseUntil = run.StartedAt.Add(leaseLife)
	background, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	local := &localRun{cancel: cancel, done: make(chan struct{})}
	if err := r.admit(run.ID, local); err != nil {
		cancel(err)
		return run, err
	}
	if err := r.state.AddRun(ctx, run); err != nil {
		r.release(run.ID, local)
		return run, err
	}
	go func() {
		defer r.release(run.ID, local)
		go r.renew(background, run, local)
		outcome, err := r.perform(background, work, extent{sample, local.report})
		r.finish(background, run, outcome, err)
	}()
	select {
	case <-local.done:
	case <-time.After(patience):
	}
	return r.Get(ctx, caller, run.ID)
}

func (r *Runs) admit(id string, local *localRun) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || len(r.local) >= mostRuns {
		return rules.Errorf(rules.ErrBusy, "Too many runs are waiting. Try again in a moment.")
	}
	r.local[id] = local
	r.working.Add(1)
	return nil
}

func (r *Runs) release(id string, local *localRun) {
	r.mu.Lock()
	delete(r.local, id)
	r.mu.Unlock()
	local.cancel(context.Canceled)
	close(local.done)
	r.working.Done()
}

func (r *Runs) perform(ctx context.Context, work job, extent extent) (outcome rules.Outcome, err error) {
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return outcome, ctx.Err()
	}
	defer func() {
		// No request is above this goroutine to contain a fault.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
		}
	}()
	return work(ctx, extent)
}

// renew keeps the run's lease, and stops the work if another process has canceled it.
func (r *Runs) renew(ctx context.Context, run rules.Run, local *localRun) {
	ticker := time.NewTicker(renewEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			run.LeaseUntil, run.Progress = now().Add(leaseLife), local.progress()
			if stored, err := r.state.UpdateRun(ctx, run); err == nil && stored.Status != rules.RunRunning {
				local.cancel(context.Canceled)
			}
		}
	}
}

// finish stores the outcome before the status, so that a successful run always has one.
func (r *Runs) finish(ctx context.Context, run rules.Run, outcome rules.Outcome, err error) {
	if cause := context.Cause(ctx); err != nil && cause != nil {
		err = cause
	}
	ctx = context.WithoutCancel(ctx)
	if run.FinishedAt = now(); err == nil {
		var expiresAt time.Time
		if run.Type == rules.DryRun {
			expiresAt = run.FinishedAt.Add(dryRunLife)
		}
		err = r.results.AddOutcome(ctx, run.ID, outcome, expiresAt)
	}
	switch known, isKnown := errors.AsType[*rules.Error](err); {
	case err == nil:
		run.Status, run.Progress, run.Passed = rules.RunSuccess, 1, outcome.Result.Passed()
	case errors.Is(err, context.Canceled):
		run.Status = rules.RunCanceled
	case isKnown:
		run.Status, run.Error = rules.RunFailed, known.Message
	default:
		slog.ErrorContext(ctx, "a run failed", "run", run.ID, "error", err)
		run.Status, run.Error = rules.RunFailed, "The run could not be done. The studio's log has the cause."
	}
	if _, err := r.state.UpdateRun(ctx, run); err != nil {
		slog.ErrorContext(ctx, "a run's end could not be stored", "run", run.ID, "error", err)
	}
}

func (r *Runs) close() {
	r.mu.Lock()
	r.closed = true
	for _, local := range r.local {
		local.cancel(errStopped)
	}
	r.mu.Unlock()
	r.working.Wait()
}
