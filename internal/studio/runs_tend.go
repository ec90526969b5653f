package studio

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// tend takes on the scheduled runs that wait, ends the runs whose process has died, and settles those
// that were left unsettled. It returns when it should look again, or zero if nothing is under way.
func (r *Runs) tend(ctx context.Context) (next time.Time, err error) {
	held := r.held() // one of these may end, and be settled, while it is being read
	open, err := r.state.UnsettledRuns(ctx)
	lapsed := func(run rules.Run) bool { return r.find(run.ID) == nil && time.Now().After(run.LeaseUntil) }
	if err == nil && slices.ContainsFunc(open, func(run rules.Run) bool { return run.Status == rules.RunRunning && lapsed(run) }) {
		err = errors.Join(r.endLapsed(ctx), r.state.ClaimRuns(ctx, r.process, now(), now().Add(r.pace.leaseLife)))
		if err == nil {
			open, err = r.state.UnsettledRuns(ctx)
		}
	}
	if err != nil {
		return next, err
	}
	var claimed, unbegun []rules.Run
	for _, run := range open {
		switch ours := run.Process == r.process; {
		case held[run.ID] != nil, r.find(run.ID) != nil:
		case !ours && !lapsed(run):
			next = earliest(next, run.LeaseUntil)
		case run.Type == rules.ScheduledRun && run.IsWaiting():
			if ours {
				claimed = append(claimed, run)
			}
		case run.Status != rules.RunRunning && run.BeganAt.IsZero():
			unbegun = append(unbegun, run)
		default:
			err = errors.Join(err, r.settleLeft(ctx, run))
		}
	}
	return next, errors.Join(err, r.settleUnbegun(ctx, unbegun), r.takeOn(ctx, claimed))
}

// endLapsed fails the runs whose process has died. This one's own leases may be overdue as well, after
// an outage of the state or the machine's sleep, so they are renewed first.
func (r *Runs) endLapsed(ctx context.Context) error {
	if r.leasesOverdue() {
		if err := r.renewLeases(ctx, nil); err != nil {
			return err
		}
	}
	return r.state.FailLapsed(ctx, now(), errStopped.Error())
}

// settleUnbegun tells people of their runs that were lost in the queue. That is no fault of a table's.
func (r *Runs) settleUnbegun(ctx context.Context, unbegun []rules.Run) error {
	byBatch := map[string]rules.Notice{}
	for _, run := range unbegun {
		if run.Status == rules.RunFailed {
			byBatch[run.BatchID] = rules.Notice{
				ID: derivedID(run.BatchID), Topic: rules.TopicIncident, To: []string{run.CapturedBy()}, Home: run.Tables.Home(),
				Subject: "The studio stopped before some of your runs began", Path: "/runs?batch=" + run.BatchID, At: timeOf(ctx),
			}
		}
	}
	if err := r.incidents.inbox.tell(ctx, nil, slices.Collect(maps.Values(byBatch))...); err != nil {
		return err
	}
	return r.state.SettleRuns(ctx, idsOf(unbegun)...)
}

// close stops the work and gives up the leases. The next process then starts the scheduled runs
// afresh, so that a deployment alerts nobody, and marks the rest as stopped.
func (r *Runs) close() {
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	held := r.shut()
	var begun []string
	for id, local := range held {
		local.wait(ctx, stopPatience)
		if local.lane == r.lanes[rules.ScheduledRun] {
			begun = append(begun, id)
		}
	}
	if len(held) == 0 {
		return
	}
	running, err := r.state.RunsOf(ctx, r.process)
	begun = slices.DeleteFunc(begun, func(id string) bool { return !slices.Contains(running, id) })
	if err == nil {
		err = r.results.Discard(ctx, begun...)
	}
	if err == nil {
		err = r.state.RequeueRuns(ctx, begun)
	}
	if err := errors.Join(err, r.state.RenewLeases(ctx, r.process, time.Time{}, nil)); err != nil {
		slog.Warn("runs could not be handed on, and will be marked as stopped", "error", err)
	}
}

func (r *Runs) takeOn(ctx context.Context, claimed []rules.Run) error {
	if len(claimed) == 0 {
		return nil
	}
	admitted, err := r.admit(warehouse.AsApp(ctx), claimed)
	for i, local := range admitted {
		go r.carryOut(claimed[i], local, r.record)
	}
	return err
}

// settleLeft sees to a run that nobody is working on any more.
func (r *Runs) settleLeft(ctx context.Context, run rules.Run) (err error) {
	if run.Status == rules.RunRunning {
		if run, err = r.failStopped(ctx, run); err != nil {
			return err
		}
	}
	if run.Status == rules.RunSuccess {
		outcome, err := r.results.Outcome(ctx, run.ID)
		if err != nil {
			return err
		}
		run.Outcome = &outcome
	}
	return r.settle(ctx, run)
}

// settle stores all that follows from a recorded run's end. Each step may be repeated, and the run
// stays unsettled until the last, so a process that dies on the way loses no alert.
func (r *Runs) settle(ctx context.Context, run rules.Run) error {
	if run.Status != rules.RunSuccess {
		if err := r.results.Discard(ctx, run.ID); err != nil {
			return err
		}
	}
	broke := run.Status == rules.RunFailed && !run.BeganAt.IsZero() && run.Cause != rules.CauseRetired && run.Totals.Extent != rules.OwnRows
	if broke || run.Status == rules.RunSuccess {
		if err := r.incidents.takeIn(ctx, run); err != nil {
			return err
		}
	}
	if err := r.state.SettleRuns(ctx, run.ID); err != nil {
		return err
	}
	slog.InfoContext(ctx, "a run ended", "run", run.ID, "table", run.Table.String(), "type", run.Type, "status", run.Status, "passed", run.Passed)
	r.meter.Run(run)
	return nil
}
