package store

import (
	"context"
	"slices"

	"dqstudio/rules"
)

// storedProfile keeps a profile's columns apart, so that a history can be listed without them.
type storedProfile struct {
	summary rules.Profile
	columns []rules.ColumnProfile
}

// profileSummaries is the same table without the columns' profiles.
var profileSummaries = table[rules.Profile]{
	name:    "dq_profiling_results",
	columns: []string{"id", "table_fqn", "taken_at", "summary"},
	fields:  func(p *rules.Profile) []any { return []any{&p.ID, tableName{&p.Table}, micros{&p.TakenAt}, jsonOf(p)} },
}

func (p storedProfile) whole() rules.Profile {
	p.summary.Columns = p.columns
	return p.summary
}

var profiles = table[storedProfile]{
	name:      profileSummaries.name,
	columns:   append(slices.Clip(profileSummaries.columns), "column_profiles"),
	fields:    func(p *storedProfile) []any { return append(profileSummaries.fields(&p.summary), jsonOf(&p.columns)) },
	keys:      []string{"table_key"},
	keyValues: func(p *storedProfile) []any { return []any{p.summary.Table.Key()} },
}

// AddProfile stores a profile.
func (r *Results) AddProfile(ctx context.Context, p rules.Profile) error {
	stored := storedProfile{p, p.Columns}
	stored.summary.Columns = nil
	return profiles.insert(ctx, r.db, stored)
}

// Profiles returns the profiles that have the given ids, in any order.
func (r *Results) Profiles(ctx context.Context, ids ...string) (found []rules.Profile, err error) {
	stored, err := profiles.byIDs(ctx, r.db, ids)
	for _, p := range stored {
		found = append(found, p.whole())
	}
	return found, err
}

// ProfileHistory lists a table's profiles, newest first, without their columns.
func (r *Results) ProfileHistory(ctx context.Context, name rules.TableName, paging rules.Paging) (rules.Page[rules.Profile], error) {
	var w where
	w.and("table_key = ?", name.Key())
	return profileSummaries.newestFirst(ctx, r.db, "p", w, "taken_at", paging, func(p rules.Profile) position { return positionAt(p.TakenAt, p.ID) })
}
