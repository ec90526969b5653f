//go:build cgo && unix

package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"dqstudio/store"
)

// timeCopies runs, once, each command that reads or writes a whole state. They write to SQLite. A
// restore is the same after either backup, and an import needs a Postgres to read.
func timeCopies(ctx context.Context, both pair[installation]) ([]timing, error) {
	timings := make([]timing, 2)
	for size, in := range both {
		backup, fresh := filepath.Join(in.scratch, "backup"), filepath.Join(in.scratch, "fresh")
		if err := os.MkdirAll(filepath.Join(in.scratch, ".dqstudio", "uploads"), 0o700); err != nil { // or a backup warns
			return nil, err
		}
		steps := [][]string{{"state", "backup", "--state", in.location, "--to", backup}, {"state", "restore", "--from", backup, "--state", fresh}}
		if store.IsPostgres(in.location) {
			original, err := in.writeOriginal(ctx)
			if err != nil {
				return nil, err
			}
			steps[1] = []string{"state", "import", "--from", original, "--to", fresh}
		}
		for i, args := range steps {
			_, took, err := in.run(ctx, args...)
			if err != nil {
				return nil, err
			}
			timings[i].what, timings[i].who = "state "+args[1], "command"
			timings[i].add(size, 0, took)
			timings[i].add(size, 1, took)
		}
	}
	return timings, nil
}

// writeOriginal makes the tables of a DQX Studio with 500 rules for each schema, and returns their URL.
func (in installation) writeOriginal(ctx context.Context) (string, error) {
	conn, err := pgx.Connect(ctx, in.location)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	schema := fmt.Sprint("dqx_studio_", int(in.shape))
	_, err = conn.Exec(ctx, fmt.Sprintf(`CREATE SCHEMA IF NOT EXISTS %[1]s;
		CREATE TABLE IF NOT EXISTS %[1]s.dq_role_mappings AS SELECT 'rule_author' AS role, 'stewards' AS group_name;
		CREATE TABLE IF NOT EXISTS %[1]s.dq_quality_rules AS
		SELECT 'r' || n AS rule_id, 'main.s' || n / 500 || '.t' || n / 10 AS table_fqn, 'approved' AS status, n AS created_at,
			'steward@example.com' AS created_by, 'approver@example.com' AS updated_by,
			format('{"check": {"function": "is_not_null", "arguments": {"column": "c%%s"}}}', n %% 10)::jsonb AS "check"
		FROM generate_series(0, %[2]d) n`, schema, 500*int(in.shape)-1))
	if err != nil {
		return "", err
	}
	return inSchema(in.location, schema)
}

func inSchema(database, schema string) (string, error) {
	address, err := url.Parse(database)
	if err != nil {
		return "", errors.New("--postgres is not a URL")
	}
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String(), nil
}
