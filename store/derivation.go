package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"dqstudio/rules/lists"
)

// Derivation is something that takes a great many rows to work out, and depends on nothing but its key
// and some parts of the state. It is reused for exactly as long as those stay as they were, so it is
// never stale. Callers must not change what it returns. Without transactions nothing is reused.
type Derivation[T any] struct {
	From []Part
	// Kept is for how many keys.
	Kept int
}

// derivedLife is how long the studio holds on to what nobody asks for.
const derivedLife = 24 * time.Hour

type derived[T any] struct {
	generation generation
	value      T
}

type derivedCache[T any] struct {
	*lru.Cache[string, derived[T]]
	expiry *time.Timer
}

// Get returns the value for a key, which is made of plain values without pointers.
func (d *Derivation[T]) Get(ctx context.Context, s *State, key any, derive func() (T, error)) (T, error) {
	return d.get(ctx, s.db, key, func(derived[T], generation) (T, error) { return derive() })
}

// Mend is Get for a value that can be brought up to date by reading only what has changed. mend is
// given the last value, which it must not change, and up to 500 sorted keys of the parts. Where all
// has to be read, it is given the zero value and nil.
func (d *Derivation[T]) Mend(ctx context.Context, s *State, key any, mend func(last T, changed []string) (T, error)) (T, error) {
	return d.mend(ctx, s.db, key, mend)
}

func (d *Derivation[T]) mend(ctx context.Context, db database, key any, mend func(T, []string) (T, error)) (T, error) {
	return d.get(ctx, db, key, func(last derived[T], now generation) (zero T, err error) {
		if last.generation != nil {
			if changed, err := db.changedBetween(ctx, d.From, last.generation, now); err != nil {
				return zero, err
			} else if changed != nil {
				return mend(last.value, changed)
			}
		}
		return mend(zero, nil)
	})
}

func (d *Derivation[T]) get(ctx context.Context, db database, key any, derive func(last derived[T], now generation) (T, error)) (value T, err error) {
	if !db.transactions {
		return derive(derived[T]{}, nil)
	}
	// The generation is read before the rows, so that a value is never older than the one that it is kept
	// under, and after the last value, so that it is never older than that one's.
	cache, spelled := d.cacheIn(db), fmt.Sprintf("%#v", key)
	last, _ := cache.Get(spelled)
	now, err := db.generationOf(ctx, d.From)
	if err != nil {
		return value, err
	}
	cache.expiry.Reset(derivedLife)
	if slices.Equal(last.generation, now) {
		return last.value, nil
	}
	if value, err = derive(last, now); err == nil {
		cache.Add(spelled, derived[T]{now, value})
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

// Listing is a Derivation that is a sorted list, each of whose items depends on only one key of its parts.
type Listing[T any] struct {
	derivation Derivation[listed[T]]
	keyOf      func(*T) string
	compare    func(a, b *T) int
}

type listed[T any] struct{ inOrder, byKey []*T }

// ListingOf makes a Listing. Without compare, it is in the order of the items' keys.
func ListingOf[T any](from []Part, kept int, keyOf func(*T) string, compare func(a, b *T) int) *Listing[T] {
	return &Listing[T]{Derivation[listed[T]]{From: from, Kept: kept}, keyOf, compare}
}

// Get returns the list for a key, as Derivation.Get does. read gives at least the items of some keys of
// the parts or, for nil, of all.
func (l *Listing[T]) Get(ctx context.Context, s *State, key any, read func(keys []string) ([]T, error)) ([]*T, error) {
	return l.get(ctx, s.db, key, read)
}

func (l *Listing[T]) get(ctx context.Context, db database, key any, read func([]string) ([]T, error)) ([]*T, error) {
	byKey := func(a, b *T) int { return cmp.Compare(l.keyOf(a), l.keyOf(b)) }
	list, err := l.derivation.mend(ctx, db, key, func(last listed[T], changed []string) (next listed[T], err error) {
		items, err := read(changed)
		var stale, fresh []*T
		for _, key := range changed {
			stale = append(stale, lists.Run(last.byKey, key, l.keyOf)...)
		}
		for _, item := range items {
			if _, wanted := slices.BinarySearch(changed, l.keyOf(&item)); wanted || changed == nil {
				fresh = append(fresh, &item)
			}
		}
		next.byKey = lists.Exchange(last.byKey, stale, fresh, byKey)
		if next.inOrder = next.byKey; l.compare != nil {
			next.inOrder = lists.Exchange(last.inOrder, stale, fresh, func(a, b *T) int {
				if order := l.compare(a, b); order != 0 {
					return order
				}
				return byKey(a, b)
			})
		}
		return next, err
	})
	return list.inOrder, err
}
