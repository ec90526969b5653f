package store

import (
	"context"
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Part is a part of the state that has a generation: a token which changes in the same transaction as
// anything in that part, whichever process writes it. Each change is logged with the keys that it touched.
type Part string

// The parts, besides the documents of each kind. Their keys are those of tables, unless they say otherwise.
const (
	// AnyDocuments has the tables that a document was, and is, listed under.
	AnyDocuments  Part = "documents"
	AnyLive       Part = "live documents"
	TableSettings Part = "table settings"
	Standings     Part = "standings"
	ExportRecords Part = "export records"
	// Comments has the ids of documents.
	Comments Part = "comments"
	// Schedules has their ids.
	Schedules Part = "schedules"
)

// DocumentsOf is the part that holds one kind of document.
func DocumentsOf(kind rules.Kind) Part { return Part(kind) + " documents" }

// LiveOf is the versions of a kind that are in service, which only an approval changes.
func LiveOf(kind rules.Kind) Part { return "live " + DocumentsOf(kind) }

func everyPart() []Part {
	kinds := []rules.Kind{rules.KindRule, rules.KindContract, rules.KindSchema, rules.KindPipeline}
	return slices.Concat([]Part{AnyDocuments, AnyLive, TableSettings, Standings, ExportRecords, Comments, Schedules},
		lists.Map(kinds, DocumentsOf), lists.Map(kinds, LiveOf))
}

const (
	// changesKept is the length of each part's log. Its ids go round, so that a change replaces the oldest.
	changesKept = 1024
	// ownLength is that of a token's own start. The start of the one that it replaced follows, so that a gap in the log shows.
	ownLength = 16
	// anyKey is among the keys of a change that may have touched them all.
	anyKey = ""
)

// fewKeys sorts keys. It returns nil, for all, if that is as quick to read.
func fewKeys(keys []string) []string {
	if keys = lists.Set(keys); len(keys) == 0 || len(keys) > rowsPerStatement || keys[0] == anyKey {
		return nil
	}
	return keys
}

// changing runs steps that change some parts, and that return the keys which they touched.
func (db database) changing(ctx context.Context, parts []Part, steps func(database) (keys []string, err error)) error {
	return db.atomically(ctx, func(db database) error {
		keys, err := steps(db)
		if err != nil || !db.transactions || len(parts) == 0 {
			return err
		}
		return db.advance(ctx, lists.Set(parts), fewKeys(keys))
	})
}

// keysOf reads, for the log, some columns of the rows that are about to be changed.
func (db database) keysOf(ctx context.Context, table string, ids []string, columns ...string) ([]string, error) {
	switch {
	case !db.transactions || len(ids) == 0:
		return nil, nil
	case len(ids) > rowsPerStatement:
		return []string{anyKey}, nil
	}
	all := union(lists.Map(columns, func(column string) selection {
		return selection{"SELECT " + column + " FROM " + table + " WHERE id IN (" + marks(len(ids)) + ")", anys(ids)}
	})...)
	return query(ctx, db, itself[string], all.statement, all.args...)
}

// advance is a transaction's last step, since other writers of the parts then wait for its end. That
// also puts the numbers of their changes in the order of their commits.
func (db database) advance(ctx context.Context, parts []Part, keys []string) error {
	var args []any
	for _, part := range parts {
		args = append(args, part, rules.NewID())
	}
	replace := fmt.Sprintf(" ON CONFLICT (id) DO UPDATE SET token = excluded.token || substr(dq_generations.token, 1, %d)", ownLength)
	if err := db.exec(ctx, insertValues("dq_generations", []string{"id", "token"}, len(parts))+replace, args...); err != nil {
		return err
	}
	return db.exec(ctx, fmt.Sprintf(`INSERT INTO dq_changes (id, part, number, token, changed_keys)
		SELECT id || ' ' || (number %% %d), id, number, token, CAST(? AS TEXT)
		FROM (SELECT id, token, 1 + COALESCE((SELECT max(number) FROM dq_changes WHERE part = g.id), 0) AS number FROM dq_generations g) numbered
		WHERE id IN (%s)
		ON CONFLICT (id) DO UPDATE SET number = excluded.number, token = excluded.token, changed_keys = excluded.changed_keys`, changesKept, marks(len(parts))),
		append([]any{jsonOf(&keys)}, anys(parts)...)...)
}

// generation is the token of each of some parts, or "" for one that has never changed.
type generation []string

func (db database) generationOf(ctx context.Context, parts []Part) (generation, error) {
	rows, err := query(ctx, db, func(row *[2]string) []any { return []any{&row[0], &row[1]} },
		"SELECT id, token FROM dq_generations WHERE id IN ("+marks(len(parts))+")", anys(parts)...)
	tokens := make(generation, len(parts))
	for _, row := range rows {
		tokens[slices.Index(parts, Part(row[0]))] = row[1]
	}
	return tokens, err
}

// changedBetween returns the keys that were touched between two generations of some parts. It is nil where
// the log cannot tell: the first is too long ago, or belongs to a state that a restore has replaced.
func (db database) changedBetween(ctx context.Context, parts []Part, from, to generation) (keys []string, err error) {
	type change struct {
		token string
		keys  []string
	}
	var since []selection
	for i, part := range parts {
		if from[i] != to[i] {
			since = append(since, selection{`SELECT token, changed_keys FROM dq_changes
				WHERE part = ? AND number > (SELECT number FROM dq_changes WHERE token = ?)`, []any{part, from[i]}})
		}
	}
	all := union(since...)
	changes, err := query(ctx, db, func(c *change) []any { return []any{&c.token, jsonOf(&c.keys)} }, all.statement, all.args...)
	following := map[string]change{}
	for _, c := range changes {
		following[c.token[min(ownLength, len(c.token)):]] = c
	}
	for i, token := range from {
		for token != to[i] {
			next := following[token[:min(ownLength, len(token))]]
			if next.keys == nil {
				return nil, err
			}
			keys, token = append(keys, next.keys...), next.token
		}
	}
	return fewKeys(keys), err
}
