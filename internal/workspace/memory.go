package workspace

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"
)

const (
	mostMemories = 2000
	fetchLimit   = 10 * time.Minute
)

// memory holds what the workspace has lately told one identity.
type memory struct {
	mu       sync.Mutex
	answers  *simplelru.LRU[string, answer]
	fetching singleflight.Group
}

type answer struct {
	value any
	at    time.Time
}

// Remember returns what fetch gave this identity within the last while, or else calls it. Callers
// share the value and must not change it. A fetch outlives a caller who gives up, so that the next
// one finds it done.
func Remember[T any](ctx context.Context, p *Principal, key string, life time.Duration, fetch func(context.Context) (T, error)) (value T, err error) {
	m := &p.memory
	if known, ok := m.get(key); ok && time.Since(known.at) < life {
		return known.value.(T), nil
	}
	fetched := m.fetching.DoChan(key, func() (any, error) {
		limit := fetchLimit
		if inHurry(ctx) {
			limit = hurry
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
		defer cancel()
		value, err := fetch(ctx)
		if err == nil {
			m.put(key, answer{value, time.Now()})
		}
		return value, err
	})
	select {
	case result := <-fetched:
		return result.Val.(T), result.Err
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

func (m *memory) get(key string) (answer, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil {
		m.answers, _ = simplelru.NewLRU[string, answer](mostMemories, nil) // fails only for a size below 1
	}
	return m.answers.Get(key)
}

func (m *memory) put(key string, a answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answers.Add(key, a)
}
