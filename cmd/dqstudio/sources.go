package main

import (
	"context"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/postgres"
	"dqstudio/rules"
)

// fileConfig mirrors duckdb.Config, which a build without cgo lacks.
type fileConfig struct {
	Catalogs     map[string]string
	Files        map[string]string
	CacheDir     string
	QueryTimeout time.Duration
	MemoryLimit  string
}

// openSourceWithin connects to the database at url and serves its tables as catalog, with a time
// limit on each statement.
func openSourceWithin(ctx context.Context, catalog, url string, queryTimeout time.Duration) (warehouse.Engine, error) {
	if !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		// The address may hold a password, so it is not repeated.
		return nil, rules.Errorf(rules.ErrInvalid, "the address of a source starts with postgres://")
	}
	engine, err := postgres.New(ctx, catalog, url, queryTimeout)
	if err != nil {
		return nil, err
	}
	return engine, nil
}
