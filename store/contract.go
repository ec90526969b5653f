package store

import (
	"context"

	"dqstudio/rules"
)

// LatestRunsOf is LatestRuns for a page of documents.
func (s *State) LatestRunsOf(ctx context.Context, scopes []rules.Scope, documentIDs []string) ([]rules.Run, error) {
	return inChunks(documentIDs, func(ids []string) ([]rules.Run, error) {
		var w where
		w.and("id IN (SELECT run_id FROM dq_standings WHERE document_id IN ("+marks(len(ids))+"))", anys(ids)...)
		w.within(scopes, "r")
		return runs.read(ctx, s.db, "r"+w.String(), w.args...)
	})
}
