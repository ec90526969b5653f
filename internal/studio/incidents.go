package studio

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"dqstudio/internal/runner"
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
	if err == nil {
		err = caller.Require(rules.MaySeeRuns, incident.Home)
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

// Handling is something that a person does to an incident.
type Handling struct {
	// Action is "acknowledge", "snooze", "false_alarm", "reopen", "assign" or "comment".
	Action string
	// Length belongs to snooze, and Owner to assign.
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
	case incident.IsClosed() && handling.Action != "comment":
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
	if handling.Action == "assign" || handling.Action == "comment" {
		n.inbox.tellLater(ctx, rules.Notice{
			ID: rules.NewID(), Topic: rules.TopicIncident, To: []string{incident.Owner}, Home: incident.Home, Actor: caller.Email, At: event.At,
			Subject: fmt.Sprintf("%s: “%s”", event.What, incident.Title), Detail: incident.Suite.String(), Path: "/incidents/" + id,
		})
	}
	return incident, nil
}

func (h Handling) apply(incident *rules.Incident, event rules.IncidentEvent) (what string, err error) {
	switch h.Action {
	case "acknowledge":
		incident.Status = rules.IncidentAcknowledged
		return "Acknowledged", nil
	case "snooze":
		if h.Length <= 0 || h.Length > longestSnooze {
			return "", rules.InvalidField("for", "Snooze for up to 90 days, written like 4h or 7d.")
		}
		incident.Status, incident.SnoozedUntil = rules.IncidentSnoozed, event.At.Add(h.Length)
		return "Snoozed until " + incident.SnoozedUntil.Format("2 Jan 15:04 MST"), nil
	case "false_alarm":
		incident.Status = rules.IncidentFalseAlarm
		return "Called a false alarm", nil
	case "reopen":
		incident.Status = rules.IncidentOpen
		return "Reopened", nil
	case "assign":
		if incident.Owner, err = oneLine("owner", h.Owner); err == nil && incident.Owner == "" {
			err = rules.InvalidField("owner", "Give an e-mail address or a group.")
		}
		return "Assigned to " + incident.Owner, err
	case "comment":
		if event.Note == "" {
			err = rules.InvalidField("note", "Write something first.")
		}
		return "Commented", err
	}
	return "", rules.Errorf(rules.ErrNotFound, "There is no action %q.", h.Action)
}

// Retry starts a dry run, with the caller's own rights, of the incident's rule as it is now live or,
// if the whole run broke, of all its suite's. It changes no incident.
func (n *Incidents) Retry(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	incident, err := n.Get(ctx, caller, id)
	if err != nil {
		return rules.Run{}, err
	}
	run := rules.Run{Table: incident.Suite.Table, Suite: incident.Suite}
	if _, err := n.runs.liveSuite(ctx, &run); err != nil {
		return rules.Run{}, err
	}
	if err := caller.RequireOnAll(rules.MayRead, run.Tables); err != nil {
		return rules.Run{}, err
	}
	trial := rules.Run{Type: rules.DryRun, Table: run.Table, Tables: run.Tables}
	return n.runs.start(ctx, caller, trial, 0, func(ctx context.Context, extent extent) (outcome rules.Outcome, err error) {
		request, clauses, err := n.runs.requestFor(ctx, &run)
		if err != nil {
			return outcome, err
		}
		if at := slices.IndexFunc(clauses, func(c clause) bool { return c.Key == incident.Clause.Key }); at >= 0 {
			clauses, request = clauses[at:at+1], onlyRule(request, at)
		}
		request.Examples, request.Progress = retryRows, extent.progress
		outcome.Result, outcome.Examples, err = n.runs.rules.runner.Run(ctx, request)
		describe(&outcome, clauses, request)
		return outcome, err
	})
}

// retryRows is how many of the rows that fail now are shown.
const retryRows = 100

func onlyRule(request runner.Request, at int) runner.Request {
	request.Rules = request.Rules[min(at, len(request.Rules)):min(at+1, len(request.Rules))]
	return request
}
