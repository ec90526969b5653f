package store

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"dqstudio/rules"
)

// tableText is all that can be searched of a document that is listed under a table.
type tableText struct{ tableKey, text string }

var (
	otherKinds = []Part{DocumentsOf(rules.KindContract), DocumentsOf(rules.KindSchema), DocumentsOf(rules.KindPipeline)}
	// The other kinds are too few, among the rules, for the index to tell which of its matches are theirs.
	textsOfKind = ListingOf(otherKinds, len(otherKinds), func(t *tableText) string { return t.tableKey }, nil)
	// Unlike searches, the same few labels are asked for again and again.
	labelledTables = Derivation[candidates]{From: []Part{AnyDocuments}, Kept: 32}
)

func (t *tableText) holds(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(t.text, text) })
}

func (db database) tableTexts(ctx context.Context, w where) ([]tableText, error) {
	return query(ctx, db, func(t *tableText) []any { return []any{&t.tableKey, &t.text} },
		"SELECT d.table_key, c.words || c.label_keys || CASE WHEN a.id = c.id THEN '' ELSE a.words || a.label_keys END"+documentJoins+w.String(), w.args...)
}

// tablesHolding finds the tables of the documents that may have the query's words and labels.
func (q DocumentQuery) tablesHolding(ctx context.Context, db database) (candidates, error) {
	texts := lowered(append(searchWords(q.Text), q.labelLines()...))
	switch {
	case len(texts) == 0:
		return nil, nil
	case q.asksOnlyLabels():
		return tablesLabelled(ctx, db, texts)
	case slices.Contains(otherKinds, DocumentsOf(q.Kind)):
		return tablesOfKindHolding(ctx, db, q.Kind, texts)
	}
	return versionTrigrams.candidates(ctx, db, texts)
}

func (q DocumentQuery) asksOnlyLabels() bool {
	return len(searchWords(q.Text)) == 0 && !slices.Contains(otherKinds, DocumentsOf(q.Kind))
}

// tablesLabelled gives its candidates in the database's order.
func tablesLabelled(ctx context.Context, db database, labels []string) (candidates, error) {
	inOrder := func(keys candidates, err error) (candidates, error) {
		if err != nil || len(keys) == 0 || !db.guesses {
			return keys, err
		}
		all := keys.selection(db.dialect)
		return query(ctx, db, itself[string], all.statement+" ORDER BY 1", all.args...)
	}
	return labelledTables.mend(ctx, db, labels, func(last candidates, changed []string) (candidates, error) {
		if last == nil {
			return inOrder(versionTrigrams.candidates(ctx, db, labels))
		}
		var w where
		w.in("d.table_key", changed)
		documents, err := db.tableTexts(ctx, w)
		var added []string
		for _, document := range documents {
			if document.holds(labels) && !slices.Contains(last, document.tableKey) {
				added = append(added, document.tableKey)
			}
		}
		if len(added) == 0 || err != nil {
			return last, err
		} else if keys := candidatesOf(append(added, last...)); bits.Len(uint(len(keys))) == bits.Len(uint(len(last))) {
			return inOrder(keys, nil)
		}
		return inOrder(versionTrigrams.candidates(ctx, db, labels)) // at each doubling, since the label may have become common
	})
}

func tablesOfKindHolding(ctx context.Context, db database, kind rules.Kind, texts []string) (candidates, error) {
	all, err := textsOfKind.get(ctx, db, kind, func(tableKeys []string) ([]tableText, error) {
		var w where
		w.among("d.table_key", tableKeys)
		w.equal("d.kind", string(kind))
		return db.tableTexts(ctx, w)
	})
	var keys []string
	for _, document := range all {
		if document.holds(texts) {
			keys = append(keys, document.tableKey)
		}
	}
	if err != nil || len(keys) > len(all)*3/4 {
		return nil, err
	}
	return candidatesOf(keys), nil
}

// heldTables is the tables that a search of documents was narrowed to, and their place among its arguments.
type heldTables struct {
	tables candidates
	arg    int
	// inOrder is set if they are in the database's order. In Go's, a later one may come before an earlier.
	inOrder bool
}

// toLikelyEnd stops a listing at a table by which its page will be full, unless most candidates are no
// matches. Postgres would otherwise read them all, to sort them. It changes nothing if that would leave out few.
func (q DocumentQuery) toLikelyEnd(w where, after position) where {
	_, schemas := scopeKeys(q.Scopes)
	ahead, enough := w.holding.tables[max(0, slices.Index(w.holding.tables, after.Group)):], q.Limit+q.Limit/8+3
	if q.Limit == 0 || len(schemas) > 0 || len(ahead) <= 2*enough {
		return w
	}
	w = w.clone()
	w.and("d.table_key <= ?", ahead[enough])
	if near := ahead[:enough+1]; w.holding.inOrder {
		w.args[w.holding.arg] = jsonOf(&near)
	}
	return w
}
