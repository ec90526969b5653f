//go:build cgo

package duckdb

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/textfile"
	"dqstudio/rules"
)

// maxConversions bounds the files that are read at once, and so the memory that reading takes.
const maxConversions = 4

// loadText makes the typed copy of a text file or a sheet, and a view of it.
func (e *Engine) loadText(ctx context.Context, r *relation, options rules.ReadOptions) (rules.Table, error) {
	if err := e.conversions.Acquire(ctx, 1); err != nil {
		return rules.Table{}, err
	}
	defer e.conversions.Release(1)
	converted, err := textfile.Convert(ctx, r.source.Path, r.source.Format, options, r.copyPath, r.written...)
	if err != nil {
		return rules.Table{}, err
	}
	from := fmt.Sprintf("read_parquet(%s, hive_partitioning = false)", warehouse.QuoteText(literalPattern(r.copyPath)))
	if len(r.written) > 0 {
		hidden := make([]string, len(r.written))
		for i, name := range r.written {
			hidden[i] = rules.WrittenColumn(name)
		}
		from = fmt.Sprintf("(SELECT * EXCLUDE (%s), %[1]s FROM %s)", strings.Join(hidden, ", "), from)
	}
	if len(converted.Nested) > 0 {
		var parsed []string
		for name, typ := range converted.Nested {
			parsed = append(parsed, fmt.Sprintf("json_transform(%s, %s) AS %[1]s", warehouse.QuoteName(name), warehouse.QuoteText(jsonStructure(typ))))
		}
		store := fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT * REPLACE (%s) FROM %s", storageOf(r.name), strings.Join(parsed, ", "), from)
		if _, err := e.db.ExecContext(ctx, store); err != nil {
			return rules.Table{}, err
		}
		from = storageOf(r.name)
	}
	table, err := e.publish(ctx, r.name, from, func(column nativeColumn) string { return column.typ })
	table.Reading = &converted.Reading
	return table, err
}

// jsonStructure writes a type as json_transform takes it.
func jsonStructure(typ rules.Type) string {
	switch typ.Kind {
	case rules.TypeArray:
		return "[" + jsonStructure(*typ.Element) + "]"
	case rules.TypeStruct:
		fields := make([]string, len(typ.Fields))
		for i, field := range typ.Fields {
			key, _ := json.Marshal(field.Name) // A string always can be.
			fields[i] = string(key) + ":" + jsonStructure(field.Type)
		}
		return "{" + strings.Join(fields, ",") + "}"
	default:
		return `"` + string(typ.Kind) + `"`
	}
}
