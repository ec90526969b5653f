//go:build cgo

package sqlexpr_test

import (
	"fmt"
	"strings"
	"testing"

	"dqstudio/rules/sqlexpr"
)

// These answers are Spark's, and are checked without it. QUALIFY is Databricks's.
func TestEnginesGiveKnownAnswers(t *testing.T) {
	tests := map[string]string{
		"SELECT 7 / 2, -7 DIV 2, -7 % 2, 1.5 / 7, round(1.005D, 2), bround(2.5D), int(2.9)":                                       `[["3.5" "-3" "-1" "0.214286" "1.01" "2.0" "2"]]`,
		"SELECT string(x) FROM t WHERE id IN (3, 7, 10) ORDER BY id":                                                              `[["NaN"] ["1.0E7"] ["1.0E-4"]]`,
		"SELECT count(try_cast(ns AS INT)), count(try_cast(ds AS DATE)) FROM t":                                                   `[["5" "18"]]`,
		"SELECT count_if(k = 0 OR 6 / k > 1) FROM t":                                                                              `[["14"]]`,
		"SELECT xs[0], element_at(xs, -1), get(xs, 3) FROM t WHERE id = 0":                                                        `[["1" "3" NULL]]`,
		"SELECT upper(s), substring(s, -3, 2), s < 'a' FROM t WHERE id = 4":                                                       `[["STRASSE" "aß" "true"]]`,
		`SELECT id FROM t WHERE s RLIKE r'^AB-\d++$' ORDER BY id`:                                                                 `[["5"] ["6"]]`,
		`SELECT id FROM t WHERE s RLIKE r'^(?!7).*(.)\1\b' ORDER BY id`:                                                           `[["14"] ["20"] ["21"]]`,
		"SELECT try_to_timestamp(ps, 'd/M/yyyy') FROM t WHERE id IN (3, 4) ORDER BY id":                                           `[["2019-07-04 00:00:00"] [NULL]]`,
		"SELECT get_json_object(js, '$.a.b') FROM t WHERE id < 4 ORDER BY id":                                                     `[["1"] ["1"] [NULL] [NULL]]`,
		"SELECT k FROM t ORDER BY k LIMIT 3":                                                                                      `[[NULL] [NULL] ["-9"]]`,
		`SELECT '\'); DROP TABLE t; -- \\ $1' AS ` + "`\"; --`":                                                                   `[["'); DROP TABLE t; -- \\ $1"]]`,
		"SELECT g, id FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY id) = 2 ORDER BY g":                               `[[NULL "7"] ["B" "6"] ["a" "3"] ["é" "9"]]`,
		"SELECT DISTINCT g FROM t QUALIFY count(*) OVER (PARTITION BY g) > 5":                                                     `[["a"]]`,
		"SELECT " + strings.Repeat("(", 20) + "id = 0" + strings.Repeat(" ) IN (true, false, NULL)", 20) + " FROM t WHERE id = 0": `[["true"]]`,
		"SELECT " + strings.Repeat("reverse(split_part(", 14) + "s" + strings.Repeat(", ',', 1))", 14) + " FROM t WHERE id = 4":   `[["Straße"]]`,
		"SELECT id" + strings.Repeat(" - id + id * 2", 290) + " FROM t WHERE id = 1":                                              `[["291"]]`,
		"SELECT 1 / k FROM t":   "division by zero",
		"SELECT int(ns) FROM t": "a value cannot be converted to int",
		"SELECT xs[5] FROM t":   "an index is outside its array",
		"SELECT " + strings.Repeat("upper(nullif(", 20) + "s" + strings.Repeat(", 'a'))", 20) + " FROM t WHERE id = 0": `[["ABC"]]`,
	}
	for name, open := range map[string]func(*testing.T) engine{"duckdb": openDuckDB, "postgres": openPostgres} {
		t.Run(name, func(t *testing.T) {
			e := open(t)
			for sql, want := range tests {
				rows, err := e.textOf(t, must(e.scope.CompileQuery(must(sqlexpr.ParseQuery(sql)))))
				if got := fmt.Sprint(rows); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
					t.Errorf("%s\n got %s, %v\nwant %s", sql, got, err, want)
				}
			}
		})
	}
}
