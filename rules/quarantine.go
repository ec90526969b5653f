package rules

// Quarantine describes the failing rows that a run kept.
type Quarantine struct {
	Columns []Column
	// Reasons has an entry for each check that can fail a row, in the result's order.
	Reasons []Reason
	// Stored counts the rows that were kept, and Failing all that failed.
	Stored, Failing int64
}

// Capped reports whether more rows failed than were kept.
func (q Quarantine) Capped() bool { return q.Stored < q.Failing }

// Reason is what every failure of one check has in common.
type Reason struct {
	Name        string
	Criticality Criticality
	// Columns names the cells to mark.
	Columns []string
	// Details is a JSON object with the fields that follow the message in DQX's _errors and _warnings.
	Details string
	Quoting
	// Masked is set by a Mask that hides what its messages quote.
	Masked bool `json:"-"`
}

// RowBlock is a run of quarantined rows, which are stored some hundreds at a time.
type RowBlock struct {
	// First numbers its first row, from 0, among those of its run.
	First, Count int64
	// Checks lists, as decimal numbers, the checks that any of its rows fail.
	Checks []string
	// Lines has a line for each row: a JSON array of its cells and then its failures, as text or null.
	Lines string
}

// QuarantinePage is some of a run's failing rows.
type QuarantinePage struct {
	Run  Run
	Rows Rows
	Next string
}
