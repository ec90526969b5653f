package studio

import (
	"context"
	"slices"

	"dqstudio/internal/runner"
	"dqstudio/rules"
)

// Retry starts a dry run, with the caller's own rights, of the incident's rule as it is now live or,
// if the whole run broke, of all its suite's. It changes no incident.
func (n *Incidents) Retry(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	incident, err := n.Get(ctx, caller, id)
	if err != nil {
		return rules.Run{}, err
	}
	run := rules.Run{Table: incident.Suite.Table, Suite: incident.Suite}
	if _, err := n.runs.liveSuite(ctx, &run); err != nil {
		return rules.Run{}, err
	}
	if err := caller.RequireOnAll(rules.MayRead, run.Tables); err != nil {
		return rules.Run{}, err
	}
	trial := rules.Run{Type: rules.DryRun, Table: run.Table, Tables: run.Tables}
	return n.runs.start(ctx, caller, trial, 0, func(ctx context.Context, extent extent) (outcome rules.Outcome, err error) {
		request, clauses, err := n.runs.requestFor(ctx, &run)
		if err != nil {
			return outcome, err
		}
		if at := slices.IndexFunc(clauses, func(c clause) bool { return c.Key == incident.Clause.Key }); at >= 0 {
			clauses, request = clauses[at:at+1], onlyRule(request, at)
		}
		request.Examples, request.Progress = retryRows, extent.progress
		outcome.Result, outcome.Examples, err = n.runs.rules.runner.Run(ctx, request)
		describe(&outcome, clauses, request)
		return outcome, err
	})
}

// retryRows is how many of the rows that fail now are shown.
const retryRows = 100

func onlyRule(request runner.Request, at int) runner.Request {
	request.Rules = request.Rules[min(at, len(request.Rules)):min(at+1, len(request.Rules))]
	return request
}
