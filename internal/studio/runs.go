package studio

import (
	"context"
	"errors"
	"sync"
	"time"

	"dqstudio/rules"
	"dqstudio/store"
)

// Runs does long work in the background, and keeps its status where any process can see it.
type Runs struct {
	state   *store.State
	results *store.Results
	// slots admits the runs that are working; the rest of local wait for one.
	slots   chan struct{}
	working sync.WaitGroup

	mu     sync.Mutex
	local  map[string]*localRun
	closed bool
}

func newRuns(state *store.State, results *store.Results) *Runs {
	return &Runs{state: state, results: results, slots: make(chan struct{}, runsAtOnce), local: map[string]*localRun{}}
}

// Get returns a run, with its outcome once it has succeeded. Only those who may read all its tables
// see values.
func (r *Runs) Get(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	run, err := r.state.Run(ctx, id)
	if err != nil {
		return run, err
	}
	mayRead := caller.RequireOnAll(rules.MayRead, run.Tables)
	if run.Type == rules.DryRun && mayRead != nil {
		return rules.Run{}, mayRead
	} else if err := caller.Require(rules.MaySeeRuns, run.Tables.Home()); err != nil {
		return rules.Run{}, err
	}
	if run, err = r.refresh(ctx, run); err != nil {
		return run, err
	}
	if run.Status == rules.RunSuccess {
		outcome, err := r.results.Outcome(ctx, id)
		if err != nil {
			return run, err
		}
		run.Outcome = &outcome
	}
	if mayRead != nil {
		withhold(&run)
	}
	return run, nil
}

// withhold removes the rows, and the messages that may quote them.
func withhold(run *rules.Run) {
	if run.Error != "" {
		run.Error = "Only those who may read the table can see why."
	}
	if run.Outcome == nil {
		return
	}
	run.Outcome.Examples, run.Outcome.Withheld = rules.Rows{}, true
	for i := range run.Outcome.Result.Checks {
		run.Outcome.Result.Checks[i].Detail = ""
	}
}

// refresh brings a running run up to date: its progress if it is ours, its end if its process died.
func (r *Runs) refresh(ctx context.Context, run rules.Run) (rules.Run, error) {
	if run.Status != rules.RunRunning {
		return run, nil
	}
	if local := r.find(run.ID); local != nil {
		run.Progress = local.progress()
	} else if time.Now().After(run.LeaseUntil) {
		run.Status, run.FinishedAt, run.Error = rules.RunFailed, run.LeaseUntil, errStopped.Error()
		return r.state.UpdateRun(ctx, run)
	}
	return run, nil
}

// List returns the runs of live rules, without their outcomes.
func (r *Runs) List(ctx context.Context, caller rules.Caller, filter rules.RunFilter) (rules.Page[rules.Run], error) {
	page, err := r.state.Runs(ctx, caller.Scopes(rules.MaySeeRuns), filter)
	for i := 0; i < len(page.Items) && err == nil; i++ {
		if page.Items[i], err = r.refresh(ctx, page.Items[i]); caller.RequireOnAll(rules.MayRead, page.Items[i].Tables) != nil {
			withhold(&page.Items[i])
		}
	}
	return page, err
}

// MayCancel reports whether the caller started the run, or is an approver of its table.
func (r *Runs) MayCancel(caller rules.Caller, run rules.Run) bool {
	return run.StartedBy == caller.Email || caller.Can(rules.MayApprove, run.Tables.Home())
}

// Cancel stops a run. Another process notices when it next renews the run's lease.
func (r *Runs) Cancel(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	run, err := r.Get(ctx, caller, id)
	if err != nil {
		return run, err
	}
	if !r.MayCancel(caller, run) {
		return rules.Run{}, rules.Errorf(rules.ErrForbidden, "Only whoever started a run, or an approver, may cancel it.")
	}
	run.Status, run.FinishedAt = rules.RunCanceled, now()
	if _, err := r.state.UpdateRun(ctx, run); err != nil {
		return run, err
	}
	if local := r.find(id); local != nil {
		local.cancel(context.Canceled)
	}
	return r.Get(ctx, caller, id)
}

// Sweep deletes old dry runs and the rows that they kept.
func (r *Runs) Sweep(ctx context.Context) error {
	return errors.Join(r.state.DeleteDryRuns(ctx, now().Add(-dryRunLife)), r.results.DeleteExpired(ctx, now()))
}
