package store

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
)

// These keep a statement within every database's limits on bound values and on size.
const (
	rowsPerStatement  = 500
	bytesPerStatement = 4 << 20
)

// table maps records of T to rows. The first column is the id.
type table[T any] struct {
	name    string
	columns []string
	fields  func(*T) []any
	// keys are columns that are written only to be filtered on; keyValues derives them.
	keys      []string
	keyValues func(*T) []any
}

func (t table[T]) writtenColumns() []string { return slices.Concat(t.columns, t.keys) }

func (t table[T]) values(record *T) []any {
	if t.keyValues == nil {
		return t.fields(record)
	}
	return append(t.fields(record), t.keyValues(record)...)
}

// read returns the records that match the end of a statement, from WHERE on.
func (t table[T]) read(ctx context.Context, db database, tail string, args ...any) ([]T, error) {
	return query(ctx, db, t.fields, "SELECT "+strings.Join(t.columns, ", ")+" FROM "+t.name+" "+tail, args...)
}

func (t table[T]) byIDs(ctx context.Context, db database, ids []string) ([]T, error) {
	return inChunks(ids, func(chunk []string) ([]T, error) {
		return t.read(ctx, db, "WHERE id IN ("+marks(len(chunk))+")", anys(chunk)...)
	})
}

// get returns one record, or an ErrNotFound that calls it by the given noun.
func (t table[T]) get(ctx context.Context, db database, noun, id string) (record T, err error) {
	records, err := t.read(ctx, db, "WHERE id = ?", id)
	if err != nil {
		return record, err
	} else if len(records) == 0 {
		return record, rules.Errorf(rules.ErrNotFound, "There is no such %s.", noun)
	}
	return records[0], nil
}

// insert adds the records that are not there yet, so it may be repeated.
func (t table[T]) insert(ctx context.Context, db database, records ...T) error {
	var batch []any
	columns, bytes, seen := t.writtenColumns(), 0, map[any]bool{}
	for i := range records {
		values, err := bind(t.values(&records[i]))
		if err != nil {
			return err
		}
		if !seen[values[0]] { // Delta would add both
			seen[values[0]], batch, bytes = true, append(batch, values...), bytes+sizeOf(values)
		}
		if rows := len(batch) / len(columns); rows == rowsPerStatement || bytes > bytesPerStatement || rows > 0 && i == len(records)-1 {
			if err := db.exec(ctx, db.insertNew(t.name, columns, rows), batch...); err != nil {
				return err
			}
			batch, bytes = nil, 0
		}
	}
	return nil
}

func inChunks[K, T any](keys []K, read func([]K) ([]T, error)) ([]T, error) {
	var all []T
	for chunk := range slices.Chunk(keys, rowsPerStatement) {
		items, err := read(chunk)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return all, nil
}

// execIn runs a statement that ends in a column's name, on the rows in which that is one of the keys.
func (db database) execIn(ctx context.Context, statement string, keys []string, args ...any) error {
	for chunk := range slices.Chunk(keys, rowsPerStatement) {
		if err := db.exec(ctx, statement+" IN ("+marks(len(chunk))+")", slices.Concat(args, anys(chunk))...); err != nil {
			return err
		}
	}
	return nil
}
