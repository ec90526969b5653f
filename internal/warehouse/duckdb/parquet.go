//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/folder"
	"dqstudio/rules"
)

func (e *Engine) loadParquet(ctx context.Context, r *relation) (rules.Table, error) {
	patterns := make([]string, len(r.source.Files))
	for i, file := range r.source.Files {
		patterns[i] = literalPattern(file)
	}
	instants, err := e.int96Columns(ctx, patterns[0])
	if err != nil {
		return rules.Table{}, err
	}
	from := fmt.Sprintf("read_parquet(%s, union_by_name = %t, hive_partitioning = %t)", textList(patterns), len(patterns) > 1, isPartitioned(r.source))
	return e.publish(ctx, r.name, from, func(column nativeColumn) string {
		if column.typ == "TIMESTAMP" && instants[column.name] {
			return timestampWithZone
		}
		return column.typ
	})
}

// int96Columns finds the timestamps that Spark writes by default. They are instants, which DuckDB
// reads as times without a zone.
func (e *Engine) int96Columns(ctx context.Context, pattern string) (map[string]bool, error) {
	found := map[string]bool{}
	return found, e.forEachRow(ctx, "SELECT name FROM parquet_schema("+warehouse.QuoteText(pattern)+") WHERE type = 'INT96'", func(row warehouse.Scanner) error {
		var name string
		err := row.Scan(&name)
		found[name] = true
		return err
	})
}

func isPartitioned(source folder.Source) bool {
	return strings.Contains(filepath.Dir(strings.TrimPrefix(source.Files[0], source.Path)), "=")
}
