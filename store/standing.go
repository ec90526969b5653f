package store

import (
	"context"
	"errors"
	"strconv"

	"dqstudio/rules"
)

var standings = revised("dq_standings", func(s *rules.Standing) *rules.Head { return &s.Head },
	[]string{"brief", "failed_run_id", "failed_at", "run_id", "document_id", "table_key", "catalog_key", "schema_key"},
	func(s *rules.Standing) []any {
		return []any{jsonOf(new(s.Brief())), s.FailedRunID, micros{&s.FailedAt}, s.RunID, s.Suite.DocumentID, s.Suite.Table.Key(), catalogKey(s.Home), schemaKey(s.Home)}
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
	return s.db.changing(ctx, []Part{Standings}, func(db database) ([]string, error) {
		return []string{standing.Suite.Table.Key()}, standings.save(ctx, db, standing)
	})
}

// Briefs returns the Brief of each standing in the scopes: on up to 500 tables or, if none is given, on all.
func (s *State) Briefs(ctx context.Context, scopes []rules.Scope, tableKeys ...string) ([]rules.Standing, error) {
	var w where
	w.among("table_key", tableKeys)
	w.within(scopes, "s")
	return query(ctx, s.db, func(brief *rules.Standing) []any { return []any{jsonOf(brief)} }, "SELECT brief FROM dq_standings s"+w.String()+" ORDER BY id", w.args...)
}

// BriefsOn is Briefs for any number of tables.
func (s *State) BriefsOn(ctx context.Context, scopes []rules.Scope, tableKeys []string) ([]rules.Standing, error) {
	return inChunks(tableKeys, func(keys []string) ([]rules.Standing, error) { return s.Briefs(ctx, scopes, keys...) })
}

// StandingsOn returns how the rules of each of some tables stand.
func (s *State) StandingsOn(ctx context.Context, scopes []rules.Scope, tableKeys []string) ([]rules.Standing, error) {
	return inChunks(tableKeys, func(keys []string) ([]rules.Standing, error) {
		var w where
		w.in("table_key", keys)
		w.sift("document_id = ''")
		w.within(scopes, "s")
		return standings.read(ctx, s.db, "s"+w.String(), w.args...)
	})
}

// LatestRuns returns the last finished run of each of a document's suites.
func (s *State) LatestRuns(ctx context.Context, scopes []rules.Scope, documentID string) ([]rules.Run, error) {
	return s.LatestRunsOf(ctx, scopes, []string{documentID})
}

// LatestRunsOf is LatestRuns for a page of documents.
func (s *State) LatestRunsOf(ctx context.Context, scopes []rules.Scope, documentIDs []string) ([]rules.Run, error) {
	return inChunks(documentIDs, func(ids []string) ([]rules.Run, error) {
		var w where
		w.key("id IN (SELECT run_id FROM dq_standings WHERE document_id IN ("+marks(len(ids))+"))", anys(ids)...)
		w.within(scopes, "r")
		return runs.read(ctx, s.db, "r"+w.String()+" ORDER BY table_key", w.args...)
	})
}

// FailingRuns returns the latest few runs whose failure still stands.
func (s *State) FailingRuns(ctx context.Context, scopes []rules.Scope, paging rules.Paging) ([]rules.Run, error) {
	var failing, w where
	failing.within(scopes, "s")
	failing.and("failed_at > 0")
	latest := "SELECT failed_run_id FROM dq_standings s" + failing.String() + " ORDER BY failed_at DESC"
	if paging.Limit > 0 {
		latest += " LIMIT " + strconv.Itoa(paging.Limit)
	}
	w.key("id IN (SELECT failed_run_id FROM ("+latest+") latest)", failing.args...)
	w.within(scopes, "r")
	return runs.read(ctx, s.db, "r"+w.String()+" ORDER BY finished_at DESC", w.args...)
}

// DeleteStandings forgets suites that no longer run, by their keys.
func (s *State) DeleteStandings(ctx context.Context, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return s.db.changing(ctx, []Part{Standings}, func(db database) ([]string, error) {
		tableKeys, err := db.keysOf(ctx, standings.name, keys, "table_key")
		if err != nil {
			return nil, err
		}
		return tableKeys, db.execIn(ctx, "DELETE FROM dq_standings WHERE id", keys)
	})
}
