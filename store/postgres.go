package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	// DefaultSchema holds the studio's tables, in Postgres and in Delta.
	DefaultSchema = "dq_studio"
	poolSize      = 10
	// connectTimeout outlasts a serverless Postgres that is waking.
	connectTimeout = 15 * time.Second
)

var postgresDialect = dialect{
	placeholders: numberPlaceholders,
	insertNew:    insertOnConflict,
	replaceHeads: replaceOnConflict,
	transactions: true,
	holding:      holdingInPostgres,
	position:     "strpos",
	elements:     "SELECT json_array_elements_text(CAST(? AS json))",
	guesses:      true,
}

// IsPostgres reports whether a state location is a Postgres URL rather than a folder.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// openPostgres keeps the state in the schema dq_studio, or in the one that the URL's search_path names.
func openPostgres(ctx context.Context, url string) (database, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's own message may quote the password.
		return database{}, errors.New("the state's URL cannot be read: write postgres://user:password@host:port/database")
	}
	return openSchema(ctx, config, cmp.Or(config.RuntimeParams["search_path"], DefaultSchema), holdingBoth)
}

func openSchema(ctx context.Context, config *pgx.ConnConfig, schema string, held holding, options ...stdlib.OptionOpenDB) (database, error) {
	config.RuntimeParams["search_path"] = pgx.Identifier{schema}.Sanitize()
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	pool := stdlib.OpenDB(*config, append(options, stdlib.OptionAfterConnect(planForPages))...)
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	if err := preparePostgres(ctx, pool, schema, held); err != nil {
		pool.Close()
		return database{}, err
	}
	return database{dialect: postgresDialect, pool: pool, session: pool}, nil
}

// preparePostgres makes the schema and migrates it, one process at a time.
func preparePostgres(ctx context.Context, pool *sql.DB, schema string, held holding) error {
	lock, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("connect to the state: %w", err)
	}
	defer func() { _ = lock.Rollback() }()
	if _, err := lock.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtext($1))", schema); err != nil {
		return err
	}
	// IF NOT EXISTS would need the right to create schemas even when an admin has made this one.
	var exists bool
	err = pool.QueryRowContext(ctx, "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1)", schema).Scan(&exists)
	if err == nil && !exists {
		_, err = pool.ExecContext(ctx, "CREATE SCHEMA "+pgx.Identifier{schema}.Sanitize())
	}
	if err != nil {
		return fmt.Errorf("make the schema %s: %w", schema, err)
	}
	// A pooler may drop the search_path, and the tables would then go to another schema.
	var inUse sql.NullString
	if err := pool.QueryRowContext(ctx, "SELECT current_schema()").Scan(&inUse); err != nil {
		return err
	} else if inUse.String != schema {
		return fmt.Errorf("the connection does not use the schema %s: grant USAGE on it or, behind a pooler, run ALTER ROLE … SET search_path = %[1]s", schema)
	}
	return migrateSQL(ctx, pool, goose.DialectPostgres, held)
}

func numberPlaceholders(statement string) string {
	var numbered strings.Builder
	for i, part := range strings.Split(statement, "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

// addIndex runs some statements, as one, unless their index is there. IF NOT EXISTS would need the table's
// owner, and would wait for its writers.
func addIndex(ctx context.Context, pool *sql.DB, name, statements string) error {
	var exists bool
	if err := pool.QueryRowContext(ctx, "SELECT to_regclass($1) IS NOT NULL", name).Scan(&exists); err != nil || exists {
		return err
	}
	_, err := pool.ExecContext(ctx, statements)
	return err
}
