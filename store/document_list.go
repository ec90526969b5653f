package store

import (
	"context"
	"strings"

	"dqstudio/rules"
)

// DocumentQuery is a filter on one kind of document, or on all if Kind is "", within the scopes that a caller may see.
type DocumentQuery struct {
	Kind   rules.Kind
	Scopes []rules.Scope
	rules.DocumentFilter
}

// Documents lists documents by table, and within one in the order that they were made.
func (s *State) Documents(ctx context.Context, q DocumentQuery) (rules.Page[rules.Document], error) {
	w := q.where()
	if q.Cursor != "" {
		last, err := parseCursor(q.Cursor)
		if err != nil {
			return rules.Page[rules.Document]{}, err
		}
		w.and("d.table_key >= ? AND (d.table_key > ? OR d.created_at > ? OR d.created_at = ? AND d.id > ?)",
			last.Group, last.Group, last.At, last.At, last.ID)
	}
	found, err := s.readDocuments(ctx, w.String()+" ORDER BY d.table_key, d.created_at, d.id"+limit(q.Paging), w.args...)
	return pageOf(found, q.Paging, func(d rules.Document) position {
		return position{d.Current.Table.Key(), d.CreatedAt.UnixMicro(), d.ID}
	}), err
}

// CountDocuments counts the matches, up to the query's limit.
func (s *State) CountDocuments(ctx context.Context, q DocumentQuery) (int, error) {
	w := q.where()
	counts, err := query(ctx, s.db, itself[int], "SELECT count(*) FROM (SELECT d.id"+documentJoins+w.String()+limit(q.Paging)+") matches", w.args...)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

func (q DocumentQuery) where() where {
	var w where
	if q.Kind != "" {
		w.and("d.kind = ?", q.Kind)
	}
	version, tableKey := "c", "d.table_key"
	switch q.Status {
	case "":
		w.and("d.status NOT IN (?, ?)", rules.StatusRetired, rules.StatusDiscarded)
	case rules.StatusLive:
		version, tableKey = "a", "d.live_table_key"
		w.and("d.live_table_key <> ''")
	default:
		w.and("d.status = ?", q.Status)
	}
	w.within(q.Scopes, version, "a")
	w.hasWords(version+".words", q.Text)
	if !q.Table.IsZero() {
		// A rule that is moving to another table is listed under both until that is approved.
		w.and(tableKey+" = ? OR d.live_table_key = ?", q.Table.Key(), q.Table.Key())
	}
	if q.CrossTable {
		w.contains(tableKey, rules.CrossTableCatalog+"/")
	}
	if q.Source != "" {
		w.and("d.source = ?", q.Source)
	}
	if q.Label != "" {
		w.contains(version+".label_keys", line(q.Label))
	}
	inherited := func(column string) string {
		setting := "(SELECT max(NULLIF(" + column + ", '')) FROM dq_table_settings WHERE id = "
		return setting + tableKey + "), " + setting + version + ".schema_key)"
	}
	if q.Owner != "" {
		w.and("COALESCE(NULLIF("+version+".owner_key, ''), "+inherited("owner_key")+") = ?", strings.ToLower(q.Owner))
	}
	if q.Domain != "" {
		w.and("COALESCE("+inherited("domain_key")+") = ?", strings.ToLower(q.Domain))
	}
	q.whereInvolved(&w)
	return w
}

func (q DocumentQuery) whereInvolved(w *where) {
	if q.Hand != "" {
		w.contains("d.hands", line(q.Hand))
	}
	if q.NotHand != "" {
		w.contains("d.hands NOT", line(q.NotHand))
	}
	if q.Discussed {
		w.and("d.status IN (?, ?) AND d.id IN (SELECT document_id FROM dq_comments WHERE id = thread_id AND resolved_by = '')",
			rules.StatusDraft, rules.StatusPending)
	}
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
		w := q.where()
		w.and("d.id IN (SELECT document_id FROM dq_quality_rules_history WHERE identity_key IN ("+marks(len(chunk))+"))", anys(chunk)...)
		return s.readDocuments(ctx, w.String(), w.args...)
	})
}
