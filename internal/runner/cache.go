package runner

import (
	"container/list"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// cacheBytes bounds the cache. entryBytes and cellBytes are what an entry and a cell cost beyond text.
const (
	cacheBytes = 8 << 20
	entryBytes = 256
	cellBytes  = 48
)

// cacheKey stands for a statement and the versions of what it reads. The zero key is never kept.
type cacheKey [sha256.Size]byte

// cache keeps the rows of the statements that were used last. Callers must not change them.
type cache struct {
	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	recent  list.List
	bytes   int
}

type cacheEntry struct {
	key   cacheKey
	rows  [][]rules.Cell
	bytes int
}

func newCache() *cache { return &cache{entries: map[cacheKey]*list.Element{}} }

func (c *cache) get(key cacheKey) ([][]rules.Cell, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.entries[key]
	if !ok {
		return nil, false
	}
	c.recent.MoveToFront(element)
	return element.Value.(cacheEntry).rows, true
}

func (c *cache) put(key cacheKey, rows [][]rules.Cell) {
	entry := cacheEntry{key, rows, entryBytes}
	for _, row := range rows {
		for _, cell := range row {
			entry.bytes += cellBytes + len(cell.Text)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if key == (cacheKey{}) || c.entries[key] != nil || entry.bytes > cacheBytes/4 {
		return
	}
	c.entries[key] = c.recent.PushFront(entry)
	for c.bytes += entry.bytes; c.bytes > cacheBytes; {
		oldest := c.recent.Remove(c.recent.Back()).(cacheEntry)
		delete(c.entries, oldest.key)
		c.bytes -= oldest.bytes
	}
}

// keyOf returns the zero key if the statement reads a table whose engine cannot tell its version, or
// draws random values. The clock needs no care, since statements spell the time out.
func (j *job) keyOf(p *part, statement string) cacheKey {
	var versions []string
	for _, table := range append(slices.Collect(maps.Values(j.opened)), j.Table) {
		if table.Engine != p.engine {
			continue
		}
		if table.Version == "" {
			return cacheKey{}
		}
		if strings.Contains(statement, table.Relation) || table.Relation == j.Table.Relation {
			versions = append(versions, table.Relation+" "+table.Version)
		}
	}
	if j.plain || strings.Contains(statement, "random(") || strings.Contains(statement, "uuid(") {
		return cacheKey{}
	}
	slices.Sort(versions)
	return sha256.Sum256(fmt.Appendf(nil, "%p %q %s", p.engine, slices.Compact(versions), statement))
}

// query runs a statement that gives few rows, or remembers what it gave.
func (j *job) query(p *part, statement plan.Statement) ([][]rules.Cell, error) {
	key := j.keyOf(p, statement.SQL)
	if rows, known := j.cache.get(key); known {
		return rows, nil
	}
	ctx := j.ctx
	if j.Progress != nil {
		ctx = warehouse.WithProgress(ctx, j.progress.advance)
	}
	rows, err := collect(ctx, p.engine, statement)
	if err == nil {
		j.cache.put(key, rows)
	}
	return rows, err
}
