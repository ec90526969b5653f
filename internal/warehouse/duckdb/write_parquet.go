//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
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
	if staged, err = filepath.Abs(staged); err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	fields, values := make([]string, len(columns)), make([]string, len(columns))
	for i := range columns {
		fields[i] = fmt.Sprintf("'%d': 'VARCHAR'", i)
	}
	from := fmt.Sprintf("read_json(%s, format = 'newline_delimited', columns = {%s}, hive_partitioning = false)",
		warehouse.QuoteText(literalPattern(staged)), strings.Join(fields, ", "))
	if columns, err = withoutLossyDecimals(ctx, db, from, columns); err != nil {
		return err
	}
	for i, column := range columns {
		text := warehouse.QuoteName(strconv.Itoa(i))
		switch t := column.Type; {
		case t.Kind == rules.TypeBinary:
			text = "from_base64(" + text + ")"
		case t.Family() == rules.FamilyCollection || t.Kind == rules.TypeStruct:
			text = "CAST(" + text + " AS JSON)"
		}
		values[i] = fmt.Sprintf("CAST(%s AS %s) AS %s", text, storedType(column.Type), warehouse.QuoteName(column.Name))
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf("SET TimeZone = 'UTC'; COPY (SELECT %s FROM %s) TO %s (FORMAT parquet)",
		strings.Join(values, ", "), from, warehouse.QuoteText(path)))
	return err
}

// withoutLossyDecimals makes text of each decimal column with a value that its type cannot hold, as
// a numeric in Postgres may have.
func withoutLossyDecimals(ctx context.Context, db *sql.DB, from string, columns []rules.Column) ([]rules.Column, error) {
	columns = slices.Clone(columns)
	var tests []string
	var answers []any
	lossy := make([]bool, len(columns))
	for i, column := range columns {
		if t := column.Type; t.Kind == rules.TypeDecimal {
			fitting := fmt.Sprintf(`-?0?\d{0,%d}(\.\d{0,%d}0*)?`, t.Precision-t.Scale, t.Scale)
			tests = append(tests, fmt.Sprintf(`coalesce(bool_or(NOT regexp_full_match("%d", '%s')), false)`, i, fitting))
			answers = append(answers, &lossy[i])
		}
	}
	if len(tests) == 0 {
		return columns, nil
	}
	err := db.QueryRowContext(ctx, "SELECT "+strings.Join(tests, ", ")+" FROM "+from).Scan(answers...)
	for i := range columns {
		if lossy[i] {
			columns[i].Type = rules.Type{Kind: rules.TypeString}
		}
	}
	return columns, err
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
