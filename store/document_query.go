package store

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// DocumentQuery is a filter on one kind of document, or on all if Kind is "", within the scopes that a caller may see.
type DocumentQuery struct {
	Kind   rules.Kind
	Scopes []rules.Scope
	rules.DocumentFilter
	// Labels must all be there, as well as Label.
	Labels []string
	// TableKeys is like Table, for any of up to 500.
	TableKeys []string
}

func (q DocumentQuery) tableKeys() []string {
	if !q.Table.IsZero() {
		return []string{q.Table.Key()}
	}
	return q.TableKeys
}

func (q DocumentQuery) labelLines() []string {
	return lists.Map(slices.DeleteFunc(append([]string{q.Label}, q.Labels...), func(label string) bool { return label == "" }), line)
}

// where is the query's conditions on documentJoins.
func (q DocumentQuery) where(ctx context.Context, db database) (w where, err error) {
	if q.Kind == rules.KindRule {
		w.sift("d.kind = ?", q.Kind) // nearly all are
	} else if q.Kind != "" {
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
	for _, label := range q.labelLines() {
		w.contains(version+".label_keys", label)
	}
	if keys := q.tableKeys(); len(keys) > 0 {
		// A rule that is moving to another table is listed under both until that is approved.
		w.sift(tableKey+" IN ("+marks(len(keys))+") OR d.live_table_key IN ("+marks(len(keys))+")", anys(slices.Concat(keys, keys))...)
	}
	if q.CrossTable {
		w.contains(tableKey, rules.CrossTableCatalog+"/")
	}
	if q.Source != "" {
		w.and("d.source = ?", q.Source)
	}
	q.whereOwned(&w, version, tableKey)
	q.whereInvolved(&w)
	if !db.warehouse {
		err = q.narrow(ctx, db, &w)
	}
	return w, err
}

func (q DocumentQuery) whereOwned(w *where, version, tableKey string) {
	// A table has its own setting or, if that is blank, its schema's.
	inherits := func(column string) string {
		set := " IN (SELECT id FROM dq_table_settings WHERE " + column
		return tableKey + set + " = ?) OR " + version + ".schema_key" + set + " = ?) AND " + tableKey + " NOT" + set + " > '')"
	}
	if owner := strings.ToLower(q.Owner); owner != "" {
		w.and(version+".owner_key = ? OR "+version+".owner_key = '' AND ("+inherits("owner_key")+")", owner, owner, owner)
	}
	if domain := strings.ToLower(q.Domain); domain != "" {
		w.and(inherits("domain_key"), domain, domain)
	}
}

func (q DocumentQuery) whereInvolved(w *where) {
	if q.Hand != "" {
		w.contains("d.hands", line(q.Hand))
	}
	if q.NotHand != "" {
		w.contains("d.hands NOT", line(q.NotHand))
	}
	if q.Discussed {
		w.and("d.status IN ("+marks(len(discussedStatuses))+") AND EXISTS (SELECT 1 FROM dq_comments WHERE document_id = d.id AND "+openThread+")", anys(discussedStatuses)...)
	}
}
