package store

import (
	"context"
	"strings"

	"dqstudio/rules"
)

var incidents = revised("dq_incidents", func(i *rules.Incident) *rules.Head { return &i.Head },
	[]string{"status", "severity", "opened_at", "closed_at", "last_run_id", "document_id", "owner_key", "suite_key", "table_key", "catalog_key", "schema_key"},
	func(i *rules.Incident) []any {
		return []any{i.Status, i.Severity, micros{&i.OpenedAt}, micros{&i.ClosedAt}, i.LastRunID, i.Clause.DocumentID, strings.ToLower(i.Owner),
			i.Suite.Key(), i.Suite.Table.Key(), catalogKey(i.Home), schemaKey(i.Home)}
	})

// Incident returns one incident.
func (s *State) Incident(ctx context.Context, id string) (rules.Incident, error) {
	return incidents.get(ctx, s.db, "incident", id)
}

// SaveIncidents stores new or changed incidents, and then the audit entries of what people did to them.
func (s *State) SaveIncidents(ctx context.Context, changed ...rules.Incident) error {
	var entries []rules.AuditEntry
	for i := range changed {
		entries, changed[i].Changes = append(entries, changed[i].Changes...), nil
	}
	return s.db.atomically(ctx, func(db database) error {
		if err := incidents.save(ctx, db, changed...); err != nil {
			return err
		}
		return auditLog.insert(ctx, db, entries...)
	})
}

// IncidentsAround returns the incidents of a run's suite that have not closed, and those that it closed.
func (s *State) IncidentsAround(ctx context.Context, run rules.Run) ([]rules.Incident, error) {
	return incidents.read(ctx, s.db, `WHERE id IN (SELECT id FROM dq_incidents WHERE suite_key = ? AND closed_at = 0
		UNION SELECT id FROM dq_incidents WHERE last_run_id = ? AND last_run_id <> '') ORDER BY opened_at, id`, run.Suite.Key(), run.ID)
}

// UnclosedIncidents returns those that runs of some tables would still join.
func (s *State) UnclosedIncidents(ctx context.Context, tableKeys []string) ([]rules.Incident, error) {
	return inChunks(tableKeys, func(keys []string) ([]rules.Incident, error) {
		var w where
		w.in("table_key", keys)
		w.sift("closed_at = 0")
		return incidents.read(ctx, s.db, w.String(), w.args...)
	})
}

// Incidents lists incidents, newest first.
func (s *State) Incidents(ctx context.Context, scopes []rules.Scope, filter rules.IncidentFilter) (rules.Page[rules.Incident], error) {
	var w where
	w.equal("document_id", filter.DocumentID)
	w.equal("table_key", filter.Table.Key())
	if len(filter.Owners) > 0 {
		w.in("owner_key", lowered(filter.Owners))
	}
	w.within(scopes, "i")
	switch {
	case filter.Status == "" && filter.Severity != "":
		w.key("closed_at = 0 AND severity = ? AND status <> ?", filter.Severity, rules.IncidentFalseAlarm)
	case filter.Status == "":
		w.key("closed_at = 0 AND status <> ?", rules.IncidentFalseAlarm)
	case filter.Status != rules.IncidentAny:
		w.equal("status", string(filter.Status))
	}
	w.equal("severity", string(filter.Severity))
	return incidents.newestFirst(ctx, s.db, "i", w, "opened_at", filter.Paging, func(i rules.Incident) position { return positionAt(i.OpenedAt, i.ID) })
}
