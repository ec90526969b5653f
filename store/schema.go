package store

import (
	"context"

	"dqstudio/rules"
)

// LiveRulesOn returns the rules that are in service on any of some tables, oldest first.
func (s *State) LiveRulesOn(ctx context.Context, tableKeys []string) ([]rules.Document, error) {
	return inChunks(tableKeys, func(keys []string) ([]rules.Document, error) {
		var w where
		w.and("d.kind = ?", rules.KindRule)
		w.and("d.live_table_key IN ("+marks(len(keys))+")", anys(keys)...)
		return s.readDocuments(ctx, w.String()+" ORDER BY d.created_at, d.id", w.args...)
	})
}

// LatestRunsOn returns the last finished run of the rules of each of some tables.
func (s *State) LatestRunsOn(ctx context.Context, scopes []rules.Scope, tableKeys []string) ([]rules.Run, error) {
	return inChunks(tableKeys, func(keys []string) ([]rules.Run, error) {
		var w where
		w.and("id IN (SELECT run_id FROM dq_standings WHERE document_id = '' AND table_key IN ("+marks(len(keys))+"))", anys(keys)...)
		w.within(scopes, "r")
		return runs.read(ctx, s.db, "r"+w.String(), w.args...)
	})
}
