package profile

import (
	"fmt"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// dialect is the little SQL here that package sqlexpr does not write.
type dialect struct {
	// once keeps a named query from being run for each use.
	once string
	// draw and shuffle are independent random numbers from 0 to 1.
	draw, shuffle string
	// hash is a BIGINT from val that is never negative.
	hash string
	// unpivot gives (col, num, val) for every cell, from a list of cells, their number and a relation;
	// cell is one item of that list. Without them, each column is counted by itself.
	unpivot, cell string
}

var dialects = map[rules.Dialect]dialect{
	rules.DuckDB: {once: "MATERIALIZED ", draw: "random()", shuffle: "random()", hash: "CAST(hash(val) >> 1 AS BIGINT)"},
	rules.Postgres: {
		once: "MATERIALIZED ", draw: "random()", shuffle: "random()", hash: "abs(CAST(hashtext(val) AS BIGINT))",
		unpivot: "SELECT cell.* FROM %[3]s t CROSS JOIN LATERAL (VALUES %[1]s) cell(col, num, val)", cell: `(%d, %s, %s COLLATE "C")`,
	},
	rules.Spark: {
		draw: "rand(1)", shuffle: "rand(2)", hash: "abs(CAST(hash(val) AS BIGINT))",
		unpivot: "SELECT stack(%[2]d, %[1]s) AS (col, num, val) FROM %[3]s t", cell: "%d, %s, %s",
	},
}

// frequencyColumns are those of the frequency table, from which every measure is taken. It has a row
// for each different value of each column: as a number where it is a finite one or a time, and as
// text unless that number says all. A missing value is neither. lot is a hash of a text column's value.
var frequencyColumns, _ = sqlexpr.ParseSchema("col INT, num DOUBLE, val STRING, copies BIGINT, lot BIGINT")

// asNumber and asText are a value's num and val in the frequency table.
func asNumber(kind rules.TypeKind, value sqlexpr.Expr) sqlexpr.Expr {
	switch kind {
	case rules.TypeFloat, rules.TypeDouble:
		return sqlexpr.Build("CASE WHEN abs($1) < CAST('Infinity' AS DOUBLE) THEN CAST($1 AS DOUBLE) + 0D END", value)
	case rules.TypeTinyInt, rules.TypeSmallInt, rules.TypeInt, rules.TypeBigInt, rules.TypeDecimal:
		return sqlexpr.Build("CAST($1 AS DOUBLE)", value)
	case rules.TypeDate:
		return sqlexpr.Build("CAST(unix_date($1) AS DOUBLE)", value)
	case rules.TypeTimestamp, rules.TypeTimestampNTZ:
		return sqlexpr.Build("CAST(unix_micros(CAST($1 AS TIMESTAMP)) AS DOUBLE) / 1000000D", value)
	}
	return sqlexpr.Build("CAST(NULL AS DOUBLE)")
}

func asText(kind rules.TypeKind, value sqlexpr.Expr) sqlexpr.Expr {
	switch {
	case kind == rules.TypeFloat || kind == rules.TypeDouble:
		return sqlexpr.Build("CASE WHEN isnan($1) THEN 'NaN' WHEN abs($1) < CAST('Infinity' AS DOUBLE) THEN NULL WHEN $1 > 0 THEN 'Infinity' WHEN $1 < 0 THEN '-Infinity' END", value)
	case isOpaque(kind):
		return sqlexpr.Build("CASE WHEN $1 IS NOT NULL THEN '' END", value)
	}
	return sqlexpr.Build("CAST($1 AS STRING)", value)
}

// isOpaque reports whether a type's values are only told from missing ones.
func isOpaque(kind rules.TypeKind) bool {
	family := rules.Type{Kind: kind}.Family()
	return family == rules.FamilyCollection || family == rules.FamilyOther
}

// frequencies is the query of the frequency table.
func (t *taking) frequencies() (string, error) {
	var parts []string
	texts := []string{"-1"}
	for i, column := range t.profile.Columns {
		part, err := t.cellsOf(i, column)
		if err != nil {
			return "", err
		}
		if parts = append(parts, part); column.Kind == rules.TypeString {
			texts = append(texts, strconv.Itoa(i))
		}
	}
	counted := strings.Join(parts, " UNION ALL ")
	if t.unpivot != "" {
		cells := fmt.Sprintf(t.unpivot, strings.Join(parts, ", "), len(parts), t.Relation)
		counted = "SELECT col, num, val, count(*) AS copies FROM (" + cells + ") cells GROUP BY col, num, val"
	}
	return fmt.Sprintf("SELECT col, num, val, copies, CASE WHEN col IN (%s) THEN %s END AS lot FROM (%s) counted",
		strings.Join(texts, ", "), t.hash, counted), nil
}

// cellsOf is one column's part of the frequency table. Where it is counted by itself, only its
// different values are converted.
func (t *taking) cellsOf(index int, column rules.ColumnProfile) (string, error) {
	value, kind := sqlexpr.Column(column.Path...), column.Kind
	if isOpaque(kind) {
		value, kind = asText(kind, value), rules.TypeString
	}
	key, err := t.Scope.Compile(value)
	if err != nil {
		return "", err
	}
	if t.unpivot == "" {
		value = sqlexpr.Raw("found", key.Type)
	}
	sql, err := t.compile(asNumber(kind, value), asText(kind, value))
	if t.unpivot != "" {
		return fmt.Sprintf(t.cell, index, sql[0], sql[1]), err
	}
	return fmt.Sprintf("SELECT %d AS col, %s AS num, %s AS val, copies FROM (SELECT %s AS found, count(*) AS copies FROM %s t GROUP BY 1) t",
		index, sql[0], sql[1], key.SQL, t.Relation), err
}
