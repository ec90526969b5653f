package store

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
)

// tableText is all that can be searched of a document that is listed under a table.
type tableText struct{ tableKey, text string }

var (
	// The other kinds are too few, among the rules, for the index to tell which of its matches are theirs.
	textsOfKind = Derivation[[]tableText]{From: []Part{DocumentsOf(rules.KindContract), DocumentsOf(rules.KindSchema), DocumentsOf(rules.KindPipeline)}, Kept: 3}
	// Unlike searches, the same few labels are asked for again and again.
	labelledTables = Derivation[candidates]{From: []Part{AnyDocuments}, Kept: 32}
)

// tablesHolding finds the tables of the documents that may have the query's words and labels.
func (q DocumentQuery) tablesHolding(ctx context.Context, db database) (candidates, error) {
	words := searchWords(q.Text)
	texts := lowered(append(words, q.labelLines()...))
	search := func() (candidates, error) { return versionTrigrams.candidates(ctx, db, texts) }
	switch {
	case len(texts) == 0:
		return nil, nil
	case slices.Contains(textsOfKind.From, DocumentsOf(q.Kind)):
		return tablesOfKindHolding(ctx, db, q.Kind, texts)
	case len(words) == 0:
		return labelledTables.get(ctx, db, texts, search)
	}
	return search()
}

func tablesOfKindHolding(ctx context.Context, db database, kind rules.Kind, texts []string) (candidates, error) {
	all, err := textsOfKind.get(ctx, db, kind, func() ([]tableText, error) {
		return query(ctx, db, func(t *tableText) []any { return []any{&t.tableKey, &t.text} },
			"SELECT d.table_key, c.words || c.label_keys || CASE WHEN a.id = c.id THEN '' ELSE a.words || a.label_keys END"+documentJoins+" WHERE d.kind = ?", kind)
	})
	var keys []string
	for _, document := range all {
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(document.text, text) }) {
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
