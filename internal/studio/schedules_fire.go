package studio

import (
	"context"
	"errors"
	"slices"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/timing"
)

// fire queues the runs of each schedule that is due, and returns when the next one is. However many
// times a schedule has missed, it is due once.
func (s *Schedules) fire(ctx context.Context) (next time.Time, err error) {
	all, err := s.state.Schedules(ctx)
	for _, schedule := range all {
		if at := timeOf(ctx); !schedule.Paused && !schedule.NextAt.IsZero() && !schedule.NextAt.After(at) {
			var fault error
			schedule.NextAt, fault = s.fireOne(ctx, schedule, at)
			err = errors.Join(err, fault)
		}
		next = earliest(next, schedule.NextAt)
	}
	return next, err
}

// fireOne stores the runs before it moves the schedule on, so that a death in between loses none.
// Their ids follow from the time that was due, so a second process that fires it adds none.
func (s *Schedules) fireOne(ctx context.Context, schedule rules.Schedule, at time.Time) (next time.Time, err error) {
	clock, err := timing.Parse(schedule.Timing)
	if err != nil {
		return next, err
	}
	runs, _, err := s.runs.runsIn(ctx, []rules.Scope{everywhere}, schedule.Scope)
	if err != nil {
		return next, err
	}
	if runs, err = s.withoutBusy(ctx, schedule, runs); err != nil {
		return next, err
	}
	batchID := derivedID(schedule.ID, schedule.NextAt.Format(time.RFC3339Nano))
	for i := range runs {
		run := &runs[i]
		run.ID, run.BatchID, run.Status, run.StartedBy, run.StartedAt = derivedID(batchID, run.Suite.Key()), batchID, rules.RunRunning, schedule.Name, timeOf(ctx)
	}
	if err := s.state.AddRun(ctx, runs...); err != nil {
		return next, err
	}
	next = clock.Next(schedule.NextAt, at)
	return next, s.state.AdvanceSchedule(ctx, schedule, at, next)
}

// withoutBusy leaves out the suites on which the schedule's last run has not ended, and ties the rest to it.
func (s *Schedules) withoutBusy(ctx context.Context, schedule rules.Schedule, runs []rules.Run) ([]rules.Run, error) {
	open, err := s.state.UnsettledRuns(ctx)
	busy := map[string]bool{}
	for _, run := range open {
		// One whose process has died is about to be ended, and must not cost the schedule this time too.
		alive := run.IsWaiting() || run.Status != rules.RunCanceled && time.Now().Before(run.LeaseUntil)
		if run.ScheduleID == schedule.ID && alive {
			busy[run.Suite.Key()] = true
		}
	}
	runs = slices.DeleteFunc(runs, func(run rules.Run) bool { return busy[run.Suite.Key()] })
	for i := range runs {
		runs[i].Type, runs[i].ScheduleID, runs[i].Sample, runs[i].NewRowsOnly = rules.ScheduledRun, schedule.ID, schedule.Sample, schedule.NewRowsOnly
	}
	return runs, err
}

// RunNow starts a schedule's runs on the tables that the caller may run. They read as all its runs do,
// with the studio's rights, so that one person's view of a table never moves a mark.
func (s *Schedules) RunNow(ctx context.Context, caller rules.Caller, id string) ([]rules.Run, error) {
	schedule, err := s.Get(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	runs, _, err := s.runs.runsIn(ctx, caller.Scopes(rules.MayRun), schedule.Scope)
	if err != nil {
		return nil, err
	} else if len(runs) == 0 {
		return nil, rules.Errorf(rules.ErrInvalid, "Nothing that you may run has live rules in this schedule's scope.")
	}
	if runs, err = s.withoutBusy(ctx, schedule, runs); err != nil {
		return nil, err
	} else if len(runs) == 0 {
		return nil, rules.Errorf(rules.ErrConflict, "This schedule is running now.")
	}
	return s.runs.enqueue(warehouse.AsApp(ctx), caller, runs, s.runs.record)
}
