package store

import (
	"context"
	"fmt"
	"strings"
)

// tablesWhere selects the tables under which some documents are listed.
func tablesWhere(condition string, args ...any) selection {
	return selection{"SELECT table_key FROM dq_quality_rules WHERE " + condition, args}
}

func tablesIn(column string, keys []string) selection {
	return tablesWhere(column+" IN ("+marks(len(keys))+")", anys(keys)...)
}

// diverging is in every selection of candidates, since the head's keys are those of the current version,
// and a filter may be on the approved one.
var diverging = tablesWhere("diverges = TRUE")

// narrow adds, by the query's narrowest filters, the tables under which a match can be listed. That
// changes no result. Lists are ordered by table, so it lets an index skip all others.
func (q DocumentQuery) narrow(ctx context.Context, db database, w *where) error {
	if keys := q.tableKeys(); len(keys) > 0 {
		w.startFrom(db.dialect, "d.table_key", union(tablesIn("table_key", keys), tablesIn("live_table_key", keys)))
		return nil
	}
	var narrowed []selection
	holding, err := q.tablesHolding(ctx, db)
	if err != nil {
		return err
	} else if holding != nil {
		w.holding = heldTables{holding, len(w.args), q.asksOnlyLabels()}
		narrowed = append(narrowed, holding.selection(db.dialect))
	}
	if catalogs, schemas := scopeKeys(q.Scopes); len(catalogs) == 0 && len(schemas) > 0 {
		narrowed = append(narrowed, tablesIn("schema_key", schemas))
	}
	if q.CrossTable {
		narrowed = append(narrowed, tablesWhere("cross_table = TRUE"))
	}
	if len(narrowed) == 0 && db.transactions {
		if involved, err := q.tablesInvolved(ctx, db); err != nil {
			return err
		} else if involved != nil {
			w.startFromCandidates(db.dialect, "d.table_key", involved)
			return nil
		}
	}
	switch owner := strings.ToLower(q.Owner); {
	case len(narrowed) > 0:
		w.startFrom(db.dialect, "d.table_key", joined(" UNION ", []selection{joined(" INTERSECT ", narrowed), diverging}))
	case owner != "":
		return narrowToSetting(ctx, db, w, "owner_key", owner, tablesWhere("owner_key = ?", owner))
	case q.Domain != "":
		return narrowToSetting(ctx, db, w, "domain_key", strings.ToLower(q.Domain))
	}
	return nil
}

// narrowToSetting keeps the tables that have a setting or whose schema has it, and some others. Where
// those hold many documents, a page soon fills from the first of them on.
func narrowToSetting(ctx context.Context, db database, w *where, column, value string, others ...selection) error {
	const many = 2000
	set := " FROM dq_table_settings s WHERE s." + column + " = ?"
	direct := union(append(others, diverging, selection{"SELECT id" + set, []any{value}})...)
	all := union(direct, tablesWhere("schema_key IN (SELECT id"+set+")", value))
	type found struct {
		key   string
		count int
	}
	tables, err := query(ctx, db, func(f *found) []any { return []any{&f.key, &f.count} },
		fmt.Sprint("SELECT table_key, count(*) FROM (", all.statement, " LIMIT ", many, ") found GROUP BY table_key"), all.args...)
	var keys []string
	total := 0
	for _, table := range tables {
		keys, total = append(keys, table.key), total+table.count
	}
	if total < many {
		w.startFromCandidates(db.dialect, "d.table_key", candidatesOf(keys))
	} else {
		firsts := union(direct, selection{"SELECT (SELECT min(table_key) FROM dq_quality_rules WHERE schema_key = s.id)" + set, []any{value}})
		w.and("d.table_key >= (SELECT min(table_key) FROM ("+firsts.statement+") firsts)", firsts.args...)
	}
	return err
}
