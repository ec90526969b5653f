package studio

import (
	"context"
	"slices"
	"time"

	"dqstudio/internal/telemetry"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Runs does long work in the background, and keeps its status where any process can see it.
type Runs struct {
	state   *store.State
	results *store.Results
	*queue
	// The rest is what recorded runs need, and is set by wireMonitoring.
	rules     *ruleKind
	kinds     map[rules.Kind]watchedKind
	incidents *Incidents
	meter     *telemetry.Meter
}

func newRuns(state *store.State, results *store.Results) *Runs {
	return &Runs{state: state, results: results, queue: newQueue(state), kinds: map[rules.Kind]watchedKind{}}
}

// Get returns a run, with its outcome once it has succeeded. Only those who may read all its tables
// see values.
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
		withhold(&run)
	}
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
		err = rules.Errorf(rules.ErrForbidden, "This is someone else's work.")
	}
	if err != nil {
		return rules.Run{}, err
	}
	if r.refresh(&run) {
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
	if run.Type == rules.TaskRun && len(run.Tables) == 0 {
		return nil
	}
	return r.rules.tables.maySeeCaptured(ctx, caller, run.Tables, run.CapturedBy())
}

// withhold removes the rows, and all that may quote them.
func withhold(run *rules.Run) {
	if run.Error != "" && run.Error != errStopped.Error() {
		run.Error = "Only those who may read the table can see why."
	}
	if outcome := run.Outcome; outcome != nil {
		outcome.Examples, outcome.Statements, outcome.Metrics, outcome.Mark, outcome.Withheld = rules.Rows{}, nil, nil, rules.Mark{}, true
		for i := range outcome.Result.Checks {
			outcome.Result.Checks[i].Detail = ""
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

func (r *Runs) failLapsed(ctx context.Context) error {
	defer r.wake.ring()
	return r.state.FailLapsed(ctx, now(), errStopped.Error())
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

// List returns recorded runs, newest first.
func (r *Runs) List(ctx context.Context, caller rules.Caller, filter rules.RunFilter) (rules.Page[rules.Run], error) {
	page, err := r.state.Runs(ctx, caller.Scopes(rules.MaySeeRuns), filter)
	anyDied := false
	for i := range page.Items {
		anyDied = r.refresh(&page.Items[i]) || anyDied
	}
	if anyDied {
		if err := r.failLapsed(ctx); err != nil {
			return page, err
		}
		page, err = r.state.Runs(ctx, caller.Scopes(rules.MaySeeRuns), filter)
	}
	if err != nil {
		return page, err
	}
	return page, r.complete(ctx, caller, page.Items, filter.Outcomes)
}

// Latest returns the last finished run on each of a document's tables, with its outcome.
func (r *Runs) Latest(ctx context.Context, caller rules.Caller, documentID string) ([]rules.Run, error) {
	latest, err := r.state.LatestRuns(ctx, caller.Scopes(rules.MaySeeRuns), documentID)
	if err != nil {
		return nil, err
	}
	return latest, r.complete(ctx, caller, latest, true)
}

// Failing returns the last run of a few suites, of those in which it did not pass.
func (r *Runs) Failing(ctx context.Context, caller rules.Caller, paging rules.Paging) ([]rules.Run, error) {
	failing, err := r.state.FailingRuns(ctx, caller.Scopes(rules.MaySeeRuns), paging)
	if err != nil {
		return nil, err
	}
	return failing, r.complete(ctx, caller, failing, false)
}

// complete may add outcomes to listed runs, and withholds the values that the caller may not see.
func (r *Runs) complete(ctx context.Context, caller rules.Caller, listed []rules.Run, withOutcomes bool) (err error) {
	var outcomes map[string]*rules.Outcome
	if withOutcomes {
		succeeded := slices.DeleteFunc(slices.Clone(listed), func(run rules.Run) bool { return run.Status != rules.RunSuccess })
		if outcomes, err = r.results.Outcomes(ctx, idsOf(succeeded)); err != nil {
			return err
		}
	}
	maySee := r.valueGate(ctx, caller)
	for i := range listed {
		run := &listed[i]
		if run.Outcome = outcomes[run.ID]; (run.Outcome != nil || run.Error != "") && !maySee(*run) {
			withhold(run)
		}
	}
	return nil
}

// valueGate is maySeeValues for many runs, asking once about each set of tables.
func (r *Runs) valueGate(ctx context.Context, caller rules.Caller) func(rules.Run) bool {
	known := map[string]bool{}
	return func(run rules.Run) bool {
		key := run.CapturedBy() + "\n" + rules.JoinName(lists.Map(run.Tables, rules.TableName.Key)...)
		if _, asked := known[key]; !asked {
			known[key] = r.maySeeValues(ctx, caller, run) == nil
		}
		return known[key]
	}
}

func idsOf(runs []rules.Run) []string {
	return lists.Map(runs, func(run rules.Run) string { return run.ID })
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
