package rules

import "time"

// ExportRecord is the last try to write one table's rules to the target of one name.
type ExportRecord struct {
	Head
	Target string
	Table  TableName
	Home   Scope
	// These describe the last try that succeeded. Documents are the ids of the rules that it wrote.
	Destination, Digest string
	Documents           []string
	ExportedBy          string
	ExportedAt          time.Time
	// Error is set if the last try failed.
	Error string
}

// ExportState compares what a target holds with what is live.
type ExportState string

// The states of an export.
const (
	ExportCurrent ExportState = "current"
	ExportBehind  ExportState = "behind"
	ExportNever   ExportState = "not_exported"
	ExportFailed  ExportState = "failed"
	ExportRunning ExportState = "exporting"
)

// ExportStates lists them, those that want attention first.
var ExportStates = []ExportState{ExportFailed, ExportBehind, ExportNever, ExportRunning, ExportCurrent}

// ExportStatus is how one table stands at one target.
type ExportStatus struct {
	Target ExportTarget
	Table  TableName
	Home   Scope
	State  ExportState
	// Live and Versions are the ids of the live rules and of their versions. Digest changes with them,
	// and with the target's settings.
	Live, Versions []string
	Digest         string
	Last           ExportRecord
}

// Destination is where the table's rules go.
func (s ExportStatus) Destination() Destination { return s.Target.DestinationOf(s.Table) }

// ExportFilter narrows a list of statuses. Zero fields match everything.
type ExportFilter struct {
	Table        TableName
	Target, Text string
	State        ExportState
	// Outstanding leaves out what is current.
	Outstanding bool
	Paging
}

// ExportDiff is what an export would change, by the destination's own account of what it holds.
type ExportDiff struct {
	ExportStatus
	// Lines is empty if nothing would change.
	Lines []LineChange
	// Notice is what the pipeline's owner should know, or "".
	Notice string
}
