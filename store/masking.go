package store

import (
	"context"

	"dqstudio/rules"
)

// StandingVersion is a version that is live or has been proposed, without its text.
type StandingVersion struct {
	ID     string
	Kind   rules.Kind
	Tables rules.NamedTables
}

// StandingVersions returns the live and open versions of every document of some kinds.
func (s *State) StandingVersions(ctx context.Context, kinds []rules.Kind) ([]StandingVersion, error) {
	const from = "SELECT v.id, d.kind, v.tables FROM dq_quality_rules d JOIN dq_quality_rules_history v"
	ofKinds := " WHERE d.kind IN (" + marks(len(kinds)) + ")"
	return query(ctx, s.db, func(v *StandingVersion) []any { return []any{&v.ID, &v.Kind, jsonOf(&v.Tables)} },
		from+" ON v.id = d.approved_version_id"+ofKinds+" AND d.live_table_key <> '' UNION ALL "+
			from+" ON v.id = d.version_id"+ofKinds+" AND d.status IN (?, ?, ?)",
		append(append(anys(kinds), anys(kinds)...), rules.StatusDraft, rules.StatusPending, rules.StatusRejected)...)
}

// VersionsByID returns those of the versions that exist, in any order.
func (s *State) VersionsByID(ctx context.Context, ids []string) (found []rules.Version, err error) {
	stored, err := versions.byIDs(ctx, s.db, ids)
	for _, version := range stored {
		found = append(found, version.Version)
	}
	return found, err
}

// AddAuditEntry logs something that changed no record.
func (s *State) AddAuditEntry(ctx context.Context, entry rules.AuditEntry) error {
	return auditLog.insert(ctx, s.db, entry)
}
