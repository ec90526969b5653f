package handlers

import (
	"context"
	"time"

	"dqstudio/rules"
)

// RunResource is a run or a dry run.
type RunResource struct {
	ID        string          `json:"id"`
	Status    rules.RunStatus `json:"status" enum:"running,success,failed,canceled" doc:"While it is running, poll GET /runs/{id}."`
	Type      rules.RunType   `json:"type" enum:"dryrun,manual,scheduled,task"`
	Table     string          `json:"table_fqn"`
	Result    *rules.Result   `json:"result" doc:"Null until it has succeeded, and in lists."`
	Passed    *bool           `json:"passed" doc:"No error rule failed, and every rule that is not pipeline only was evaluated."`
	Progress  float64         `json:"progress"`
	Error     string          `json:"error,omitempty" doc:"Why it could not run."`
	StartedBy string          `json:"started_by"`
	StartedAt time.Time       `json:"started_at"`
}

func runResource(run rules.Run) RunResource {
	resource := RunResource{
		ID: run.ID, Status: run.Status, Type: run.Type, Table: run.Table.String(), Progress: run.Progress,
		Error: run.Error, StartedBy: run.StartedBy, StartedAt: run.StartedAt,
	}
	if run.Status == rules.RunSuccess {
		resource.Passed = &run.Passed
	}
	if run.Outcome != nil {
		resource.Result = &run.Outcome.Result
	}
	return resource
}

type runAnswer = answer[RunResource]

func answerRun(run rules.Run, err error) (*runAnswer, error) {
	return &runAnswer{runResource(run)}, err
}

func (a api) addRuns() {
	serve(a, endpoint{"POST /dry-runs", rules.MayAuthor, "dry-run", "Try rules on a table without saving them", 0}, a.dryRun)
	serve(a, endpoint{"POST /runs", rules.MayRun, "start-run", "Run a table's live rules", 0}, a.startRun)
	serve(a, endpoint{"GET /runs", rules.MaySeeRuns, "list-runs", "List the runs of live rules, newest first", 0}, a.listRuns)
	serve(a, endpoint{"GET /runs/{id}", rules.MaySeeRuns, "get-run", "Get a run or a dry run", 0},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*runAnswer, error) {
			return answerRun(a.Runs.Get(ctx, caller, in.ID))
		})
	serve(a, endpoint{"POST /runs/{id}/cancel", rules.MaySeeRuns, "cancel-run", "Cancel a run that the caller started or, for an approver, any", 0},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*runAnswer, error) {
			return answerRun(a.Runs.Cancel(ctx, caller, in.ID))
		})
}

// NewRun is the body that starts a run.
type NewRun struct {
	_      struct{} `additionalProperties:"true"`
	Table  string   `json:"table_fqn"`
	Sample int64    `json:"sample,omitempty" minimum:"0" doc:"How many rows to judge. 0, the default, is every row."`
}

// NewDryRun is the body that starts a dry run.
type NewDryRun struct {
	_ struct{} `additionalProperties:"true"`
	NewRun
	Rules []Entry `json:"rules"`
}

func (a api) dryRun(ctx context.Context, caller rules.Caller, in *struct{ Body NewDryRun }) (*runAnswer, error) {
	table, err := requiredTable("table_fqn", in.Body.Table)
	if err != nil {
		return nil, err
	}
	list := make([]rules.Rule, len(in.Body.Rules))
	for i, entry := range in.Body.Rules {
		list[i] = entry.Rule
	}
	return answerRun(a.Rules.DryRun(ctx, caller, table, list, in.Body.Sample))
}

func (a api) startRun(ctx context.Context, caller rules.Caller, in *struct{ Body NewRun }) (*runAnswer, error) {
	table, err := requiredTable("table_fqn", in.Body.Table)
	if err != nil {
		return nil, err
	}
	return answerRun(a.Runs.RunLive(ctx, caller, table, in.Body.Sample))
}

func (a api) listRuns(ctx context.Context, caller rules.Caller, in *struct {
	Table string `query:"table"`
	Paging
}) (*answer[List[RunResource]], error) {
	table, err := optionalTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	page, err := a.Runs.List(ctx, caller, rules.RunFilter{Table: table, Paging: in.parse()})
	return listOf(page, runResource), err
}
