//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

func ignoreRows(warehouse.Scanner) error { return nil }

func TestQueryRefusesAllButSelectsOfOpenedTables(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "mine.csv", "n\n1\n")
	r.write(t, "other.csv", "secret\n42\n")
	other := filepath.Join(r.dir, "other.csv")
	fill := strings.NewReplacer("$mine", r.open(t, "mine").Relation, "$other", warehouse.QuoteText(other), "$quoted", warehouse.QuoteName(other)).Replace
	for _, statement := range []string{
		"", "SELECT 1; SELECT 2", "SELECT 1\x00", "DROP VIEW $mine", "SET TimeZone = 'CET'", "PRAGMA database_list", "EXPLAIN FROM $mine", "INSTALL httpfs",
		"COPY $mine TO $other", "WITH w AS (COPY (SELECT 1) TO $other) SELECT 1", "SELECT (WITH w AS (COPY (SELECT 1) TO $other) SELECT 1)",
		"WITH w AS (DELETE FROM $mine RETURNING *) FROM w",
		"FROM $other", "FROM read_csv($other)", "FROM glob('*')", "FROM query('SELECT 1')", "FROM json_execute_serialized_sql('{}')",
		"SELECT 1 FROM $mine ORDER BY (FROM read_text($other))", "FROM range((SELECT count(*) FROM $other))", "FROM (VALUES ((FROM $other)))",
		"SELECT sum(n) OVER (ORDER BY (FROM $other)) FROM $mine", "SELECT 1 LIMIT (FROM $other)", "FROM $mine a JOIN $mine b ON EXISTS (FROM $other)",
		"FROM duckdb_views", "FROM duckdb_views()", "FROM information_schema.views", "FROM main.$mine", "FROM stored_$mine", "DESCRIBE $mine", "FROM (SHOW TABLES)",
		"WITH duckdb_views AS (FROM duckdb_views) FROM duckdb_views", "WITH a AS (FROM duckdb_views), duckdb_views AS (SELECT 1) FROM a",
		"WITH RECURSIVE duckdb_views AS (FROM duckdb_views UNION ALL SELECT 1) SELECT 1",
		"FROM (WITH $quoted AS (SELECT 1) SELECT 1), $quoted",
		"SELECT current_setting('temp_directory')", "SELECT ('allowed_directories').CURRENT_SETTING()", "SELECT pg_get_viewdef(1)", "SELECT json_serialize_plan('FROM $mine')",
	} {
		if err := r.Query(t.Context(), fill(statement), ignoreRows); !errors.Is(err, rules.ErrInvalid) || !strings.HasPrefix(err.Error(), "a query may not") {
			t.Errorf("%s: got %v, want a refusal", statement, err)
		}
	}
	content, err := os.ReadFile(other)
	must(t, err)
	wantEqual(t, "the other file", string(content), "secret\n42\n")
}

func TestSettingsAreASecondDefence(t *testing.T) {
	r := newRig(t, Config{})
	outside := filepath.Join(t.TempDir(), "outside.csv")
	must(t, os.WriteFile(outside, []byte("a\n1\n"), 0o644))
	for _, statement := range []string{"FROM " + warehouse.QuoteText(outside), "SET enable_external_access = true", "SET TimeZone = 'CET'"} {
		if _, err := r.db.Exec(statement); err == nil {
			t.Errorf("%s ran", statement)
		}
	}
}

func TestQueryRunsWhatTheCompilerWrites(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "t.csv", "n\n1\n2\n")
	got := r.texts(t, `
		WITH RECURSIVE "A" AS MATERIALIZED (FROM `+r.open(t, "t").Relation+` t), steps AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM steps WHERE i < 2)
		SELECT concat_ws(' ', n, sum(n) OVER (), list_transform([n], lambda x: x + v), (SELECT max(i) FROM steps), TIMESTAMPTZ '2024-01-01 00:00:00+01')
		FROM a, (VALUES (10)) constants(v), range(1), generate_series(1, 1), LATERAL unnest([n])
		WHERE n IN (FROM a INTERSECT SELECT 2) -- a comment`)
	wantEqual(t, "rows", strings.Join(got, "/"), "2 2 12 2 2023-12-31 23:00:00+00")
}

func TestQueryStops(t *testing.T) {
	const endless = "SELECT sum(hash(i)) FROM range(1e15::BIGINT) t(i)"
	limited := newRig(t, Config{QueryTimeout: 50 * time.Millisecond})
	limited.wantError(t, limited.Query(t.Context(), endless, ignoreRows), rules.ErrTooLarge, "time limit of 50ms")

	r := newRig(t, Config{})
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	r.wantError(t, r.Query(ctx, endless, ignoreRows), context.Canceled, "")
	wantEqual(t, "the next query", r.texts(t, "SELECT 'fine'")[0], "fine")
}

func TestQueryErrorsAreForUsers(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "t.csv", "word\nx\n")
	err := r.Query(t.Context(), "SELECT word::INT FROM "+r.open(t, "t").Relation, ignoreRows)
	r.wantError(t, err, rules.ErrInvalid, "Could not convert string 'x'")
	wantEqual(t, "a raised error", r.Query(t.Context(), "SELECT error('too big')", ignoreRows).Error(), "too big")
	wantEqual(t, "shows our SQL", strings.Contains(err.Error(), "SELECT"), false)
	r.wantError(t, r.Query(t.Context(), "SELECT 1", func(warehouse.Scanner) error { return os.ErrClosed }), os.ErrClosed, "")
}
