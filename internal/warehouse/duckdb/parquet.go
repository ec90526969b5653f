//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/folder"
	"dqstudio/rules"
)

var notParquet = regexp.MustCompile(`No magic bytes|too small to be a Parquet file`)

func (e *Engine) loadParquet(ctx context.Context, r *relation) (rules.Table, error) {
	patterns := make([]string, len(r.source.Files))
	for i, file := range r.source.Files {
		patterns[i] = literalPattern(file)
	}
	instants, err := e.int96Columns(ctx, patterns[0])
	if err != nil && notParquet.MatchString(err.Error()) {
		return rules.Table{}, rules.Errorf(rules.ErrInvalid, "it is cut short, or is not Parquet: copy it again, or give it the right extension")
	} else if err != nil {
		return rules.Table{}, err
	}
	// DuckDB's own partitioning would also take columns from the folders above the table's.
	from := fmt.Sprintf("read_parquet(%s, union_by_name = %t, hive_partitioning = false)", textList(patterns), len(patterns) > 1)
	if from, err = e.withPartitions(ctx, from, r.source.Partitions()); err != nil {
		return rules.Table{}, err
	}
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

// withPartitions adds the columns that the parts' folders name, unless the parts hold them.
func (e *Engine) withPartitions(ctx context.Context, from string, partitions []folder.Partition) (string, error) {
	if len(partitions) == 0 {
		return from, nil
	}
	stored, err := e.describe(ctx, from)
	selected := "*"
	for _, partition := range partitions {
		if slices.ContainsFunc(stored, func(column nativeColumn) bool { return strings.EqualFold(column.name, partition.Name) }) {
			continue
		}
		values := fmt.Sprintf("list_transform(%s, lambda value: nullif(value, '')::%s)", textList(partition.Values), partition.Kind)
		selected += fmt.Sprintf(", %s[file_index::BIGINT + 1] AS %s", values, warehouse.QuoteName(partition.Name))
	}
	return fmt.Sprintf("(SELECT %s FROM %s)", selected, from), err
}
