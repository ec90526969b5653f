package studio

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"dqstudio/rules"
)

const (
	// patience is how long a request waits, so that a quick run needs no polling.
	patience   = 400 * time.Millisecond
	dryRunLife = 24 * time.Hour
)

// extent is how much of a table a job covers, and where it reports how far it is.
type extent struct {
	// sample is a number of rows; 0 is all.
	sample   int64
	progress func(fraction float64)
	// stepAside lets the next in the queue begin. It is for work that will mostly wait for someone else.
	stepAside func()
}

// job is the work of a dry run or a task.
type job func(context.Context, extent) (rules.Outcome, error)

// work does a run and stores its outcome. It may fill in the run's totals.
type work func(context.Context, *rules.Run, extent) error

// start does a job in the background, and returns the run as it stands a moment later.
func (r *Runs) start(ctx context.Context, caller rules.Caller, run rules.Run, sample int64, do job) (rules.Run, error) {
	run.Sample = sample
	started, err := r.enqueue(ctx, caller, []rules.Run{run}, func(ctx context.Context, run *rules.Run, extent extent) error {
		outcome, err := do(ctx, extent)
		if err != nil {
			return err
		}
		run.Passed = outcome.Result.Passed()
		return r.results.AddOutcome(ctx, run.ID, outcome, now().Add(dryRunLife))
	})
	if err != nil {
		return run, err
	}
	return r.Get(ctx, caller, started[0].ID)
}

// enqueue starts a person's runs, in this process since they need that person's rights, and waits a moment.
func (r *Runs) enqueue(ctx context.Context, caller rules.Caller, runs []rules.Run, do work) ([]rules.Run, error) {
	batchID := rules.NewID()
	for i := range runs {
		run := &runs[i]
		if run.Sample < 0 {
			return nil, rules.InvalidField("sample", "Give a number of rows, or 0 for every row.")
		}
		run.ID, run.BatchID, run.Status, run.StartedBy, run.StartedAt = rules.NewID(), batchID, rules.RunRunning, caller.Email, timeOf(ctx)
		run.Process, run.LeaseUntil = r.process, now().Add(r.pace.leaseLife)
	}
	admitted, err := r.admit(ctx, runs)
	if err != nil {
		return nil, err
	}
	err = r.state.AddRun(ctx, runs...)
	for i, local := range admitted {
		if err != nil {
			r.release(runs[i].ID, local)
		} else {
			go r.carryOut(runs[i], local, do)
		}
	}
	admitted[0].wait(ctx, patience)
	return runs, err
}

// carryOut takes a run from the queue to its end. What it leaves undone, tend sees to.
func (r *Runs) carryOut(run rules.Run, local *localRun, do work) {
	run, err := r.performPatiently(run, local, do)
	if err != nil && errors.Is(context.Cause(local.ctx), errTakenAway) {
		err = errTakenAway
	}
	if !errors.Is(err, errTakenAway) {
		ctx := context.WithoutCancel(local.ctx)
		run = concluded(ctx, run, err)
		if err = r.outlastOutage(local.ctx, func() error { return r.finish(ctx, run) }); err != nil {
			slog.ErrorContext(local.ctx, "a run's end could not be stored", "run", run.ID, "error", err)
		}
	}
	r.release(run.ID, local)
	if err != nil {
		r.wake.ring()
	}
}

// concluded returns a run as the end of its work leaves it.
func concluded(ctx context.Context, run rules.Run, err error) rules.Run {
	if rules.IsDiskFull(err) {
		err = rules.ErrDiskFull
	}
	run.Status, run.FinishedAt = rules.RunSuccess, timeOf(ctx)
	if known, isKnown := errors.AsType[*rules.Error](err); isKnown {
		run.Status, run.Passed, run.Error = rules.RunFailed, false, known.Message
		refused := errors.Is(err, rules.ErrForbidden) || errors.Is(err, rules.ErrNotSignedIn)
		if errors.Is(err, errNothingLive) {
			run.Cause = rules.CauseRetired
		} else if refused || errors.Is(err, rules.ErrNotFound) || errors.Is(err, rules.ErrBusy) || errors.Is(err, rules.ErrTooLarge) {
			run.Cause = rules.CausePlain
		}
		if refused && run.Type == rules.ManualRun {
			run.Totals.Extent = rules.OwnRows // that says something of its starter, and nothing of the table
		}
	} else if err != nil {
		slog.ErrorContext(ctx, "a run failed", "run", run.ID, "error", err)
		run.Status, run.Passed, run.Error = rules.RunFailed, false, "The run could not be done. The studio's log has the cause."
	}
	return run
}

// finish comes after the outcome is stored, so that a successful run always has one.
func (r *Runs) finish(ctx context.Context, run rules.Run) error {
	ended, err := r.state.UpdateRun(ctx, run)
	if err != nil || !run.IsRecorded() {
		return err
	}
	if ended.Status == rules.RunSuccess {
		ended.Outcome = run.Outcome
	}
	return r.settle(ctx, ended)
}

func (r *Runs) perform(run *rules.Run, local *localRun, do work) (err error) {
	freeSlot := sync.OnceFunc(func() { <-local.lane.slots })
	select {
	case local.lane.slots <- struct{}{}:
		defer freeSlot()
	case <-local.ctx.Done():
		return errTakenAway
	}
	defer func() {
		// No request is above this goroutine to contain a fault.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
		}
	}()
	run.BeganAt = timeOf(local.ctx)
	local.begin(run.BeganAt)
	if run.IsRecorded() {
		if stored, err := r.state.UpdateRun(local.ctx, *run); err != nil {
			return err
		} else if !r.owns(stored) {
			return errTakenAway
		}
	}
	return do(local.ctx, run, extent{run.Sample, local.report, freeSlot})
}
