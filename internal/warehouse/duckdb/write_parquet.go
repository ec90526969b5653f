//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// WriteParquet converts a file of JSON lines, whose keys are the columns' positions. A value is its
// text: JSON for a nested one, Base64 for bytes. It uses a DuckDB of its own, since an Engine
// cannot write.
func WriteParquet(ctx context.Context, staged string, columns []rules.Column, path string) error {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false&memory_limit="+defaultMemoryLimit)
	if err != nil {
		return err
	}
	defer db.Close()
	var fields, values []string
	for i, column := range columns {
		key := strconv.Itoa(i)
		text := warehouse.QuoteName(key)
		switch t := column.Type; {
		case t.Kind == rules.TypeBinary:
			text = "from_base64(" + text + ")"
		case t.Family() == rules.FamilyCollection || t.Kind == rules.TypeStruct:
			text = "CAST(" + text + " AS JSON)"
		}
		fields = append(fields, warehouse.QuoteText(key)+": 'VARCHAR'")
		values = append(values, fmt.Sprintf("CAST(%s AS %s) AS %s", text, storedType(column.Type), warehouse.QuoteName(column.Name)))
	}
	if staged, err = filepath.Abs(staged); err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf(`SET TimeZone = 'UTC';
		COPY (SELECT %s FROM read_json(%s, format = 'newline_delimited', columns = {%s}, hive_partitioning = false)) TO %s (FORMAT parquet)`,
		strings.Join(values, ", "), warehouse.QuoteText(literalPattern(staged)), strings.Join(fields, ", "), warehouse.QuoteText(path)))
	return err
}

// storedType is the DuckDB type in which a value is written. What Parquet readers lack is text.
func storedType(t rules.Type) string {
	switch t.Kind {
	case rules.TypeArray:
		return storedType(*t.Element) + "[]"
	case rules.TypeMap:
		return "MAP(" + storedType(*t.Key) + ", " + storedType(*t.Element) + ")"
	case rules.TypeStruct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = warehouse.QuoteName(field.Name) + " " + storedType(field.Type)
		}
		return "STRUCT(" + strings.Join(fields, ", ") + ")"
	case rules.TypeTimestamp:
		return timestampWithZone
	case rules.TypeTimestampNTZ:
		return "TIMESTAMP"
	case rules.TypeInterval, rules.TypeVariant, rules.TypeVoid:
		return "VARCHAR"
	}
	return t.String()
}
