package studio

import (
	"context"
	"errors"
	"slices"
	"time"

	"dqstudio/internal/telemetry"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/store"
)

// Runs does long work in the background, and keeps its status where any process can see it.
type Runs struct {
	state   *store.State
	results *store.Results
	*queue
	tables    *Tables
	rules     *ruleKind
	kinds     map[rules.Kind]watchedKind
	incidents *Incidents
	// workspace is nil outside a Databricks App.
	workspace *workspace.Workspace
	meter     *telemetry.Meter
}

// Get returns a run, with its outcome once it has succeeded. Only those who may read all its tables
// see values, and personal ones only with a grant.
func (r *Runs) Get(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	run, err := r.status(ctx, caller, id)
	if err != nil || run.Status == rules.RunRunning || run.Status == rules.RunCanceled {
		return run, err
	}
	if run.Status == rules.RunSuccess {
		outcome, err := r.results.Outcome(ctx, id)
		if err != nil {
			return run, err
		}
		run.Outcome = &outcome
	}
	if err := r.maySeeValues(ctx, caller, run); err != nil && !run.IsRecorded() {
		return rules.Run{}, err
	} else if err != nil {
		hasRole := caller.RequireOnAll(rules.MayRead, run.Tables) == nil
		if !hasRole || run.Cause == rules.CauseEngine {
			withhold(&run)
		}
		if known, ok := errors.AsType[*rules.Error](err); ok && run.Outcome != nil && hasRole {
			run.Outcome.WithheldBecause = known.Message
		}
	}
	masking := r.tables.masking
	if run.Type == rules.TaskRun && run.Outcome != nil {
		if err := masking.stillMasked(ctx, run); err != nil {
			return rules.Run{}, err
		}
	}
	maskRun(masking.maskFor(ctx, caller), &run)
	return run, nil
}

// status is Get without the outcome, and without hiding the error.
func (r *Runs) status(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	run, err := r.state.Run(ctx, id)
	if err != nil {
		return run, err
	}
	switch {
	case run.IsRecorded():
		err = caller.Require(rules.MaySeeRuns, run.Tables.Home())
	case run.Type == rules.DryRun || len(run.Tables) > 0:
		err = caller.RequireOnAll(rules.MayRead, run.Tables)
	case run.StartedBy != caller.Email:
		return rules.Run{}, rules.Errorf(rules.ErrForbidden, "This is someone else's work.")
	}
	if err != nil { // whose own words would say where the table is
		return rules.Run{}, rules.Errorf(rules.ErrForbidden, "You may not see this run. An admin can give your group a role that allows it.")
	}
	if r.isDropped(run) {
		return r.failStopped(ctx, run)
	} else if r.refresh(&run) {
		if err := r.failLapsed(ctx); err != nil {
			return run, err
		}
		return r.state.Run(ctx, id)
	}
	if local := r.find(id); local != nil && run.Status != rules.RunRunning {
		local.wait(ctx, patience) // so that whoever sees its end also sees its incidents
	}
	return run, nil
}

func (r *Runs) maySeeValues(ctx context.Context, caller rules.Caller, run rules.Run) error {
	tables := r.tables
	if run.IsRecorded() || run.StartedBy != caller.Email {
		return tables.maySeeCaptured(ctx, caller, run.Tables, run.CapturedBy())
	}
	// Their own rights read whatever it holds, and it may name tables that it found it could not read.
	if run.Status == rules.RunFailed || run.Table.Schema == "" || errors.Is(tables.mustExist(ctx, run.Table), rules.ErrNotFound) {
		return nil
	}
	return tables.maySeeCaptured(ctx, caller, rules.NamedTables{run.Table}, caller.Email)
}

// withhold removes the rows, and all that may quote them.
func withhold(run *rules.Run) {
	if run.Error != "" && run.Cause != rules.CauseStopped {
		run.Error, run.Cause = "The run's own page says why, to those who may read the table.", rules.CausePlain
	}
	if outcome := run.Outcome; outcome != nil {
		outcome.Examples, outcome.Statements, outcome.Metrics, outcome.Mark, outcome.Withheld = rules.Rows{}, nil, nil, rules.Mark{}, true
		for i := range outcome.Result.Checks {
			outcome.Result.Checks[i].Detail, outcome.Result.Checks[i].DetailFrom = "", nil
		}
	}
}

