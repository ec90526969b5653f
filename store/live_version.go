package store

import (
	"context"

	"dqstudio/rules"
)

// LiveVersions returns the id and the tables of each live rule, of one table unless that is zero.
// They come by table, and within one in the order that the rules were made.
func (s *State) LiveVersions(ctx context.Context, scopes []rules.Scope, table rules.TableName) ([]rules.Version, error) {
	var w where
	w.and("d.kind = ? AND d.live_table_key <> ''", rules.KindRule)
	w.within(scopes, "a")
	if !table.IsZero() {
		w.and("d.live_table_key = ?", table.Key())
	}
	return query(ctx, s.db, func(v *rules.Version) []any { return []any{&v.ID, tableName{&v.Table}, jsonOf(&v.Tables)} },
		"SELECT a.id, a.table_fqn, a.tables FROM dq_quality_rules d JOIN dq_quality_rules_history a ON a.id = d.approved_version_id"+
			w.String()+" ORDER BY d.live_table_key, d.created_at, d.id", w.args...)
}
