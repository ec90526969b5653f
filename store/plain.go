package store

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// Plain is a schema that is only read: nothing is made or migrated in it.
type Plain struct {
	db database
	// checkAsText reads the one column whose name and type the engines spell differently.
	checkAsText string
}

// PlainDelta reads the default schema of a warehouse's sessions.
func PlainDelta(pool *sql.DB) Plain {
	return Plain{database{dialect: deltaDialect, pool: pool, session: pool}, "CAST(`check` AS STRING)"}
}

// PlainPostgres reads a schema in Postgres or Lakebase.
func PlainPostgres(from Lakebase) Plain {
	var options []stdlib.OptionOpenDB
	if from.LogIn != nil {
		options = append(options, stdlib.OptionBeforeConnect(from.LogIn))
	}
	from.Config.RuntimeParams["search_path"] = pgx.Identifier{cmp.Or(from.Schema, DefaultSchema)}.Sanitize()
	pool := stdlib.OpenDB(*from.Config, options...)
	return Plain{database{dialect: postgresDialect, pool: pool, session: pool}, `CAST("check" AS TEXT)`}
}

// Close ends the connections.
func (p Plain) Close() error { return p.db.pool.Close() }

// FindState returns why the schema cannot be read as this studio's state, or nil.
func (p Plain) FindState(ctx context.Context) error { return p.find(ctx, auditLog.name) }

// FindResults is FindState for the results.
func (p Plain) FindResults(ctx context.Context) error { return p.find(ctx, "dq_run_results") }

func (p Plain) find(ctx context.Context, table string) error {
	_, err := query(ctx, p.db, itself[string], "SELECT id FROM "+table+" LIMIT 0")
	return err
}
