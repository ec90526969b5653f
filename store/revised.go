package store

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
)

// revisedTable holds records that change by one conditional write, as head rows do, but too often
// for the audit log. Each is kept as JSON beside its keys.
type revisedTable[T any] struct {
	table[T]
	head func(*T) *rules.Head
}

func revised[T any](name string, head func(*T) *rules.Head, keys []string, keyValues func(*T) []any) revisedTable[T] {
	return revisedTable[T]{head: head, table: table[T]{
		name: name, columns: []string{"id", "revision", "body"}, keys: keys, keyValues: keyValues,
		fields: func(record *T) []any { return []any{&head(record).ID, &head(record).Revision, jsonOf(record)} },
	}}
}

// add stores the records that are not there yet.
func (t revisedTable[T]) add(ctx context.Context, db database, records []T) error {
	_, err := t.write(ctx, db, db.insertNew, records)
	return err
}

// save stores changed records. It returns an ErrConflict if someone else
// changed any of them first; the others may have been stored.
func (t revisedTable[T]) save(ctx context.Context, db database, records ...T) error {
	writer, err := t.write(ctx, db, db.replaceHeads, records)
	if err != nil {
		return err
	}
	written, err := inChunks(records, func(chunk []T) ([]string, error) {
		args := []any{writer}
		for i := range chunk {
			args = append(args, t.head(&chunk[i]).ID)
		}
		return query(ctx, db, itself[string], "SELECT id FROM "+t.name+" WHERE writer = ? AND id IN ("+marks(len(chunk))+")", args...)
	})
	if err == nil && len(written) < len(records) {
		err = rules.Errorf(rules.ErrConflict, "This changed at the same moment. Look at it again, then retry.")
	}
	return err
}

func (t revisedTable[T]) write(ctx context.Context, db database, statement func(string, []string, int) string, records []T) (writer string, err error) {
	writer = rules.NewID()
	// One order of locking keeps two writers from deadlocking.
	records = slices.SortedFunc(slices.Values(records), func(a, b T) int { return strings.Compare(t.head(&a).ID, t.head(&b).ID) })
	for chunk := range slices.Chunk(records, rowsPerStatement) {
		var args []any
		for i := range chunk {
			t.head(&chunk[i]).Revision++
			args = append(append(args, t.values(&chunk[i])...), writer)
		}
		if err := db.exec(ctx, statement(t.name, append(t.writtenColumns(), "writer"), len(chunk)), args...); err != nil {
			return writer, err
		}
	}
	return writer, nil
}
