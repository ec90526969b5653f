package store

import (
	"context"
	"fmt"
	"strings"

	"dqstudio/rules"
)

// Documents lists documents by table, and within one in the order that they were made.
func (s *State) Documents(ctx context.Context, q DocumentQuery) (rules.Page[rules.Document], error) {
	pages, err := s.DocumentsOfEach(ctx, []DocumentQuery{q})
	if err != nil {
		return rules.Page[rules.Document]{}, err
	}
	return pages[0], nil
}

// DocumentsOfEach is Documents for several queries, in one statement. Another follows for each whose
// page was not full by its likely end.
func (s *State) DocumentsOfEach(ctx context.Context, queries []DocumentQuery) ([]rules.Page[rules.Document], error) {
	wholes, likely := make([]selection, len(queries)), make([]selection, len(queries))
	for i, q := range queries {
		var err error
		if wholes[i], likely[i], err = q.listing(ctx, s.db); err != nil {
			return nil, err
		}
	}
	found, err := s.readEach(ctx, likely)
	pages := make([]rules.Page[rules.Document], len(queries))
	for i, q := range queries {
		if err == nil && len(found[i]) <= q.Limit && likely[i].statement != wholes[i].statement {
			found[i], err = s.readDocuments(ctx, wholes[i].statement, wholes[i].args...)
		}
		pages[i] = pageOf(found[i], q.Paging, documentPosition)
	}
	return pages, err
}

func documentPosition(d rules.Document) position {
	return position{d.Current.Table.Key(), d.CreatedAt.UnixMicro(), d.ID}
}

// listing is what follows documentJoins. likely may stop at the likely end of the page.
func (q DocumentQuery) listing(ctx context.Context, db database) (whole, likely selection, err error) {
	w, err := q.where(ctx, db)
	var last position
	if err == nil && q.Cursor != "" {
		last, err = parseCursor(q.Cursor)
		w.and("d.table_key >= ? AND (d.table_key > ? OR d.created_at > ? OR d.created_at = ? AND d.id > ?)",
			last.Group, last.Group, last.At, last.At, last.ID)
	}
	order := " ORDER BY d.table_key, d.created_at, d.id" + limit(q.Paging)
	whole = selection{w.String() + order, w.args}
	if db.guesses {
		w = q.toLikelyEnd(w, last)
	}
	return whole, selection{w.String() + order, w.args}, err
}

// readEach is readDocuments for several listings.
func (s *State) readEach(ctx context.Context, tails []selection) (found [][]rules.Document, err error) {
	found = make([][]rules.Document, len(tails))
	if len(tails) == 1 {
		found[0], err = s.readDocuments(ctx, tails[0].statement, tails[0].args...)
		return found, err
	}
	parts := make([]selection, len(tails))
	for i, tail := range tails {
		parts[i] = selection{fmt.Sprintf("SELECT * FROM (SELECT %s, %d AS part, d.table_key%s%s) listed", documentColumns, i, documentJoins, tail.statement), tail.args}
	}
	all := union(parts...)
	rows, err := query(ctx, s.db, func(r *documentRow) []any { return append(r.fields(), &r.query, new(string)) }, all.statement+" ORDER BY table_key, created_at, id", all.args...)
	for _, row := range rows {
		found[row.query] = append(found[row.query], row.document())
	}
	return found, err
}

// CountDocuments counts the matches, up to the query's limit.
func (s *State) CountDocuments(ctx context.Context, q DocumentQuery) (int, error) {
	w, err := q.where(ctx, s.db)
	if err != nil {
		return 0, err
	}
	// Every version is there, and an outer join is left out if no condition reads it.
	joins := strings.ReplaceAll(documentJoins, "JOIN", "LEFT JOIN")
	counts, err := query(ctx, s.db, itself[int], "SELECT count(*) FROM (SELECT d.id"+joins+w.String()+limit(q.Paging)+") matches", w.args...)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// Tallies counts the documents of each table, by the table's key.
func (s *State) Tallies(ctx context.Context, kind rules.Kind, tableKeys []string) (map[string]rules.Tally, error) {
	type row struct {
		key string
		rules.Tally
	}
	rows, err := inChunks(tableKeys, func(keys []string) ([]row, error) {
		return query(ctx, s.db, func(r *row) []any { return []any{&r.key, &r.Live, &r.Pending, &r.Drafts} }, `
			SELECT table_key, count(NULLIF(live_table_key, '')),
				count(CASE WHEN status = ? THEN 1 END), count(CASE WHEN status IN (?, ?) THEN 1 END)
			FROM dq_quality_rules WHERE kind = ? AND table_key IN (`+marks(len(keys))+`) GROUP BY table_key`,
			append([]any{rules.StatusPending, rules.StatusDraft, rules.StatusRejected, kind}, anys(keys)...)...)
	})
	tallies := make(map[string]rules.Tally, len(rows))
	for _, r := range rows {
		tallies[r.key] = r.Tally
	}
	return tallies, err
}

// Twins returns the matches of a query that have, or once had, one of the identities.
func (s *State) Twins(ctx context.Context, q DocumentQuery, identities []string) ([]rules.Document, error) {
	return inChunks(identities, func(chunk []string) ([]rules.Document, error) {
		w, err := q.where(ctx, s.db)
		if err != nil {
			return nil, err
		}
		// One check may be on thousands of tables, so a query that names its own starts from those.
		if having := " FROM dq_quality_rules_history WHERE identity_key IN (" + marks(len(chunk)) + ")"; len(q.tableKeys()) > 0 {
			w.and("EXISTS (SELECT 1"+having+" AND document_id = d.id)", anys(chunk)...)
		} else {
			w.and("d.id IN (SELECT document_id"+having+")", anys(chunk)...)
		}
		return s.readDocuments(ctx, w.String(), w.args...)
	})
}
