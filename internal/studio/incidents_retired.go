package studio

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// closeRetired ends the incidents and standings of what an approval takes out of service, since no
// run may ever come to do that.
func (n *Incidents) closeRetired(ctx context.Context, caller rules.Caller, changed []rules.Document) {
	replaced := slices.DeleteFunc(slices.Clone(changed), func(d rules.Document) bool {
		return d.Approved.Number == 1 || !slices.ContainsFunc(d.Changes, func(e rules.AuditEntry) bool { return e.Action == rules.ActionApprove })
	})
	if len(replaced) == 0 {
		return
	}
	if err := n.closeUnwatched(context.WithoutCancel(ctx), caller, replaced); err != nil {
		slog.ErrorContext(ctx, "the incidents of retired rules could not be closed", "error", err)
	}
}

func (n *Incidents) closeUnwatched(ctx context.Context, caller rules.Caller, replaced []rules.Document) error {
	tables, err := n.state.TablesEverNamed(ctx, lists.Map(replaced, func(d rules.Document) string { return d.ID }))
	if err != nil {
		return err
	}
	keys := lists.Map(tables, rules.TableName.Key)
	standings, err := n.state.BriefsOn(ctx, []rules.Scope{everywhere}, keys)
	if err != nil || len(standings) == 0 {
		return err
	}
	live, err := n.state.LiveRulesOn(ctx, keys)
	if err != nil {
		return err
	}
	others, err := n.runs.watchedAround(ctx, tables)
	live = append(live, others...)
	if err != nil {
		return err
	}
	// watched holds the keys of suites, and of a table's rules each with its own id.
	watched := map[string]bool{}
	for _, d := range live {
		watched[rules.Suite{Table: d.Approved.Table, DocumentID: d.ID}.Key()] = d.Kind == rules.KindRule
	}
	for _, run := range n.runs.runsOf(live) {
		watched[run.Suite.Key()] = true
	}
	var gone []string
	for _, standing := range standings {
		if key := standing.Suite.Key(); !watched[key] {
			gone = append(gone, key)
		}
	}
	return errors.Join(n.state.DeleteStandings(ctx, gone), n.closeAllBut(ctx, caller, keys, watched))
}

func (n *Incidents) closeAllBut(ctx context.Context, caller rules.Caller, tableKeys []string, watched map[string]bool) error {
	incidents, err := n.state.UnclosedIncidents(ctx, tableKeys)
	if err != nil {
		return err
	}
	var closed []rules.Incident
	bySuite := map[string]*news{}
	for _, incident := range incidents {
		key := incident.Suite.Key()
		if bySuite[key] == nil {
			bySuite[key] = &news{run: rules.Run{Table: incident.Suite.Table, Suite: incident.Suite, FinishedAt: timeOf(ctx)}}
		}
		if watched[rules.Suite{Table: incident.Suite.Table, DocumentID: incident.Clause.DocumentID}.Key()] {
			bySuite[key].open = append(bySuite[key].open, incident.Finding)
			continue
		}
		incident.Close(rules.IncidentEvent{At: timeOf(ctx), Actor: caller.Email, What: "Closed, since the rule no longer runs here"})
		closed, bySuite[key].resolved = append(closed, incident), append(bySuite[key].resolved, incident.Finding)
	}
	if err := n.state.SaveIncidents(ctx, closed...); err != nil || len(closed) == 0 {
		return err
	}
	settings, err := n.state.AllTableSettings(ctx)
	for _, found := range bySuite {
		found.table, found.quiet = settings.Ownership(found.run.Table), settings[found.run.Table.Key()].Watch.WarnOnly
		if len(found.resolved) > 0 {
			err = errors.Join(err, n.alerts.route(ctx, *found))
		}
	}
	return err
}
