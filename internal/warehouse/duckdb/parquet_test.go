//go:build cgo

package duckdb

import (
	"fmt"
	"path/filepath"
	"testing"

	"dqstudio/rules"
)

func TestParquetHasSparkTypes(t *testing.T) {
	r := newRig(t, Config{})
	r.writeParquet(t, "types.parquet", `SELECT 200::UTINYINT a, 18446744073709551615::UBIGINT b, TIME '10:30' c, uuid '00000000-0000-0000-0000-000000000001' d,
		TIMESTAMP_NS '2024-01-31 10:00:00' e, TIMESTAMPTZ '2024-01-31 10:00:00+01' f, 1.50::DECIMAL(5,2) g, '{}'::JSON h,
		[{'x, (y)': 1::UINTEGER, 'q"': MAP {'k': [TIME '11:00']}}] i`)
	table := r.open(t, "types")
	wantEqual(t, "columns", columnsOf(table), "a smallint, b decimal(20,0), c string, d string, e timestamp_ntz, f timestamp, g decimal(5,2), h string, "+
		"i array<struct<`x, (y)`:bigint,`q\"`:map<string,array<string>>>>")
	wantEqual(t, "DuckDB's types", r.texts(t, "SELECT concat_ws('; ', typeof(a), typeof(e), typeof(h), typeof(i)) FROM "+table.Relation)[0],
		`SMALLINT; TIMESTAMP; VARCHAR; STRUCT("x, (y)" BIGINT, "q""" MAP(VARCHAR, VARCHAR[]))[]`)
	wantEqual(t, "values", r.texts(t, "SELECT concat_ws('; ', b, c, f) FROM "+table.Relation)[0], "18446744073709551615; 10:30:00; 2024-01-31 09:00:00+00")
}

func TestNanosecondsAreCutAndNotRounded(t *testing.T) {
	r := newRig(t, Config{})
	r.writeParquet(t, "times.parquet", `SELECT n, n::VARCHAR::TIMESTAMPTZ_NS z, CASE WHEN n IS NOT NULL THEN {'a b': [[n]], 'm': MAP {'k': n}, 'x_NS': 1} END item
		FROM (VALUES (TIMESTAMP_NS '2024-12-31 23:59:59.999999999'), ('1969-12-31 23:59:59.999999999'), (NULL)) t(n)`)
	row := func(moment string) string {
		return fmt.Sprintf("%[1]s|%[1]s+00|{'a b': [['%[1]s']], 'm': {k='%[1]s'}, 'x_NS': 1} / ", moment)
	}
	wantEqual(t, "rows", r.rowsOf(t, r.open(t, "times")), row("2024-12-31 23:59:59.999999")+row("1969-12-31 23:59:59.999999")+"∅|∅|∅")
}

func TestWrittenDecimalsLoseNoDigits(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "staged", `{"0":"-0.50","1":"0.001","2":"100.00","3":"NaN"}`)
	var columns []rules.Column
	for _, name := range []string{"fits", "small", "large", "odd"} {
		columns = append(columns, rules.Column{Name: name, Type: rules.Type{Kind: rules.TypeDecimal, Precision: 4, Scale: 2}})
	}
	must(t, WriteParquet(t.Context(), filepath.Join(r.dir, "staged"), columns, filepath.Join(r.dir, "out.parquet")))
	table := r.open(t, "out")
	wantEqual(t, "columns", columnsOf(table), "fits decimal(4,2), small string, large string, odd string")
	wantEqual(t, "rows", r.rowsOf(t, table), "-0.50|0.001|100.00|NaN")
}

func TestFolderOfParts(t *testing.T) {
	r := newRig(t, Config{})
	r.writeParquet(t, "sales/events/year=2023/zip=007/day=2023-01-31/p.parquet", "SELECT 1 AS n")
	r.writeParquet(t, "sales/events/year=2024/zip=a%2Fb/day=__HIVE_DEFAULT_PARTITION__/p.parquet", "SELECT 'x' AS added, 2 AS n")
	r.writeParquet(t, "sales/events/_temporary/p.parquet", "SELECT 3 AS n")
	r.write(t, "sales/events/_SUCCESS", "")
	table := r.open(t, "sales.events")
	wantEqual(t, "columns", columnsOf(table), "n int, added string, year bigint, zip string, day date")
	wantEqual(t, "rows", r.rowsOf(t, table), "1|∅|2023|007|2023-01-31 / 2|x|2024|a/b|∅")

	r.writeParquet(t, "sales/events/year=2025/p.parquet", "SELECT 4 AS n")
	wantEqual(t, "rows with a new part", r.open(t, "sales.events").Rows, 3)

	r.write(t, "sales/events/_delta_log/0.json", "{}")
	_, err := r.tryOpen(t, "sales.events", options{})
	r.wantError(t, err, rules.ErrInvalid, "Delta")
}

func TestOddFileNames(t *testing.T) {
	r := newRig(t, Config{})
	r.writeParquet(t, "a1b.parquet", "SELECT 'other' AS name")
	for _, stem := range []string{"a*b", "a?b", "a[1]b", `it's "so"`, "v1.2 final", "注文", "back`tick"} {
		r.writeParquet(t, stem+".parquet", "SELECT 'mine' AS name")
		wantEqual(t, stem, r.rowsOf(t, r.open(t, rules.JoinName(stem))), "mine")

		named := newRig(t, Config{Files: map[string]string{"given": filepath.Join(r.dir, stem+".parquet")}})
		wantEqual(t, stem+", named", named.rowsOf(t, named.open(t, "GIVEN")), "mine")
	}
}

func TestDamagedParquet(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "broken.parquet", "this is not Parquet at all")
	_, err := r.tryOpen(t, "broken", options{})
	r.wantError(t, err, rules.ErrInvalid, "broken.parquet: ")
}
