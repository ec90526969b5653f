package main

import (
	"context"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/databricks"
	"dqstudio/internal/warehouse/postgres"
	"dqstudio/internal/workspace"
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

// openPostgres connects to the database at url and serves its tables as catalog, with a time
// limit on each statement.
func openPostgres(ctx context.Context, catalog, url string, queryTimeout time.Duration) (warehouse.Engine, error) {
	if !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		// The address may hold a password, so it is not repeated.
		return nil, rules.Errorf(rules.ErrInvalid, "the address of a source starts with postgres:// or databricks://")
	}
	engine, err := postgres.New(ctx, catalog, url, queryTimeout)
	if err != nil {
		return nil, err
	}
	return engine, nil
}

// columnsLife spares the editor a request to Unity Catalog on each keystroke.
const columnsLife = 5 * time.Second

// openDatabricks connects with the SDK's usual credentials, and tries them.
func openDatabricks(ctx context.Context, address workspace.Address, own rules.Scope, queryTimeout time.Duration) (*databricks.Engine, error) {
	connection, err := workspace.New(address.Config)
	if err != nil {
		return nil, err
	}
	if _, err := connection.Person(ctx); err != nil {
		connection.Close()
		return nil, err
	}
	return databricks.New(connection, databricks.Config{Own: own, QueryTimeout: queryTimeout, ColumnsLife: columnsLife}), nil
}
