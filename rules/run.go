package rules

import "time"

// Run is one checking of a table, started from a page or the API.
type Run struct {
	ID                    string
	Type                  RunType
	Status                RunStatus
	Table                 TableName
	Tables                NamedTables
	StartedBy             string
	StartedAt, FinishedAt time.Time
	// LeaseUntil is when a running run counts as dead, unless its process renews it.
	LeaseUntil time.Time
	// Progress runs from 0 to 1, and stays 0 where the engine cannot tell.
	Progress float64
	// Passed is Result.Passed, kept here for lists.
	Passed bool
	// Error says why the run could not be done.
	Error string
	// Outcome is loaded for a single run that succeeded.
	Outcome *Outcome
}

// RunType says why a run was started.
type RunType string

// The types of run.
const (
	DryRun    RunType = "dryrun"
	ManualRun RunType = "manual"
)

// RunStatus is how far a run got. Whether its checks passed is a separate matter.
type RunStatus string

// The statuses of a run.
const (
	RunRunning  RunStatus = "running"
	RunSuccess  RunStatus = "success"
	RunFailed   RunStatus = "failed"
	RunCanceled RunStatus = "canceled"
)

// Outcome is what a run found.
type Outcome struct {
	Result Result `json:"result"`
	// Sentences holds the rules that were run, in words, by CheckResult.Rule.
	Sentences []Sentence `json:"sentences"`
	// Examples are the first failing rows.
	Examples Rows `json:"examples"`
	// Impact is set when the run compared two versions of a rule.
	Impact *Impact `json:"impact,omitempty"`
	// Withheld is set when the caller may not read the tables, and so sees only counts.
	Withheld bool `json:"-"`
}

// RunFilter narrows the list of runs, which leaves dry runs out.
type RunFilter struct {
	Table TableName
	// Failing keeps each table's latest finished run, if it did not pass.
	Failing bool
	Paging
}
