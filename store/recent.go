package store

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// RecentFor is how late another process's change may show in what is read under Recent.
const RecentFor = time.Minute

type recentKey struct{}

// Recent lets reads under the context reuse a recent answer, where a statement takes a second. This
// process's own changes always show at once. Callers must not change what such a read returns.
func Recent(ctx context.Context) context.Context { return context.WithValue(ctx, recentKey{}, true) }

// Slow reports whether each statement takes about a second.
func (s *State) Slow() bool { return s.db.warehouse }

// recent holds answers by their statement and by how often its tables have been written.
type recent struct {
	answers *lru.Cache[string, recentAnswer]
	mu      sync.Mutex
	writes  map[string]int
}

type recentAnswer struct {
	items any
	at    time.Time
}

func newRecent() *recent {
	answers, _ := lru.New[string, recentAnswer](4096) // fails only for a size below 1
	return &recent{answers: answers, writes: map[string]int{}}
}

func (r *recent) wrote(statement string) {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.writes[tableNames.FindString(statement)]++
	}
}

func (r *recent) keyOf(statement string, values []any) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	writes := 0
	for _, table := range tableNames.FindAllString(statement, -1) {
		writes += r.writes[table]
	}
	return fmt.Sprintf("%d %s %#v", writes, statement, values)
}

// remembered returns a statement's recent answer if that will do, or else reads it.
func remembered[T any](ctx context.Context, r *recent, statement string, values []any, read func() ([]T, error)) ([]T, error) {
	if r == nil || ctx.Value(recentKey{}) == nil {
		return read()
	}
	key, now := r.keyOf(statement, values), time.Now()
	known, _ := r.answers.Get(key)
	if items, ok := known.items.([]T); ok && now.Sub(known.at) < RecentFor {
		return slices.Clone(items), nil
	}
	items, err := read()
	if err == nil {
		r.answers.Add(key, recentAnswer{slices.Clone(items), now})
	}
	return items, err
}