// refresh gives a running run its progress, if it is ours, and reports whether its process has died.
func (r *Runs) refresh(run *rules.Run) (died bool) {
	if run.Status != rules.RunRunning {
		return false
	}
	if local := r.find(run.ID); local != nil {
		run.Progress, run.BeganAt = local.progress()
		return false
	}
	return time.Now().After(run.LeaseUntil) && (run.Type != rules.ScheduledRun || !run.IsWaiting())
}

// isDropped reports whether a dry run or task is this process's and nobody is working on it, as when
// the state stored it and then failed to say so. Its lease would be renewed with the others, for ever.
func (r *Runs) isDropped(run rules.Run) bool {
	return r.owns(run) && !run.IsRecorded() && r.find(run.ID) == nil
}

// failStopped returns the run as it then stands, since it may have ended a moment before.
func (r *Runs) failStopped(ctx context.Context, run rules.Run) (rules.Run, error) {
	run.Status, run.FinishedAt, run.Error, run.Cause = rules.RunFailed, timeOf(ctx), errStopped.Error(), rules.CauseStopped
	return r.state.UpdateRun(ctx, run)
}

func (r *Runs) failLapsed(ctx context.Context) error {
	defer r.wake.ring()
	return r.endLapsed(ctx)
}

// Await is Get once the run has ended, or as it stands shortly before the context does.
func (r *Runs) Await(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	for {
		if local := r.find(id); local != nil {
			local.wait(ctx, r.pace.renewEvery)
		}
		run, err := r.Get(context.WithoutCancel(ctx), caller, id)
		if err != nil || run.Status != rules.RunRunning || ctx.Err() != nil {
			return run, err
		}
		if r.find(id) == nil {
			sleep(ctx, r.pace.renewEvery/4)
		}
	}
}

// MayCancel reports whether the caller started the run, is an approver of its table, or may run the
// table and no person started it.
func (r *Runs) MayCancel(caller rules.Caller, run rules.Run) bool {
	if run.Type == rules.ScheduledRun {
		return caller.Can(rules.MayRun, run.Tables.Home()) || caller.Can(rules.MayApprove, run.Tables.Home())
	}
	return run.StartedBy == caller.Email || caller.Can(rules.MayApprove, run.Tables.Home())
}

// Cancel stops a run. Another process notices when it next renews its leases.
func (r *Runs) Cancel(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	run, err := r.status(ctx, caller, id)
	if err != nil {
		return run, err
	}
	if !r.MayCancel(caller, run) {
		return rules.Run{}, rules.Errorf(rules.ErrForbidden, "Only whoever started a run, or an approver, may cancel it.")
	}
	if err := r.cancel(ctx, id); err != nil {
		return rules.Run{}, err
	}
	return r.Get(ctx, caller, id)
}

// CancelBatch stops those of a batch's runs that the caller may, and says how many they were.
func (r *Runs) CancelBatch(ctx context.Context, caller rules.Caller, batchID string) (int, error) {
	page, err := r.state.Runs(ctx, caller.Scopes(rules.MaySeeRuns), rules.RunFilter{BatchID: batchID, Status: rules.RunRunning})
	if err != nil || batchID == "" {
		return 0, err
	}
	theirs := slices.DeleteFunc(page.Items, func(run rules.Run) bool { return !r.MayCancel(caller, run) })
	return len(theirs), r.cancel(ctx, idsOf(theirs)...)
}

func (r *Runs) cancel(ctx context.Context, ids ...string) error {
	if err := r.state.CancelRuns(ctx, ids, now()); err != nil {
		return err
	}
	for _, id := range ids {
		if local := r.find(id); local != nil {
			local.cancel(errTakenAway)
		}
	}
	r.wake.ring()
	return nil
}
