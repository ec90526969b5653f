package studio

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"dqstudio/rules"
)

// retryPauses come between the tries of a recorded run. Together they outlast a database's restart.
var retryPauses = []time.Duration{250 * time.Millisecond, time.Second, 4 * time.Second, 15 * time.Second}

// performPatiently starts a recorded run afresh when its table was being replaced, or a database was
// away, so that nobody is alerted to what has already passed. It holds no slot while it waits.
func (r *Runs) performPatiently(queued rules.Run, local *localRun, do work) (run rules.Run, err error) {
	for _, pause := range retryPauses {
		run = queued
		if err = r.perform(&run, local, do); !run.IsRecorded() || !mayPass(err) {
			return run, err
		}
		slog.InfoContext(local.ctx, "a run starts again", "run", run.ID, "error", err)
		sleep(local.ctx, pause)
		if err := r.outlastOutage(local.ctx, func() error { return r.discardOwn(local.ctx, run.ID) }); err != nil {
			return run, err
		}
	}
	err = r.perform(&queued, local, do)
	return queued, err
}

// discardOwn clears what a try has stored, unless the run has since ended or passed to another process.
func (r *Runs) discardOwn(ctx context.Context, id string) error {
	if stored, err := r.state.Run(ctx, id); err != nil {
		return err
	} else if !r.owns(stored) {
		return errTakenAway
	}
	return r.results.Discard(ctx, id)
}

func (r *Runs) owns(run rules.Run) bool {
	return run.Status == rules.RunRunning && run.Process == r.process
}

// mayPass leaves out a full disk, which the same work would fill again.
func mayPass(err error) bool {
	return errors.Is(err, rules.ErrUnavailable) && !rules.IsDiskFull(err) || errors.Is(err, rules.ErrConflict) && !errors.Is(err, errNothingLive)
}

// outlastOutage repeats a step for as long as the studio's database is out of service, or until the
// context ends.
func (r *Runs) outlastOutage(ctx context.Context, step func() error) error {
	for {
		err := step()
		if !errors.Is(err, rules.ErrUnavailable) || ctx.Err() != nil {
			return err
		}
		sleep(ctx, r.pace.renewEvery/2)
	}
}
