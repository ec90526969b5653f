//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"dqstudio/internal/warehouse/folder"
	"dqstudio/rules"
)

// What is kept of relations that nobody has used for a while.
const (
	keptRelations = 512
	keptBytes     = 8 << 30
	idleAfter     = 2 * time.Minute
)

// relation is a view or table in DuckDB that holds one version of a table, or a sample of one.
type relation struct {
	name   string
	source folder.Source
	// inPlace marks a view that reads the source's files at every query.
	inPlace bool
	// copyPath is where a text file's typed copy is kept, and bytes estimates the size of any copy.
	copyPath string
	bytes    int64
	// written lists the columns whose text the copy keeps as well.
	written []string

	ready chan struct{} // Closed once table or err is set.
	table rules.Table
	err   error

	// Guarded by relations.mu.
	users    int
	lastUsed time.Time
}

// relations makes each relation once, however many callers want it, and drops those that are no
// longer worth their space.
type relations struct {
	db       *sql.DB
	lifetime context.Context
	stop     context.CancelFunc
	loading  sync.WaitGroup
	now      func() time.Time

	mu     sync.Mutex
	byName map[string]*relation
}

func newRelations(db *sql.DB) *relations {
	lifetime, stop := context.WithCancel(context.Background())
	return &relations{db: db, lifetime: lifetime, stop: stop, now: time.Now, byName: map[string]*relation{}}
}

// ensure returns the description of want, and calls create if it does not exist yet. Creation
// outlives a caller who gives up, since the next keystroke will want the same relation.
func (rs *relations) ensure(ctx context.Context, want *relation, create func(context.Context) (rules.Table, error)) (rules.Table, error) {
	rs.mu.Lock()
	if rs.lifetime.Err() != nil {
		rs.mu.Unlock()
		return rules.Table{}, errors.New("the engine is closed")
	}
	r, exists := rs.byName[want.name]
	if !exists {
		r = want
		r.ready, r.users = make(chan struct{}), 1
		rs.byName[r.name] = r
		rs.loading.Go(func() { rs.create(r, create) })
	}
	r.lastUsed = rs.now()
	rs.mu.Unlock()
	select {
	case <-r.ready:
		return r.table, r.err
	case <-ctx.Done():
		return rules.Table{}, context.Cause(ctx)
	}
}

func (rs *relations) create(r *relation, create func(context.Context) (rules.Table, error)) {
	defer close(r.ready)
	defer rs.release([]*relation{r})
	rs.evict()
	r.table, r.err = survivePanic(rs.lifetime, create)
	if r.err == nil {
		return
	}
	if errors.Is(r.err, errMalformed) {
		os.Remove(r.copyPath)
		return // The same bytes would be refused again, so the refusal is kept too.
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.drop(r)
}

// survivePanic keeps a reader that trips over one file from taking the server down.
func survivePanic(ctx context.Context, create func(context.Context) (rules.Table, error)) (table rules.Table, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading a table: %v", cause)
		}
	}()
	return create(ctx)
}

// acquire keeps the named relations until release.
func (rs *relations) acquire(names []string) ([]*relation, error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	held := make([]*relation, len(names))
	for i, name := range names {
		if held[i] = rs.byName[name]; held[i] == nil {
			return nil, rules.Errorf(rules.ErrConflict, "a table was closed while it was in use: try again")
		}
	}
	for _, r := range held {
		r.users++
	}
	return held, nil
}

func (rs *relations) release(held []*relation) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for _, r := range held {
		r.users--
		r.lastUsed = rs.now()
	}
}

// evict drops the idle relations whose files have changed, and the longest idle past the budget.
func (rs *relations) evict() {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	var idle []*relation
	var bytes int64
	for _, r := range rs.byName {
		bytes += r.bytes
		if r.users == 0 && rs.now().Sub(r.lastUsed) > idleAfter {
			idle = append(idle, r)
		}
	}
	slices.SortFunc(idle, func(a, b *relation) int { return a.lastUsed.Compare(b.lastUsed) })
	for _, r := range idle {
		if len(rs.byName) > keptRelations || bytes > keptBytes || r.source.Changed() {
			bytes -= r.bytes
			rs.drop(r)
		}
	}
}

// drop needs rs.mu. A relation that DuckDB fails to drop is replaced if it is ever made again.
func (rs *relations) drop(r *relation) {
	delete(rs.byName, r.name)
	_, _ = rs.db.ExecContext(rs.lifetime, "DROP VIEW IF EXISTS "+r.name+"; DROP TABLE IF EXISTS "+storageOf(r.name))
	os.Remove(r.copyPath)
}

// storageOf names the table behind a relation's view, if it has one. Statements cannot name it.
func storageOf(name string) string { return "stored_" + name }

func (rs *relations) close() {
	rs.mu.Lock()
	rs.stop()
	rs.mu.Unlock()
	rs.loading.Wait()
}
