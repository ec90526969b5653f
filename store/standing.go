package store

import (
	"context"
	"errors"

	"dqstudio/rules"
)

var standings = revised("dq_standings", func(s *rules.Standing) *rules.Head { return &s.Head },
	[]string{"failed_run_id", "run_id", "document_id", "table_key", "catalog_key", "schema_key"},
	func(s *rules.Standing) []any {
		return []any{s.FailedRunID, s.RunID, s.Suite.DocumentID, s.Suite.Table.Key(), catalogKey(s.Home), schemaKey(s.Home)}
	})

// Standing returns how a suite stands, which is blank before its first run.
func (s *State) Standing(ctx context.Context, suite rules.Suite) (rules.Standing, error) {
	standing, err := standings.get(ctx, s.db, "standing", suite.Key())
	if errors.Is(err, rules.ErrNotFound) {
		standing.ID, err = suite.Key(), nil
	}
	return standing, err
}

// SaveStanding stores a changed standing.
func (s *State) SaveStanding(ctx context.Context, standing rules.Standing) error {
	return standings.save(ctx, s.db, standing)
}

// Standings returns those in the scopes: all of them, or one table's.
func (s *State) Standings(ctx context.Context, scopes []rules.Scope, table rules.TableName) ([]rules.Standing, error) {
	var w where
	w.within(scopes, "s")
	w.equal("table_key", table.Key())
	return standings.read(ctx, s.db, "s"+w.String()+" ORDER BY id", w.args...)
}

// FailingRuns returns the latest few runs whose failure still stands.
func (s *State) FailingRuns(ctx context.Context, scopes []rules.Scope, paging rules.Paging) ([]rules.Run, error) {
	var w where
	w.and("id IN (SELECT failed_run_id FROM dq_standings)")
	w.within(scopes, "r")
	return runs.read(ctx, s.db, "r"+w.String()+" ORDER BY finished_at DESC"+limit(paging), w.args...)
}

// DeleteStandings forgets suites that no longer run, by their keys.
func (s *State) DeleteStandings(ctx context.Context, keys []string) error {
	return s.db.execIn(ctx, "DELETE FROM dq_standings WHERE id", keys)
}
