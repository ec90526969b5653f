package studio

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Incidents follows what is wrong from run to run, and lets people deal with it.
type Incidents struct {
	state  *store.State
	runs   *Runs
	alerts *Alerts
	inbox  *Inbox
	// settling spares this process's runs from racing each other. The store settles races between processes.
	settling sync.Mutex
}

// List returns a page of the incidents that the caller may see.
func (n *Incidents) List(ctx context.Context, caller rules.Caller, filter rules.IncidentFilter) (rules.Page[rules.Incident], error) {
	return n.state.Incidents(ctx, caller.Scopes(rules.MaySeeRuns), filter)
}

// Get returns one incident.
func (n *Incidents) Get(ctx context.Context, caller rules.Caller, id string) (rules.Incident, error) {
	incident, err := n.state.Incident(ctx, id)
	if err == nil && !caller.Can(rules.MaySeeRuns, incident.Home) {
		err = rules.Errorf(rules.ErrForbidden, "You may not see this incident. An admin can give your group a role that allows it.")
	}
	if err != nil {
		return rules.Incident{}, err
	}
	return incident, nil
}

// MayHandle reports whether the caller owns an incident, or writes or runs its table's rules.
func (n *Incidents) MayHandle(caller rules.Caller, incident rules.Incident) bool {
	return caller.Can(rules.MayAuthor, incident.Home) || caller.Can(rules.MayRun, incident.Home) || lists.ContainsFold(caller.Names(), incident.Owner)
}

// IncidentAction is something that a person does to an incident.
type IncidentAction string

// The actions.
const (
	Acknowledge    IncidentAction = "acknowledge"
	Snooze         IncidentAction = "snooze"
	CallFalseAlarm IncidentAction = "false-alarm"
	Reopen         IncidentAction = "reopen"
	Assign         IncidentAction = "assign"
	Remark         IncidentAction = "comment"
)

// Handling is an action and what goes with it.
type Handling struct {
	Action IncidentAction
	// Length belongs to Snooze, and Owner to Assign.
	Length      time.Duration
	Owner, Note string
}

const (
	longestSnooze = 90 * 24 * time.Hour
	mostEvents    = 500
)

// Handle changes an incident, and notes that on its timeline and in the audit log.
func (n *Incidents) Handle(ctx context.Context, caller rules.Caller, id string, handling Handling) (rules.Incident, error) {
	incident, err := n.Get(ctx, caller, id)
	switch {
	case err != nil:
		return incident, err
	case !n.MayHandle(caller, incident):
		return incident, rules.Errorf(rules.ErrForbidden, "Only its owner, or someone who writes or runs the table's rules, may change an incident.")
	case incident.IsClosed() && handling.Action != Remark:
		return incident, rules.Errorf(rules.ErrConflict, "This incident has closed.")
	case len(incident.Events) >= mostEvents:
		return incident, rules.Errorf(rules.ErrTooLarge, "An incident's timeline holds at most %d entries.", mostEvents)
	}
	event := rules.IncidentEvent{At: timeOf(ctx), Actor: caller.Email, Note: strings.TrimSpace(handling.Note)}
	if err := checkComment("note", event.Note); err != nil {
		return incident, err
	}
	if event.What, err = handling.apply(&incident, event); err != nil {
		return incident, err
	}
	incident.Events = append(incident.Events, event)
	record := entry(caller.Email, rules.ActionUpdate, rules.SubjectIncident, fmt.Sprintf("%s: “%s” on %s", event.What, incident.Title, incident.Suite))
	record.Comment = event.Note
	incident.Record(record)
	if err := n.state.SaveIncidents(ctx, incident); err != nil {
		return incident, err
	}
	if handling.Action == Assign || handling.Action == Remark {
		n.inbox.tellLater(ctx, rules.Notice{
			ID: rules.NewID(), Topic: rules.TopicIncident, To: []string{incident.Owner}, Home: incident.Home, Actor: caller.Email, At: event.At,
			Subject: fmt.Sprintf("%s: “%s”", event.What, incident.Title), Detail: incident.Suite.String(), Path: "/incidents/" + id,
		})
	}
	switch handling.Action {
	case CallFalseAlarm:
		return incident, n.standDown(ctx, incident)
	case Acknowledge, Snooze:
		return incident, n.alerts.acknowledge(ctx, incident)
	}
	return incident, nil
}

// standDown stops paging anyone for a false alarm, if nothing else in its suite is open.
func (n *Incidents) standDown(ctx context.Context, dismissed rules.Incident) error {
	run := rules.Run{Table: dismissed.Suite.Table, Suite: dismissed.Suite, FinishedAt: timeOf(ctx)}
	settings, err := n.state.TableSettings(ctx, run.Table, run.Table.SchemaName())
	if err != nil {
		return err
	}
	others, err := n.state.IncidentsAround(ctx, run)
	if err != nil {
		return err
	}
	return n.alerts.route(ctx, news{run: run, table: settings.Ownership(run.Table), resolved: []rules.Finding{dismissed.Finding}, open: stillOpen(others), quiet: true})
}

func (h Handling) apply(incident *rules.Incident, event rules.IncidentEvent) (what string, err error) {
	switch h.Action {
	case Acknowledge:
		incident.Status = rules.IncidentAcknowledged
		return "Acknowledged", nil
	case Snooze:
		if h.Length <= 0 || h.Length > longestSnooze {
			return "", rules.InvalidField("for", "Snooze for up to 90 days, written like 4h or 7d.")
		}
		incident.Status, incident.SnoozedUntil = rules.IncidentSnoozed, event.At.Add(h.Length)
		return "Snoozed until " + incident.SnoozedUntil.Format("2 Jan 15:04 MST"), nil
	case CallFalseAlarm:
		incident.Status, incident.Dismissed = rules.IncidentFalseAlarm, incident.FailedRows
		return "Called a false alarm", nil
	case Reopen:
		incident.Status = rules.IncidentOpen
		return "Reopened", nil
	case Assign:
		if incident.Owner, err = oneLine("owner", h.Owner); err == nil && incident.Owner == "" {
			err = rules.InvalidField("owner", "Give an e-mail address or a group.")
		} else if _, bad := rules.ParseEmail(incident.Owner); bad != nil && strings.Contains(incident.Owner, "@") {
			err = rules.InvalidField("owner", "This is not an e-mail address.")
		}
		incident.Assigned = true
		return "Assigned to " + incident.Owner, err
	case Remark:
		if event.Note == "" {
			err = rules.InvalidField("note", "Write something first.")
		}
		return "Commented", err
	}
	return "", rules.Errorf(rules.ErrNotFound, "There is no action %q.", h.Action)
}
