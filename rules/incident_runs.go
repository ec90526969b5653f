package rules

import (
	"cmp"
	"slices"
)

// IncidentsAfter works out what a finished run means for its suite's incidents, and returns the
// ones that it opens or changes. New ones have no ID yet, and take owner if their rule has none. A run
// that has been taken in already changes nothing.
func IncidentsAfter(run Run, known []Incident, owner string, warnOnly bool) (changed []Incident) {
	found := findingsOf(run, owner)
	for _, incident := range known {
		at := slices.IndexFunc(found, func(other Incident) bool {
			return other.Type == incident.Type && other.Clause.Key == incident.Clause.Key
		})
		event := IncidentEvent{At: run.FinishedAt, RunID: run.ID}
		switch {
		case incident.IsClosed():
			continue
		case at < 0:
			if event.What = incident.endedBy(run); event.What == "" {
				continue
			}
			incident.Close(event)
		case incident.Status == IncidentFalseAlarm && incident.Clause.Version != found[at].Clause.Version:
			event.What = "Closed, since the rule has changed"
			incident.Close(event)
		case incident.LastRunID == run.ID:
			found = slices.Delete(found, at, at+1)
			continue
		default:
			incident.Seen = incident.Seen.With(run)
			incident.join(found[at], warnOnly)
			found = slices.Delete(found, at, at+1)
		}
		changed = append(changed, incident)
	}
	if warnOnly {
		return changed
	}
	return append(changed, found...)
}

// findingsOf returns the incidents that a run would open if there were none.
func findingsOf(run Run, owner string) (found []Incident) {
	add := func(clause Clause, finding Finding) {
		finding.Title, finding.Owner = clause.Title, cmp.Or(clause.Owner, owner)
		found = append(found, Incident{
			Suite: run.Suite.brief(), Home: run.Tables.Home(), Clause: clause, Finding: finding, Status: IncidentOpen,
			Runs: 1, Seen: Sighting{}.With(run), LastRunID: run.ID, FailedRunID: run.ID, AlertedRunID: run.ID,
			OpenedAt: run.FinishedAt, SeenAt: run.FinishedAt, AlertedAt: run.FinishedAt,
			Events: []IncidentEvent{{At: run.FinishedAt, What: "Opened", RunID: run.ID}},
		})
	}
	if run.Outcome == nil {
		add(Clause{Title: "The run could not be done", DocumentID: run.Suite.DocumentID}, Finding{Type: AlertRunBroke, Severity: CriticalityError})
		return found
	}
	for i, verdict := range run.Outcome.Verdicts() {
		severity := CriticalityError // also for a rule whose criticality is itself at fault
		if verdict.Criticality == CriticalityWarn {
			severity = CriticalityWarn
		}
		if verdict.Status == Failed {
			add(run.Outcome.Clauses[i], Finding{
				Type: AlertRuleFailed, Severity: severity, FailedRows: verdict.FailedRows, CheckedRows: verdict.CheckedRows, Reason: verdict.Reason,
			})
		} else if verdict.IsTroubled() {
			add(run.Outcome.Clauses[i], Finding{Type: AlertNotEvaluated, Severity: severity, Reason: verdict.Reason})
		}
	}
	if rejected := run.Outcome.Result.RejectedRows; rejected > 0 {
		add(Clause{Key: unreadLines, Title: "Every line of the file can be read"},
			Finding{Type: AlertRuleFailed, Severity: CriticalityError, FailedRows: rejected, CheckedRows: rejected + run.Totals.Rows})
	}
	return found
}

// unreadLines is the key of the incident about a file's lines that no rule saw.
const unreadLines = "(unread lines)"

// endedBy says why a run that did not find the incident closes it, or "" if the run cannot tell.
func (i Incident) endedBy(run Run) string {
	if run.Outcome == nil {
		return ""
	}
	verdict, ran := run.Outcome.Verdict(i.Clause.Key)
	switch {
	case i.Type == AlertRunBroke:
		return "Closed by a run that finished"
	case !ran && i.Clause.Key != unreadLines:
		return "Closed, since the rule no longer runs here"
	case i.Type == AlertNotEvaluated:
		return "Closed by a run that evaluated the rule"
	case verdict.IsTroubled(), !i.Seen.CoveredBy(run, verdict):
		return ""
	case run.Totals.Extent == NewRows:
		return "Closed by a run in which the new rows passed"
	case verdict.Status == NoRows:
		return "Closed by a run in which the rule applied to no row"
	}
	return "Closed by a run that passed"
}

func (i *Incident) join(repeat Incident, warnOnly bool) {
	graver := i.Severity == CriticalityWarn && repeat.Severity == CriticalityError
	if i.Assigned {
		repeat.Owner = i.Owner
	}
	i.Suite, i.Clause, i.Finding, i.SeenAt = repeat.Suite, repeat.Clause, repeat.Finding, repeat.SeenAt
	i.Runs, i.LastRunID, i.FailedRunID = i.Runs+1, repeat.LastRunID, repeat.LastRunID
	var why string
	if i.Status == IncidentSnoozed && !i.SeenAt.Before(i.SnoozedUntil) {
		why = "Still failing after the snooze"
	} else if i.Status == IncidentFalseAlarm && i.FailedRows > 2*i.Dismissed+10 {
		why = "Reopened, since far more rows fail now"
	}
	woke := why != ""
	if woke {
		i.Status = IncidentOpen
		i.Events = append(slices.Clip(i.Events), IncidentEvent{At: i.SeenAt, What: why, RunID: i.LastRunID})
	}
	if !warnOnly && i.Status == IncidentOpen && (woke || graver || i.SeenAt.Sub(i.AlertedAt) >= RemindEvery) {
		i.AlertedAt, i.AlertedRunID = i.SeenAt, i.LastRunID
	}
}
