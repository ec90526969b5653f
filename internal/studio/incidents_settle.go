package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"dqstudio/rules"
)

// takeIn brings a suite's incidents and standing up to a finished run, and queues the alerts.
func (n *Incidents) takeIn(ctx context.Context, run rules.Run) (err error) {
	const attempts = 5
	n.settling.Lock()
	defer n.settling.Unlock()
	for attempt := range attempts {
		if err = n.takeInOnce(ctx, run, attempt); !errors.Is(err, rules.ErrConflict) {
			break
		}
	}
	return err
}

func (n *Incidents) takeInOnce(ctx context.Context, run rules.Run, attempt int) error {
	standing, err := n.state.Standing(ctx, run.Suite)
	if err != nil || standing.RunID == run.ID {
		return err
	}
	settings, err := n.state.TableSettings(ctx, run.Table, run.Table.SchemaName())
	if err != nil {
		return err
	}
	ownership, warnOnly := settings.Ownership(run.Table), run.Suite.WarnOnly || settings[run.Table.Key()].Watch.WarnOnly
	incidents, err := n.state.IncidentsAround(ctx, run)
	if err != nil {
		return err
	}
	if !standing.Supersedes(run) {
		changed := rules.IncidentsAfter(run, incidents, cmp.Or(run.Suite.Owner, ownership.Owner), warnOnly)
		for i, incident := range changed {
			if incident.ID == "" {
				// Two processes that find the same thing at once give it the same id, and one of them loses.
				changed[i].ID = derivedID(run.Suite.Key(), string(incident.Type), incident.Clause.Key, fmt.Sprint(standing.Revision, attempt, standing.At))
				incidents = append(incidents, changed[i])
			} else {
				incidents[slices.IndexFunc(incidents, func(known rules.Incident) bool { return known.ID == incident.ID })] = incident
			}
		}
		if err := n.state.SaveIncidents(ctx, changed...); err != nil {
			return err
		}
	}
	if err := n.announce(ctx, newsOf(run, incidents, ownership, warnOnly)); err != nil || run.Totals.Extent == rules.OwnRows {
		return err // one person's view is not how the table stands
	}
	return n.state.SaveStanding(ctx, standing.After(run, displayZone(ctx, n.state)))
}

// news is what a run changed, for telling people and channels.
type news struct {
	run                    rules.Run
	table                  rules.Ownership
	raised, resolved, open []rules.Finding
	// quiet news only resolves what a pager holds open.
	quiet bool
}

func newsOf(run rules.Run, incidents []rules.Incident, table rules.Ownership, quiet bool) news {
	found := news{run: run, table: table, open: stillOpen(incidents), quiet: quiet}
	for _, incident := range incidents {
		switch {
		case incident.IsClosed() && incident.LastRunID == run.ID:
			found.resolved = append(found.resolved, incident.Finding)
		case incident.AlertedRunID == run.ID:
			incident.Reminder = incident.Runs > 1
			found.raised = append(found.raised, incident.Finding)
		}
	}
	for _, departure := range run.Totals.Departures {
		found.raised = append(found.raised, rules.Finding{
			Type: rules.AlertAnomaly, Severity: rules.CriticalityWarn, Title: departure.String(), Owner: table.Owner, Measure: departure.Measure,
		})
	}
	return found
}

func stillOpen(incidents []rules.Incident) (open []rules.Finding) {
	for _, incident := range incidents {
		if !incident.IsClosed() && incident.Status != rules.IncidentFalseAlarm {
			open = append(open, incident.Finding)
		}
	}
	return open
}

func (n *Incidents) announce(ctx context.Context, found news) error {
	if len(found.raised)+len(found.resolved) == 0 {
		return nil
	} else if found.quiet {
		return n.alerts.route(ctx, found)
	}
	return errors.Join(n.alerts.route(ctx, found), n.inbox.tellOwners(ctx, found))
}
