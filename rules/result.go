package rules

import "cmp"

// Result is what checking a table gives, from the command line, a dry run or a run.
type Result struct {
	InputRows   int64         `json:"input_row_count"`
	ErrorRows   int64         `json:"error_row_count"`
	WarningRows int64         `json:"warning_row_count"`
	ValidRows   int64         `json:"valid_row_count"`
	Checks      []CheckResult `json:"checks"`
	// Sample is set when only some rows were judged.
	Sample *Sample `json:"sample,omitempty"`
	// NewRowsBy is set when only new rows were judged. It names the column that tells which are.
	NewRowsBy string `json:"new_rows_by,omitempty"`
	// LateRows counts the rows that arrived below a schedule's mark, because of which every row was judged.
	LateRows int64 `json:"late_row_count,omitempty"`
	// RejectedRows counts the lines of a text file that could not be read, and so were not judged.
	RejectedRows int64 `json:"rejected_row_count,omitempty"`
}

// Sample says which rows a sampled result covers.
type Sample struct {
	Rows int64 `json:"rows"`
	// TableRows is the whole table's count, or UnknownCount.
	TableRows int64 `json:"table_rows"`
	// Method completes "The rows were …", as in "picked at random".
	Method string `json:"method"`
}

// CheckStatus is one check's verdict.
type CheckStatus string

// The verdicts.
const (
	Passed       CheckStatus = "passed"
	Failed       CheckStatus = "failed"
	NoRows       CheckStatus = "no_rows"
	NotEvaluated CheckStatus = "not_evaluated"
)

// CheckResult is the verdict on one check, after for_each_column is expanded.
type CheckResult struct {
	Name        string      `json:"name"`
	Function    string      `json:"function"`
	Criticality Criticality `json:"criticality"`
	Status      CheckStatus `json:"status" enum:"passed,failed,no_rows,not_evaluated"`
	CheckedRows int64       `json:"checked_rows"`
	FailedRows  int64       `json:"failed_rows"`
	// Reason says why the check was not evaluated, or explains a verdict that the counts do not.
	// It never quotes the table's values.
	Reason string `json:"reason,omitempty"`
	// Detail adds to Reason what may quote a value, such as the engine's own error. It is only for
	// those who can read the table.
	Detail string `json:"detail,omitempty"`
	// DetailFrom is what Detail may quote. A Mask removes it.
	DetailFrom []Origin `json:"detail_from,omitempty" hidden:"true"`
	// Rule is the index, from 0, of the rule that the check came from.
	Rule int `json:"rule_index"`
	// PipelineOnly marks a check that was not evaluated and is not expected to be.
	PipelineOnly bool `json:"pipeline_only,omitempty"`
	// Tolerated marks a check that passed because its failing rows are within its tolerance.
	Tolerated bool `json:"tolerated,omitempty"`
	// Differences lists, for a schema check, each column that is not as expected.
	Differences []SchemaDifference `json:"differences,omitempty"`
}

// Explanation is Reason with its Detail, for someone who can read the table.
func (c CheckResult) Explanation() string {
	if c.Reason != "" && c.Detail != "" {
		return c.Reason + " (" + c.Detail + ")"
	}
	return c.Reason + c.Detail
}

// IsTroubled reports whether the check failed, or was not evaluated though it should have been.
func (c CheckResult) IsTroubled() bool {
	return c.Status == Failed || c.Status == NotEvaluated && !c.PipelineOnly
}

// SchemaDifference is one column on which a table and its expected schema disagree.
type SchemaDifference struct {
	Column string `json:"column"`
	// Expected and Actual are types in DDL, or "" where that side lacks the column.
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
	Problem  string `json:"problem"`
}

// Passed reports whether every row was read, no error check failed, and every check that the
// studio is expected to evaluate was evaluated.
func (r Result) Passed() bool {
	for _, check := range r.Checks {
		if check.Status == Failed && check.Criticality == CriticalityError || check.Status == NotEvaluated && !check.PipelineOnly {
			return false
		}
	}
	return r.RejectedRows == 0
}

// Failure is one reason for which a row fails.
type Failure struct {
	// Check indexes Result.Checks.
	Check       int
	Name        string
	Criticality Criticality
	Message     string
	// Columns names the table's columns that the check read, for marking cells.
	Columns []string
	Quoting
}

// Impact is what replacing one version of a rule with another would change, on the same rows.
type Impact struct {
	// Table is where the studio compared them.
	Table         TableName
	Before, After Result
	// NewlyFailing and NewlyPassing count rows; the two lists hold the first of them.
	NewlyFailing, NewlyPassing         int64
	NewlyFailingRows, NewlyPassingRows Rows
}

// Add includes another table's result.
func (r *Result) Add(other Result) {
	r.Checks, r.Sample = append(r.Checks, other.Checks...), cmp.Or(r.Sample, other.Sample)
	r.InputRows += other.InputRows
	r.ErrorRows += other.ErrorRows
	r.WarningRows += other.WarningRows
	r.ValidRows += other.ValidRows
	r.RejectedRows += other.RejectedRows
}
