package rules

import (
	"encoding/json"
	"time"
)

// Run is one checking of a table, or other long work that is polled and can be cancelled.
type Run struct {
	ID     string
	Type   RunType
	Status RunStatus
	Table  TableName
	Tables NamedTables
	// Suite is set for a recorded run.
	Suite Suite
	// StartedBy is a person's address or the name of the schedule whose time had come.
	StartedBy string
	// BatchID is shared by the runs that were started together.
	BatchID, ScheduleID string
	// Sample is how many rows to judge; 0 is all of them.
	Sample int64
	// NewRowsOnly asks for the rows that are new since the schedule's last run.
	NewRowsOnly bool
	// Title says what a task does. ResultPath, followed by its id, is the part of a page that shows what it gave.
	Title, ResultPath string
	// StartedAt is when it joined the queue, and BeganAt when it left it.
	StartedAt, BeganAt, FinishedAt time.Time
	// Process is doing the run, which counts as dead after LeaseUntil unless that is renewed.
	Process    string
	LeaseUntil time.Time
	// Progress runs from 0 to 1, and stays 0 where the engine cannot tell.
	Progress float64
	// Passed is Result.Passed, and Totals the result in brief, both kept here for lists.
	Passed bool
	Totals Totals
	// Error says why the run could not be done, and Cause which sort of reason that is.
	Error string
	Cause RunCause
	// Outcome is loaded for a single run that succeeded.
	Outcome *Outcome
}

// IsRecorded reports whether the run counts: in history, scores and incidents.
func (r Run) IsRecorded() bool { return r.Type == ManualRun || r.Type == ScheduledRun }

// IsWaiting reports whether the run is still in the queue.
func (r Run) IsWaiting() bool { return r.Status == RunRunning && r.BeganAt.IsZero() }

// CapturedBy is the person whose rights read the rows, or "" for the studio's.
func (r Run) CapturedBy() string {
	if r.Type == ScheduledRun {
		return ""
	}
	return r.StartedBy
}

// RunCause is the sort of reason for which a run could not be done.
type RunCause string

// The causes.
const (
	// CauseEngine is anything that reading the table raised. Only its words may quote a value.
	CauseEngine RunCause = ""
	// CausePlain is about access, a missing table, an outage or a limit.
	CausePlain RunCause = "plain"
	// CauseStopped is the end of the run's process, which says nothing of its table.
	CauseStopped RunCause = "stopped"
	// CauseRetired is a suite that had nothing live when its turn came.
	CauseRetired RunCause = "retired"
)

// RunType says why a run was started.
type RunType string

// The types of run.
const (
	DryRun       RunType = "dryrun"
	ManualRun    RunType = "manual"
	ScheduledRun RunType = "scheduled"
	TaskRun      RunType = "task"
)

// RunStatus is how far a run got. Whether its checks passed is a separate matter.
type RunStatus string

// The statuses of a run.
const (
	RunRunning  RunStatus = "running"
	RunSuccess  RunStatus = "success"
	RunFailed   RunStatus = "failed"
	RunCanceled RunStatus = "canceled"
	// RunPassed and RunNotPassed are only filters, on runs that succeeded.
	RunPassed    RunStatus = "passed"
	RunNotPassed RunStatus = "not_passed"
)

// RunStatuses lists what history can be filtered by.
var RunStatuses = []RunStatus{RunPassed, RunNotPassed, RunFailed, RunRunning, RunCanceled, RunSuccess}

// Totals is a result in brief.
type Totals struct {
	Rows, FailingRows int64
	// Checks counts all checks, and Troubled those that failed or were not evaluated.
	Checks, Troubled int
	Score            Score
	Extent           Extent `json:",omitempty"`
	// Departures flags what is unlike the suite's history.
	Departures []Departure `json:",omitempty"`
}

// Extent is which rows a run judged.
type Extent string

// The extents.
const (
	EveryRow   Extent = ""
	SampleRows Extent = "sample"
	NewRows    Extent = "new"
	// OwnRows is what one person sees of a table that has row filters or masks.
	OwnRows Extent = "own"
)

// Outcome is what a run found.
type Outcome struct {
	Result Result `json:"result"`
	// Sentences holds the rules that were run, in words, by CheckResult.Rule.
	Sentences []Sentence `json:"sentences"`
	// Clauses says what each of those was, in a recorded run.
	Clauses []Clause `json:"clauses,omitempty"`
	// Statements is the SQL that gave the verdicts. It may quote the values of StatementsFrom.
	Statements     []string `json:"statements,omitempty"`
	StatementsFrom []Origin `json:"statements_from,omitempty"`
	// Examples are the first failing rows.
	Examples   Rows       `json:"examples"`
	Quarantine Quarantine `json:"quarantine,omitzero"`
	// Metrics are the custom ones, whose values may be the table's.
	Metrics []Metric `json:"metrics,omitempty"`
	// Mark is how far a run of new rows got.
	Mark Mark `json:"mark,omitzero"`
	// Impact is set when the run compared two versions of a rule.
	Impact *Impact `json:"impact,omitempty"`
	// Output is what a task gave, and MaskedInOutput the columns that were personal when it began.
	Output         json.RawMessage `json:"output,omitempty"`
	MaskedInOutput []Origin        `json:"masked_in_output,omitempty"`
	// Withheld is set when the caller may not read the tables, and so sees only counts.
	Withheld bool `json:"-"`
	// WithheldBecause is the reason, where it is more than the caller's role.
	WithheldBecause string `json:"-"`
}

// Verdicts returns the gravest check of each clause, in the clauses' order.
func (o Outcome) Verdicts() []CheckResult {
	gravity := map[CheckStatus]int{NoRows: 1, Passed: 2, NotEvaluated: 3, Failed: 4}
	verdicts := make([]CheckResult, len(o.Clauses))
	for _, check := range o.Result.Checks {
		if check.Rule >= len(verdicts) {
			continue
		}
		if worst := verdicts[check.Rule]; gravity[check.Status] > gravity[worst.Status] || check.Status == worst.Status && check.FailedRows > worst.FailedRows {
			verdicts[check.Rule] = check
		}
	}
	return verdicts
}

// Verdict returns the gravest check of the clause with a key.
func (o Outcome) Verdict(key string) (CheckResult, bool) {
	for i, clause := range o.Clauses {
		if clause.Key == key {
			return o.Verdicts()[i], true
		}
	}
	return CheckResult{}, false
}

// Mark is the highest value that a run saw in the column that tells which rows are new.
type Mark struct {
	Column string
	// Value is "" before there has been a row. Ties counts the rows that have it, and Below those under it.
	Value       string
	Ties, Below int64
}

// RunFilter narrows the list of recorded runs. Zero fields match everything.
type RunFilter struct {
	Table                           TableName
	Scope                           Scope
	Status                          RunStatus
	Type                            RunType
	Kind                            Kind
	DocumentID, BatchID, ScheduleID string
	StartedBy                       string
	From, To                        time.Time
	// Outcomes loads each run's outcome too, without its rows.
	Outcomes bool
	Paging
}
