package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// headTable holds records that change. Its first two columns are the id and the revision.
type headTable[T any] struct {
	table[T]
	head func(*T) *rules.Head
	// parts are those that save changes, and partKey is a record's key in them.
	parts   []Part
	partKey func(*T) string
}

// commit writes each record whose revision still holds, and returns the ids of the others.
//
// A change takes effect by one conditional write of its head row, which carries its audit entries.
// They are copied to the log afterwards and, since a process may die in between, also before the
// next change replaces them. So no change exists without its entries, with or without transactions.
func (t headTable[T]) commit(ctx context.Context, db database, records []T) (lost []string, err error) {
	// One order of locking keeps two bulk actions from deadlocking.
	records = slices.SortedFunc(slices.Values(records), func(a, b T) int { return strings.Compare(t.head(&a).ID, t.head(&b).ID) })
	return inChunks(records, func(chunk []T) ([]string, error) { return t.commitChunk(ctx, db, chunk) })
}

func (t headTable[T]) commitChunk(ctx context.Context, db database, records []T) (lost []string, err error) {
	var ids, entryIDs []string
	var args []any
	for i := range records {
		head := t.head(&records[i])
		if len(head.Changes) == 0 {
			return nil, fmt.Errorf("a change to %s %s has no audit entry", t.name, head.ID)
		}
		head.Revision++
		ids, entryIDs = append(ids, head.ID), append(entryIDs, head.Changes[0].ID)
		args = append(append(args, t.values(&records[i])...), jsonOf(&head.Changes))
	}
	if !db.transactions {
		if err := t.copyEntries(ctx, db, ids); err != nil {
			return nil, err
		}
	}
	if err := db.exec(ctx, db.replaceHeads(t.name, append(t.writtenColumns(), "changes"), len(records)), args...); err != nil {
		return nil, err
	}
	if err := t.copyEntries(ctx, db, ids); err != nil {
		return nil, err
	}
	// The log, not the count of rows written, says who won: a repeated write changes no row.
	logged, err := query(ctx, db, itself[string], "SELECT id FROM dq_audit_log WHERE id IN ("+marks(len(ids))+")", anys(entryIDs)...)
	for i, id := range ids {
		if !slices.Contains(logged, entryIDs[i]) {
			lost = append(lost, id)
		}
	}
	return lost, err
}

func (t headTable[T]) copyEntries(ctx context.Context, db database, ids []string) error {
	carried, err := query(ctx, db, func(entries *[]rules.AuditEntry) []any { return []any{jsonOf(entries)} },
		"SELECT changes FROM "+t.name+" WHERE id IN ("+marks(len(ids))+")", anys(ids)...)
	if err != nil {
		return err
	}
	return auditLog.insert(ctx, db, slices.Concat(carried...)...)
}

// save commits records, and returns an ErrConflict if someone else changed one of them first.
func (t headTable[T]) save(ctx context.Context, db database, records ...T) error {
	return db.changing(ctx, t.parts, func(db database) (keys []string, err error) {
		lost, err := t.commit(ctx, db, records)
		if err == nil && len(lost) > 0 {
			err = rules.Errorf(rules.ErrConflict, "Someone else changed this at the same moment. Look at it again, then retry.")
		}
		if t.partKey != nil {
			keys = lists.Map(records, func(record T) string { return t.partKey(&record) })
		}
		return keys, err
	})
}
