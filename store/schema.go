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

// StandingsOn returns how the rules of each of some tables stand.
func (s *State) StandingsOn(ctx context.Context, scopes []rules.Scope, tableKeys []string) ([]rules.Standing, error) {
	return inChunks(tableKeys, func(keys []string) ([]rules.Standing, error) {
		var w where
		w.and("document_id = '' AND table_key IN ("+marks(len(keys))+")", anys(keys)...)
		w.within(scopes, "s")
		return standings.read(ctx, s.db, "s"+w.String(), w.args...)
	})
}
