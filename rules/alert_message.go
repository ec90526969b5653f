package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Finding is one thing that is wrong in a run. It holds counts, and never a table's values.
type Finding struct {
	Type        AlertType   `json:"type"`
	Severity    Criticality `json:"severity"`
	Title       string      `json:"title"`
	Owner       string      `json:"owner,omitempty"`
	FailedRows  int64       `json:"failed_rows"`
	CheckedRows int64       `json:"checked_rows"`
	Reason      string      `json:"reason,omitempty"`
	// Measure is set for an AlertAnomaly.
	Measure Measure `json:"measure,omitempty"`
	// Reminder is set in an alert about an incident that an earlier run opened.
	Reminder bool `json:"reminder,omitempty"`
}

func (f Finding) String() string {
	switch f.Type {
	case AlertRunBroke:
		return "The run could not be done, so no rule was checked."
	case AlertAnomaly:
		return "Unusual: " + f.Title
	case AlertNotEvaluated:
		return "Not evaluated: " + f.Title + " (" + f.Reason + ")"
	}
	text := "Error: " + f.Title
	if f.Severity == CriticalityWarn {
		text = "Warning: " + f.Title
	}
	if f.CheckedRows == 1 {
		return text + " (its one row)"
	} else if f.FailedRows > 0 {
		return fmt.Sprintf("%s (%d of %d rows)", text, f.FailedRows, f.CheckedRows)
	} else if f.Reason != "" {
		return text + " (" + f.Reason + ")"
	}
	return text
}

// Message is what is sent to a channel or a person. Its texts are plain, and hold no table's values.
type Message struct {
	Subject string
	Lines   []string
	// Path is the page that it links to, and Action what the link says.
	Path, Action string
	At           time.Time
	// The rest is set when it covers a run.
	Suite Suite  `json:",omitzero"`
	RunID string `json:",omitempty"`
	// Raised is what is newly or still wrong, and Resolved what no longer is.
	Raised, Resolved []Finding `json:",omitempty"`
	// StillOpen counts the suite's incidents that remain, of those that the channel hears of.
	StillOpen int `json:",omitempty"`
	// Acknowledged tells a pager that someone has taken on each of them.
	Acknowledged bool `json:",omitempty"`
}

// RunMessage words what a run changed. Without an ID, the run stands for a retirement or a false alarm.
func RunMessage(run Run, raised, resolved []Finding, stillOpen int) Message {
	const mostLines = 15
	m := Message{Path: "/runs/" + run.ID, Action: "Open the run", At: run.FinishedAt, Suite: run.Suite.brief(), RunID: run.ID, Raised: raised, Resolved: resolved, StillOpen: stillOpen}
	if run.ID == "" {
		m.Path, m.Action = "/incidents", "Open the incidents"
	}
	slices.SortStableFunc(raised, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) }) // errors first
	counts := map[AlertType]int{}
	for _, finding := range raised {
		counts[finding.Type]++
		m.Lines = append(m.Lines, finding.String())
	}
	for _, finding := range resolved {
		m.Lines = append(m.Lines, "Resolved: "+finding.Title)
	}
	if len(m.Lines) > mostLines {
		m.Lines = append(m.Lines[:mostLines-1], fmt.Sprintf("and %d more", len(m.Lines)-mostLines+1))
	}
	var parts []string
	for _, part := range []struct {
		count     int
		one, many string
	}{
		{counts[AlertRunBroke], "the run could not be done", ""},
		{counts[AlertRuleFailed], "1 rule failed", "%d rules failed"},
		{counts[AlertNotEvaluated], "1 rule was not evaluated", "%d rules were not evaluated"},
		{counts[AlertAnomaly], "1 figure is unusual", "%d figures are unusual"},
		{len(resolved), "1 incident is resolved", "%d incidents are resolved"},
	} {
		if part.count == 1 {
			parts = append(parts, part.one)
		} else if part.count > 1 {
			parts = append(parts, fmt.Sprintf(part.many, part.count))
		}
	}
	m.Subject = run.Suite.String() + ": " + strings.Join(parts, ", ")
	if len(raised) > 0 && len(resolved) == 0 && !slices.ContainsFunc(raised, func(finding Finding) bool { return !finding.Reminder }) {
		m.Subject += " again"
	}
	return m
}

// Key is the same whenever the message is worked out again.
func (m Message) Key() string { return cmp.Or(m.RunID, m.Suite.Key()+m.At.String()) }

// Severity is that of the gravest finding raised, or "" if none is.
func (m Message) Severity() (gravest Criticality) {
	for _, finding := range m.Raised {
		if gravest != CriticalityError {
			gravest = finding.Severity
		}
	}
	return gravest
}

// DeliveryStatus is how far a message has got.
type DeliveryStatus string

// The statuses of a delivery.
const (
	DeliveryPending DeliveryStatus = "pending"
	DeliverySent    DeliveryStatus = "sent"
	DeliveryFailed  DeliveryStatus = "failed"
)

// Delivery is one message on its way to a channel or, if Channel is "", to a person's Address.
type Delivery struct {
	Head
	Channel, Address string
	Message          Message
	Status           DeliveryStatus
	Attempts         int
	// Error says why the last attempt failed.
	Error            string
	CreatedAt, DueAt time.Time
}

// Recipient names where it goes.
func (d Delivery) Recipient() string { return d.Channel + d.Address }
