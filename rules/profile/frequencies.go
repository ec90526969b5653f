package profile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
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
	// cell is one item of that list. Without them, columns are counted apart.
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
	if kind == rules.TypeFloat || kind == rules.TypeDouble {
		return sqlexpr.Build("CASE WHEN isnan($1) THEN 'NaN' WHEN abs($1) < CAST('Infinity' AS DOUBLE) THEN NULL WHEN $1 > 0 THEN 'Infinity' WHEN $1 < 0 THEN '-Infinity' END", value)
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
	texts := []string{"-1"}
	for i, column := range t.profile.Columns {
		if column.Kind == rules.TypeString {
			texts = append(texts, strconv.Itoa(i))
		}
	}
	count := t.countTogether
	if t.unpivot == "" {
		count = t.countApart
	}
	counted, err := count()
	return fmt.Sprintf("SELECT col, num, val, copies, CASE WHEN col IN (%s) THEN %s END AS lot FROM (%s) counted",
		strings.Join(texts, ", "), t.hash, counted), err
}

// countedOf is what is counted of a column, and its type.
func countedOf(c rules.ColumnProfile) (sqlexpr.Expr, rules.TypeKind) {
	if isOpaque(c.Kind) {
		return sqlexpr.Build("CASE WHEN $1 IS NOT NULL THEN '' END", sqlexpr.Column(c.Path...)), rules.TypeString
	}
	return sqlexpr.Column(c.Path...), c.Kind
}

// countTogether reads the table once, and groups all of its cells.
func (t *taking) countTogether() (string, error) {
	var cells []string
	for i, column := range t.profile.Columns {
		value, kind := countedOf(column)
		sql, err := t.compile(asNumber(kind, value), asText(kind, value))
		if err != nil {
			return "", err
		}
		cells = append(cells, fmt.Sprintf(t.cell, i, sql[0], sql[1]))
	}
	unpivoted := fmt.Sprintf(t.unpivot, strings.Join(cells, ", "), len(cells), t.Relation)
	return "SELECT col, num, val, count(*) AS copies FROM (" + unpivoted + ") cells GROUP BY col, num, val", nil
}

// countApart groups each column in its own type, so that only its different values are converted.
// DuckDB's planning grows faster than the square of the groupings, so in a wide table columns of
// one type share a grouping.
func (t *taking) countApart() (string, error) {
	const fewGroupings = 24
	var types, groupings []string
	byType := map[string][]int{}
	for i, column := range t.profile.Columns {
		if byType[column.Type] = append(byType[column.Type], i); len(byType[column.Type]) == 1 {
			types = append(types, column.Type)
		}
	}
	for _, name := range types {
		for indexes := range slices.Chunk(byType[name], 1+(len(t.profile.Columns)-1)/fewGroupings) {
			grouping, err := t.grouping(indexes)
			if err != nil {
				return "", err
			}
			groupings = append(groupings, grouping)
		}
	}
	return strings.Join(groupings, " UNION ALL "), nil
}

func (t *taking) grouping(indexes []int) (string, error) {
	var values []string
	var found sqlexpr.Compiled
	for _, i := range indexes {
		value, _ := countedOf(t.profile.Columns[i])
		var err error
		if found, err = t.Scope.Compile(value); err != nil {
			return "", err
		}
		values = append(values, found.SQL)
	}
	cells := fmt.Sprintf("%d AS col, %s AS found", indexes[0], values[0])
	if len(indexes) > 1 {
		cells = fmt.Sprintf("unnest([%s]) AS col, unnest([%s]) AS found", strings.Join(lists.Map(indexes, strconv.Itoa), ", "), strings.Join(values, ", "))
	}
	value := sqlexpr.Raw("found", found.Type)
	sql, err := t.compile(asNumber(found.Type.Kind, value), asText(found.Type.Kind, value))
	return fmt.Sprintf("SELECT col, %s AS num, %s AS val, copies FROM (SELECT col, found, count(*) AS copies FROM (SELECT %s FROM %s t) t GROUP BY 1, 2) t",
		sql[0], sql[1], cells, t.Relation), err
}
