package store

import (
	"context"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

const liveJoin = " FROM dq_quality_rules d JOIN dq_quality_rules_history a ON a.id = d.approved_version_id"

// fromLiveRules is the end of a statement on live rules, d, and their versions, a: those in some scopes
// and, if any are given, on some tables.
func (s *State) fromLiveRules(ctx context.Context, scopes []rules.Scope, tableKeys []string) (selection, error) {
	q := DocumentQuery{Kind: rules.KindRule, Scopes: scopes, TableKeys: tableKeys, DocumentFilter: rules.DocumentFilter{Status: rules.StatusLive}}
	w, err := q.where(ctx, s.db)
	return selection{liveJoin + w.String(), w.args}, err
}

// LiveRule is a live rule without its text.
type LiveRule struct {
	ID, VersionID string
	Table         rules.TableName
	Tables        rules.NamedTables
}

// LiveRules returns those of up to 500 tables or, if none is given, of all. They come by table, and within
// one in the order that they were made.
func (s *State) LiveRules(ctx context.Context, scopes []rules.Scope, tableKeys ...string) ([]LiveRule, error) {
	from, err := s.fromLiveRules(ctx, scopes, tableKeys)
	if err != nil {
		return nil, err
	}
	var name repeated[rules.TableName]
	var named repeated[rules.NamedTables]
	return query(ctx, s.db, func(r *LiveRule) []any {
		return []any{&r.ID, &r.VersionID, name.into(&r.Table, tableName{&r.Table}), named.into(&r.Tables, jsonOf(&r.Tables))}
	}, "SELECT d.id, a.id, a.table_fqn, a.tables"+from.statement+" ORDER BY d.live_table_key, d.created_at, d.id", from.args...)
}

// RuleOutlines is enough of the live rules to tell which suites they make: a document with only its
// Table, Tables and Labels for all the rules that have those alike, oldest first. Without tables, it
// covers all in the scopes.
func (s *State) RuleOutlines(ctx context.Context, scopes []rules.Scope, tables []rules.TableName) ([]rules.Document, error) {
	read := func(tables []rules.TableName) ([]rules.Document, error) {
		from, err := s.fromLiveRules(ctx, scopes, lists.Map(tables, rules.TableName.Key))
		if err != nil {
			return nil, err
		}
		return query(ctx, s.db, func(d *rules.Document) []any {
			return []any{&d.Kind, tableName{&d.Approved.Table}, jsonOf(&d.Approved.Tables), jsonOf(&d.Approved.Labels)}
		}, "SELECT d.kind, a.table_fqn, a.tables, a.labels"+from.statement+" GROUP BY d.kind, a.table_fqn, a.tables, a.labels ORDER BY min(d.created_at)", from.args...)
	}
	if len(tables) == 0 {
		return read(nil)
	}
	return inChunks(tables, read)
}

// LiveTables returns, in order, the first tables under which live documents of some kinds are listed.
// Each word of a search is in the table's name, or in that of another which the document names.
func (s *State) LiveTables(ctx context.Context, kinds []rules.Kind, scopes []rules.Scope, search string, paging rules.Paging) ([]rules.TableName, error) {
	w, err := DocumentQuery{Scopes: scopes, DocumentFilter: rules.DocumentFilter{Status: rules.StatusLive, Text: search}}.where(ctx, s.db)
	if err != nil {
		return nil, err
	}
	w.sift("d.kind IN ("+marks(len(kinds))+")", anys(kinds)...)
	w.and("d.live_table_key > ''") // where the index starts
	w.hasWords("d.live_table_key || d.spanned_keys", search)
	return query(ctx, s.db, func(name *rules.TableName) []any { return []any{tableName{name}} },
		"SELECT min(a.table_fqn)"+liveJoin+w.String()+" GROUP BY d.live_table_key ORDER BY d.live_table_key"+limit(paging), w.args...)
}

// LiveCounts counts, by key, the live rules of up to 500 tables or, if none is given, of all.
func (s *State) LiveCounts(ctx context.Context, tableKeys ...string) (map[string]int, error) {
	type row struct {
		key   string
		count int
	}
	var w where
	w.among("live_table_key", tableKeys)
	w.key("live_table_key > ''")
	w.sift("kind = ?", rules.KindRule)
	rows, err := query(ctx, s.db, func(r *row) []any { return []any{&r.key, &r.count} },
		"SELECT live_table_key, count(*) FROM dq_quality_rules"+w.String()+" GROUP BY live_table_key", w.args...)
	counts := make(map[string]int, len(rows))
	for _, r := range rows {
		counts[r.key] = r.count
	}
	return counts, err
}

// LiveRulesOn returns the rules that are in service on any of some tables, oldest first.
func (s *State) LiveRulesOn(ctx context.Context, tableKeys []string) ([]rules.Document, error) {
	return inChunks(tableKeys, func(keys []string) ([]rules.Document, error) {
		var w where
		w.in("d.live_table_key", keys)
		w.sift("d.kind = ?", rules.KindRule)
		return s.readDocuments(ctx, w.String()+" ORDER BY d.created_at, d.id", w.args...)
	})
}

// LiveUnder returns the live documents of some kinds that are listed under up to 500 tables or, if none
// is given, under any.
func (s *State) LiveUnder(ctx context.Context, kinds []rules.Kind, tableKeys ...string) ([]rules.Document, error) {
	var w where
	w.among("d.live_table_key", tableKeys)
	w.key("d.kind IN ("+marks(len(kinds))+")", anys(kinds)...)
	w.and("d.live_table_key <> ''")
	return s.readDocuments(ctx, w.String()+" ORDER BY d.created_at, d.id", w.args...)
}

// LiveAround returns every live document of a kind, other than a rule, that names any of some tables
// or a table in any of some schemas. It may return others too.
func (s *State) LiveAround(ctx context.Context, kind rules.Kind, places []rules.TableName) ([]rules.Document, error) {
	var w where
	w.and("d.kind = ? AND d.live_table_key <> ''", kind)
	isWide := func(place rules.TableName) bool { return place.Schema == "" && !place.IsCrossTable() }
	if len(places) > 0 && len(places) <= rowsPerStatement && !slices.ContainsFunc(places, isWide) && !s.db.warehouse {
		keys := lists.Map(places, rules.TableName.Key)
		near := union(tablesIn("table_key", keys), tablesIn("schema_key", keys), diverging, tablesWhere("spans = TRUE"))
		w.startFrom(s.db.dialect, "d.table_key", near)
	}
	return s.readDocuments(ctx, w.String()+" ORDER BY d.table_key, d.created_at, d.id", w.args...)
}

// VersionInUse is a version that is live or has been proposed, without its text.
type VersionInUse struct {
	ID     string
	Kind   rules.Kind
	Live   bool
	Tables rules.NamedTables
}

// VersionsInUse returns the live and open versions, of some kinds other than rules, that name a table.
// It may return others too: a warehouse gives all, so that one statement serves every table.
func (s *State) VersionsInUse(ctx context.Context, kinds []rules.Kind, table rules.TableName) ([]VersionInUse, error) {
	var w where
	w.in("d.kind", lists.Map(kinds, func(kind rules.Kind) string { return string(kind) }))
	if !s.db.warehouse {
		naming := union(selection{"SELECT CAST(? AS TEXT)", []any{table.Key()}}, tablesWhere("spans = ? AND spanned_keys LIKE ? ESCAPE '!'", true, likePattern(line(table.Key()))))
		w.startFrom(s.db.dialect, "d.table_key", naming)
	}
	w.and("v.id = d.approved_version_id AND d.live_table_key <> '' OR v.id = d.version_id AND d.status IN (?, ?, ?)", rules.StatusDraft, rules.StatusPending, rules.StatusRejected)
	return query(ctx, s.db, func(v *VersionInUse) []any { return []any{&v.ID, &v.Kind, &v.Live, jsonOf(&v.Tables)} },
		"SELECT v.id, d.kind, v.id = d.approved_version_id, v.tables FROM dq_quality_rules d JOIN dq_quality_rules_history v ON v.document_id = d.id"+w.String(), w.args...)
}

// Reading is what some rules on one table read.
type Reading struct {
	// Table is the one that they are listed under.
	Table   rules.TableName
	Tables  rules.NamedTables
	Columns map[string][]string
}

// RuleReadings returns what the current and approved versions of the rules in some scopes read: at least
// those under up to 500 tables or, if none is given, all.
func (s *State) RuleReadings(ctx context.Context, scopes []rules.Scope, tableKeys ...string) ([]Reading, error) {
	w, err := DocumentQuery{Kind: rules.KindRule, Scopes: scopes, TableKeys: tableKeys}.where(ctx, s.db)
	if err != nil {
		return nil, err
	}
	rejected := w.clone()
	rejected.and("d.status = ?", rules.StatusRejected)
	var name repeated[rules.TableName]
	var named repeated[rules.NamedTables]
	return query(ctx, s.db, func(r *Reading) []any {
		return []any{name.into(&r.Table, tableName{&r.Table}), named.into(&r.Tables, jsonOf(&r.Tables)), jsonOf(&r.Columns)}
	}, "SELECT c.table_fqn, c.tables, c.column_names"+documentJoins+w.String()+" UNION SELECT c.table_fqn, a.tables, a.column_names"+documentJoins+rejected.String(),
		slices.Concat(w.args, rejected.args)...)
}
