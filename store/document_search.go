package store

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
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
	words := searchWords(q.Text)
	texts := lowered(append(words, q.labelLines()...))
	switch {
	case len(texts) == 0:
		return nil, nil
	case slices.Contains(otherKinds, DocumentsOf(q.Kind)):
		return tablesOfKindHolding(ctx, db, q.Kind, texts)
	case len(words) == 0:
		return tablesLabelled(ctx, db, texts)
	}
	return versionTrigrams.candidates(ctx, db, texts)
}

func tablesLabelled(ctx context.Context, db database, labels []string) (candidates, error) {
	return labelledTables.mend(ctx, db, labels, func(last candidates, changed []string) (candidates, error) {
		if last == nil {
			return versionTrigrams.candidates(ctx, db, labels)
		}
		var w where
		w.in("d.table_key", changed)
		documents, err := db.tableTexts(ctx, w)
		var added []string
		for _, document := range documents {
			if _, known := slices.BinarySearch(last, document.tableKey); !known && document.holds(labels) {
				added = append(added, document.tableKey)
			}
		}
		return lists.Exchange(last, nil, lists.Set(added), strings.Compare), err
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

// likelyEnd is a table by which the page will be full, unless most candidates are no matches. It is ""
// if that would leave out few. Postgres would otherwise read them all, to sort them. It is only a guess,
// also because the database need not sort keys as Go does.
func (q DocumentQuery) likelyEnd(holding candidates, after position) string {
	_, schemas := scopeKeys(q.Scopes)
	start, _ := slices.BinarySearch(holding, after.Group)
	if enough := q.Limit + q.Limit/8 + 3; q.Limit > 0 && len(schemas) == 0 && len(holding)-start > 2*enough {
		return holding[start+enough]
	}
	return ""
}
