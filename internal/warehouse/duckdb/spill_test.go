//go:build cgo

package duckdb

import (
	"errors"
	"testing"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

func TestRunningOutOfRoomToSpillBlamesNoRuleAndPasses(t *testing.T) {
	engine, err := New(Config{CacheDir: t.TempDir(), MemoryLimit: "64MiB"})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	// This is what DuckDB sets by itself if the disk is nearly full when it first spills.
	if _, err := engine.db.Exec("SET max_temp_directory_size = '1MiB'"); err != nil {
		t.Fatal(err)
	}
	const spilling = "WITH m AS MATERIALIZED (SELECT concat(unnest(range(100000)), repeat('a', 1000)) AS s) SELECT max(s) FROM m WHERE s > (SELECT min(s) FROM m)"
	for _, want := range []error{rules.ErrDiskFull, nil} {
		if err := engine.Query(t.Context(), spilling, func(warehouse.Scanner) error { return nil }); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
