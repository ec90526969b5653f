package store

import (
	"context"

	"dqstudio/rules"
)

// LiveRule is a live rule without its text.
type LiveRule struct {
	ID, VersionID string
	Table         rules.TableName
	Tables        rules.NamedTables
}

// LiveRules returns those of one table or, if that is zero, of all. They come by table, and within
// one in the order that they were made.
func (s *State) LiveRules(ctx context.Context, scopes []rules.Scope, table rules.TableName) ([]LiveRule, error) {
	var w where
	w.and("d.kind = ? AND d.live_table_key <> ''", rules.KindRule)
	w.within(scopes, "a")
	if !table.IsZero() {
		w.and("d.live_table_key = ?", table.Key())
	}
	return query(ctx, s.db, func(r *LiveRule) []any { return []any{&r.ID, &r.VersionID, tableName{&r.Table}, jsonOf(&r.Tables)} },
		"SELECT d.id, a.id, a.table_fqn, a.tables FROM dq_quality_rules d JOIN dq_quality_rules_history a ON a.id = d.approved_version_id"+
			w.String()+" ORDER BY d.live_table_key, d.created_at, d.id", w.args...)
}
