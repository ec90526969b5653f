package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Part is a part of the state that has a generation: a token which changes in the same transaction as
// anything in that part, whichever process writes it.
type Part string

// The parts, besides the documents of each kind.
const (
	AnyDocuments  Part = "documents"
	AnyLive       Part = "live documents"
	Comments      Part = "comments"
	TableSettings Part = "table settings"
	Standings     Part = "standings"
	Schedules     Part = "schedules"
	ExportRecords Part = "export records"
)

// DocumentsOf is the part that holds one kind of document.
func DocumentsOf(kind rules.Kind) Part { return Part(kind) + " documents" }

// LiveOf is the versions of a kind that are in service, which only an approval changes.
func LiveOf(kind rules.Kind) Part { return "live " + DocumentsOf(kind) }

// advance is a transaction's last step, since other writers of the parts then wait for its end.
func (db database) advance(ctx context.Context, parts ...Part) error {
	if !db.transactions || len(parts) == 0 {
		return nil
	}
	var args []any
	for _, part := range slices.Compact(slices.Sorted(slices.Values(parts))) {
		args = append(args, part, rules.NewID())
	}
	return db.exec(ctx, insertValues("dq_generations", []string{"id", "token"}, len(args)/2)+" ON CONFLICT (id) DO UPDATE SET token = excluded.token", args...)
}

// changing runs steps that change some parts.
func (db database) changing(ctx context.Context, parts []Part, steps func(database) error) error {
	return db.atomically(ctx, func(db database) error {
		if err := steps(db); err != nil {
			return err
		}
		return db.advance(ctx, parts...)
	})
}

// Derivation is something that takes a great many rows to work out, and depends on nothing but its key
// and some parts of the state. It is reused for exactly as long as those stay as they were, so it is
// never stale. Callers must not change what it returns. Without transactions nothing is reused.
type Derivation[T any] struct {
	From []Part
	// Kept is for how many keys.
	Kept int
}

// derivedLife is how long an idle studio holds on to what it has derived.
const derivedLife = 10 * time.Minute

type derived[T any] struct {
	generation []string
	value      T
}

type derivedCache[T any] struct {
	*lru.Cache[string, derived[T]]
	expiry *time.Timer
}

// Get returns the value for a key, which is made of plain values without pointers.
func (d *Derivation[T]) Get(ctx context.Context, s *State, key any, derive func() (T, error)) (T, error) {
	return d.get(ctx, s.db, key, derive)
}

func (d *Derivation[T]) get(ctx context.Context, db database, key any, derive func() (T, error)) (value T, err error) {
	if !db.transactions {
		return derive()
	}
	// Read first, so that a value is never older than the generation that it is kept under.
	var w where
	w.in("id", lists.Map(d.From, func(part Part) string { return string(part) }))
	generation, err := query(ctx, db, itself[string], "SELECT token FROM dq_generations"+w.String()+" ORDER BY id", w.args...)
	if err != nil {
		return value, err
	}
	cache, spelled := d.cacheIn(db), fmt.Sprintf("%#v", key)
	if known, ok := cache.Get(spelled); ok && slices.Equal(known.generation, generation) {
		return known.value, nil
	}
	if value, err = derive(); err == nil {
		cache.Add(spelled, derived[T]{generation, value})
		cache.expiry.Reset(derivedLife)
	}
	return value, err
}

func (d *Derivation[T]) cacheIn(db database) derivedCache[T] {
	cache, ok := db.derived.Load(d)
	if !ok {
		values, _ := lru.New[string, derived[T]](max(d.Kept, 1)) // fails only for a size below 1
		cache, _ = db.derived.LoadOrStore(d, derivedCache[T]{values, time.AfterFunc(derivedLife, values.Purge)})
	}
	return cache.(derivedCache[T])
}
