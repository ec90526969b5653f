package rules

import (
	"slices"
	"time"
)

// IncidentStatus is how an incident is being dealt with.
type IncidentStatus string

// The statuses. Only a run, or the retirement of its rule, resolves an incident.
const (
	IncidentOpen         IncidentStatus = "open"
	IncidentAcknowledged IncidentStatus = "acknowledged"
	IncidentSnoozed      IncidentStatus = "snoozed"
	// IncidentFalseAlarm stays silent until the rule passes, is changed, or fails far more rows.
	IncidentFalseAlarm IncidentStatus = "false_alarm"
	IncidentResolved   IncidentStatus = "resolved"
	// IncidentAny is only a filter.
	IncidentAny IncidentStatus = "all"
)

// IncidentStatuses lists what a list can be filtered by.
var IncidentStatuses = []IncidentStatus{IncidentOpen, IncidentAcknowledged, IncidentSnoozed, IncidentFalseAlarm, IncidentResolved, IncidentAny}

// RemindEvery is the least time between alerts for an incident that nobody has taken up. It is a
// little under a day, so that a daily schedule reminds daily.
const RemindEvery = 23 * time.Hour

// Incident is one thing that is wrong, from the run that found it until one finds it right.
type Incident struct {
	Head
	Suite Suite
	Home  Scope
	// Clause has no Key when the run as a whole broke.
	Clause Clause
	// Finding is as the latest run had it, apart from an Owner to whom a person has Assigned it.
	Finding
	Assigned bool
	Status   IncidentStatus
	// Runs counts the runs that found it.
	Runs int
	Seen Sighting
	// Dismissed is how many rows failed when it was called a false alarm.
	Dismissed int64
	// LastRunID last found or closed it, FailedRunID last found it, and AlertedRunID last alerted of it.
	LastRunID, FailedRunID, AlertedRunID string
	OpenedAt, SeenAt, AlertedAt          time.Time
	SnoozedUntil, ClosedAt               time.Time
	Events                               []IncidentEvent
}

// IncidentEvent is an entry of an incident's timeline.
type IncidentEvent struct {
	At time.Time `json:"at"`
	// Actor is "" for the studio.
	Actor string `json:"actor,omitempty"`
	What  string `json:"what"`
	Note  string `json:"note,omitempty"`
	RunID string `json:"run_id,omitempty"`
}

// IncidentFilter narrows a list. Without a Status, it keeps those that still need someone.
type IncidentFilter struct {
	Status     IncidentStatus
	Severity   Criticality
	Table      TableName
	DocumentID string
	Owners     []string
	Paging
}

// IsClosed reports whether runs no longer join it.
func (i Incident) IsClosed() bool { return !i.ClosedAt.IsZero() }

// Close ends the incident, and says why on its timeline.
func (i *Incident) Close(event IncidentEvent) {
	if i.Status != IncidentFalseAlarm {
		i.Status = IncidentResolved
	}
	i.ClosedAt, i.LastRunID, i.Events = event.At, event.RunID, append(slices.Clip(i.Events), event)
}
