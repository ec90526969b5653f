package handlers

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// RunResource is a run or a dry run.
type RunResource struct {
	ID         string            `json:"id"`
	Status     rules.RunStatus   `json:"status" enum:"running,success,failed,canceled" doc:"While it is running, poll GET /runs/{id}."`
	Type       rules.RunType     `json:"type" enum:"dryrun,manual,scheduled,task"`
	Table      string            `json:"table_fqn"`
	Result     *rules.Result     `json:"result" doc:"Null until it has succeeded, and in lists."`
	Passed     *bool             `json:"passed" doc:"No error rule failed, and every rule that is not pipeline only was evaluated."`
	Progress   float64           `json:"progress"`
	Error      string            `json:"error,omitempty" doc:"Why it could not run."`
	StartedBy  string            `json:"started_by" doc:"A person, or the schedule whose time had come."`
	StartedAt  time.Time         `json:"started_at"`
	FinishedAt time.Time         `json:"finished_at,omitzero"`
	Waiting    bool              `json:"waiting,omitempty" doc:"It is still in the queue."`
	BatchID    string            `json:"batch_id,omitempty" doc:"Shared by the runs that were started together."`
	ScheduleID string            `json:"schedule_id,omitempty"`
	DocumentID string            `json:"document_id,omitempty" doc:"The contract that was run, if it was not the table's rules."`
	Score      *float64          `json:"score,omitempty"`
	Departures []rules.Departure `json:"departures,omitempty" doc:"What is unlike the table's history."`
	Rules      []RanRule         `json:"rules,omitempty" doc:"Exactly what was run, by each check's rule_index."`
	SQL        []string          `json:"sql,omitempty" doc:"Only for those who may read the table, as are the custom metrics."`
	Metrics    []rules.Metric    `json:"custom_metrics,omitempty"`
	Quarantine *QuarantineSize   `json:"quarantine,omitempty"`
	Output     json.RawMessage   `json:"output,omitempty" doc:"What a task gave."`
}

// RanRule is a version of a rule, or a clause of a version of a contract.
type RanRule struct {
	ID      string `json:"id"`
	Version int    `json:"version"`
	Title   string `json:"title"`
}

// QuarantineSize says how many of a run's failing rows were kept.
type QuarantineSize struct {
	Failing int64 `json:"failing_rows"`
	Stored  int64 `json:"stored_rows"`
	Capped  bool  `json:"capped"`
}

func runResource(run rules.Run) RunResource {
	resource := RunResource{
		ID: run.ID, Status: run.Status, Type: run.Type, Table: run.Table.String(), Progress: run.Progress, Error: run.Error,
		StartedBy: run.StartedBy, StartedAt: run.StartedAt, FinishedAt: run.FinishedAt, Waiting: run.IsWaiting() && run.IsRecorded(),
		BatchID: run.BatchID, ScheduleID: run.ScheduleID, DocumentID: run.Suite.DocumentID, Score: scoreOf(run.Totals.Score), Departures: run.Totals.Departures,
	}
	if run.Status == rules.RunSuccess {
		resource.Passed, resource.Progress = &run.Passed, 1
	}
	switch outcome := run.Outcome; {
	case outcome == nil:
	case run.Type == rules.TaskRun:
		resource.Output, resource.Passed = outcome.Output, nil
	case run.IsRecorded():
		resource.Rules = lists.Map(outcome.Clauses, func(c rules.Clause) RanRule { return RanRule{c.DocumentID, c.Version, c.Title} })
		resource.Quarantine = &QuarantineSize{outcome.Quarantine.Failing, outcome.Quarantine.Stored, outcome.Quarantine.Capped()}
		resource.Result, resource.SQL, resource.Metrics = &outcome.Result, outcome.Statements, outcome.Metrics
	default:
		resource.Result = &outcome.Result
	}
	return resource
}

func scoreOf(score rules.Score) *float64 {
	if !score.Known() {
		return nil
	}
	return new(score.Percent())
}

type runAnswer = answer[RunResource]

func answerRun(run rules.Run, err error) (*runAnswer, error) {
	return &runAnswer{runResource(run)}, err
}

func (a api) addRuns() {
	serve(a, endpoint{"POST /dry-runs", rules.MayAuthor, "dry-run", "Try rules on a table without saving them"}, a.dryRun)
	serve(a, endpoint{"POST /runs", rules.MayRun, "start-run", "Run a table's live rules"}, a.startRun)
	serve(a, endpoint{"POST /runs/batch", rules.MayRun, "start-runs", "Run the live rules and contracts of many tables"}, a.startRuns)
	serve(a, endpoint{"GET /runs/{id}/comments", rules.MaySeeRuns, "list-run-comments", "List a run's comments, oldest first"}, a.listRunComments)
	serveAs(a, http.StatusCreated, endpoint{"POST /runs/{id}/comments", rules.MaySeeRuns, "comment-on-run", "Comment on a run"}, a.commentOnRun)
	serve(a, endpoint{"GET /runs", rules.MaySeeRuns, "list-runs", "List the runs of live rules, newest first"}, a.listRuns)
	serve(a, endpoint{"GET /runs/{id}", rules.MaySeeRuns, "get-run", "Get a run or a dry run"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*runAnswer, error) {
			return answerRun(a.Runs.Get(ctx, caller, in.ID))
		})
	serve(a, endpoint{"POST /runs/{id}/cancel", rules.MaySeeRuns, "cancel-run", "Cancel a run that the caller started or, for an approver, any"},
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
