package rules

import (
	"strings"
	"time"
)

// ExportRecord is the last try to write one table's rules to the target of one name.
type ExportRecord struct {
	Head
	Target string
	Table  TableName
	Home   Scope
	// These describe the last try that succeeded. Documents are the ids of the rules that it wrote.
	Destination string
	Digest      ExportDigest
	Documents   []string
	ExportedBy  string
	ExportedAt  time.Time
	// Error is set if the last try failed.
	Error string
}

// ExportDigest stands for a table's live rules with a target's settings and, once the destination
// has been read or written, for what that held.
type ExportDigest string

// overtaken is in place of the rules once the destination has been found to hold others.
const overtaken ExportDigest = "overtaken"

// Rules leaves out what the destination held.
func (d ExportDigest) Rules() ExportDigest {
	ofRules, _, _ := strings.Cut(string(d), "-")
	return ExportDigest(ofRules)
}

// Held is the hash of what the destination held, or "".
func (d ExportDigest) Held() string {
	_, held, _ := strings.Cut(string(d), "-")
	return held
}

// Holding adds the hash of what the destination holds.
func (d ExportDigest) Holding(held string) ExportDigest { return d.Rules() + "-" + ExportDigest(held) }

// Overtaken is the digest of an export that someone has changed since. It matches no live rules.
func (d ExportDigest) Overtaken() ExportDigest { return overtaken.Holding(d.Held()) }

// ChangedOutside reports whether the destination was found to hold something else than was written.
func (r ExportRecord) ChangedOutside() bool { return r.Digest.Rules() == overtaken }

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
	Digest         ExportDigest
	Last           ExportRecord
}

// Destination is where the table's rules go.
func (s ExportStatus) Destination() Destination { return s.Target.DestinationOf(s.Table) }

// ExportBacklog is how many tables wait for one target, and the first of them.
type ExportBacklog struct {
	Target string
	Tables int
	First  []ExportStatus
}

// ExportFilter narrows a list of statuses. Zero fields match everything.
type ExportFilter struct {
	Table        TableName
	Target, Text string
	State        ExportState
	// Outstanding leaves out what is current.
	Outstanding bool
	// UrgentFirst orders by state, and only then by table.
	UrgentFirst bool
	Paging
}

// ExportDiff is what an export would change, by the destination's own account of what it holds.
type ExportDiff struct {
	ExportStatus
	// Lines is empty if nothing would change.
	Lines []LineChange
	// Notices are what to know before exporting.
	Notices []string
}
