//go:build cgo

package runner

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (r *rig) quarantine(table, file, name string) (path, content string) {
	r.t.Helper()
	path = filepath.Join(r.t.TempDir(), name)
	request := r.request(table, file)
	request.Table.Engine = r.engine.Engine // the spy would hide that it streams
	must(New().Quarantine(r.t.Context(), request, path))(r.t)
	if left := must(os.ReadDir(filepath.Dir(path)))(r.t); len(left) != 1 {
		r.t.Errorf("left %v behind", left)
	}
	return path, string(must(os.ReadFile(path))(r.t))
}

func TestQuarantineAsJSONLines(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.values("typed", "id, vat, ratio, price, ok, tags, seen",
			"(1, NULL, 'NaN'::float8, 19.90::decimal(4, 2), true, ARRAY['a\"', NULL], TIMESTAMPTZ '2024-01-31 10:00:00+02'), (2, 'V', 1, NULL::decimal(4, 2), true, NULL, NULL), (3, NULL, 1, NULL::decimal(4, 2), false, NULL, NULL)")
		_, content := r.quarantine("typed", rule("is_not_null", "column: vat", "filter: ok", "user_metadata: {tier: 1}")+
			rule("sql_expression", "expression: 'id / (id - 3) > 0'"), "rows.jsonl")
		const start = `{"id":1,"vat":null,"ratio":"NaN","price":19.90,"ok":true,"tags":["a\"",null],"seen":"2024-01-31 08:00:00",` +
			`"_errors":[{"name":"vat_is_null","message":"vat is missing","columns":["vat"],"filter":"ok","function":"is_not_null","run_time":"`
		if !strings.HasPrefix(content, start) || !strings.Contains(content, `"user_metadata":{"tier":"1"},"rule_fingerprint":"`) ||
			!strings.HasSuffix(content, `"skipped":null}],"_warnings":null}`+"\n") || !json.Valid([]byte(content)) {
			t.Error(content)
		}
	})
}

func TestQuarantineAsCSVKeepsFormulasAsText(t *testing.T) {
	r := duckRig(t)
	r.values("cells", `id, "=name"`, "(-1, '=1+1'), (2, '@SUM(A1)'), (3, '-2+3'), (4, '+1.5'), (5, 'a,\"b\"\nc'), (6, '\t=1')")
	_, content := r.quarantine("cells", rule("is_null", "column: id"), "rows.CSV")
	var got []string
	for _, record := range must(csv.NewReader(strings.NewReader(content)).ReadAll())(t) {
		got = append(got, record[0]+" "+record[1])
	}
	if want := "id '=name|-1 '=1+1|2 '@SUM(A1)|3 '-2+3|4 +1.5|5 a,\"b\"\nc|6 '\t=1"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestQuarantineAsParquetKeepsTypesAndValues(t *testing.T) {
	r := duckRig(t)
	r.create("typed", `SELECT 9007199254740993 AS id, 0.1::FLOAT AS f, 'inf'::DOUBLE AS d, 1e-300 AS tiny, 1.000000000000000001::DECIMAL(38, 18) AS exact, '' AS empty,
		NULL::VARCHAR AS absent, '\xFF\x00'::BLOB AS bytes, DATE '0900-01-02' AS day, TIMESTAMPTZ '2024-01-31 10:00:00.000001+02' AS instant,
		TIMESTAMP '2024-01-31 10:00:00' AS local, {'a b': [1.5, NULL], 'c': MAP {1: 'x'}, 'n': ['nan'::DOUBLE]} AS nested`)
	path, _ := r.quarantine("typed", rule("is_null", "column: id", "criticality: warn"), "[rows].parquet")
	db, source, written := scratchDuckDB(t), filepath.Join(r.dir, "typed.parquet"), strings.Replace(path, "[rows]", "?rows?", 1)
	var want, got, name string
	const describe = "(SELECT typeof(t) || t::VARCHAR FROM (SELECT %s FROM '%s') t)"
	err := db.QueryRow(fmt.Sprintf("SELECT "+describe+", "+describe+", (SELECT _warnings[1].name FROM '%[4]s' WHERE _errors IS NULL)",
		"*", source, "* EXCLUDE (_errors, _warnings)", written)).Scan(&want, &got, &name)
	if err != nil || got != want || name != "id_is_not_null" {
		t.Errorf("%v\n got %s %s\nwant %s", err, got, name, want)
	}
	if _, content := r.quarantine("typed", rule("is_not_null", "column: id"), "none.parquet"); !strings.HasPrefix(content, "PAR1") {
		t.Error("without failing rows there is no Parquet file")
	}
}

func TestQuarantineHoldsEveryRowOfALargeResultInOrder(t *testing.T) {
	r := duckRig(t)
	const rows = 130_000
	r.create("many", fmt.Sprintf("SELECT n AS rowid FROM generate_series(1, %d) s(n)", rows))
	_, content := r.quarantine("many", rule("is_null", "column: rowid"), "rows.csv")
	lines := strings.Split(strings.TrimSpace(content), "\n")[1:]
	for i, line := range lines {
		if !strings.HasPrefix(line, fmt.Sprint(i+1, ",")) || len(lines) != rows {
			t.Fatalf("line %d of %d is %s", i+1, len(lines), line)
		}
	}
}

func TestAFailedQuarantineLeavesTheOldFile(t *testing.T) {
	r := duckRig(t)
	r.values("checked", "id, _errors", "(1, 'x')")
	r.file("rows.jsonl", "old")
	path := filepath.Join(r.dir, "rows.jsonl")
	_, err := New().Quarantine(t.Context(), r.request("checked", rule("is_null", "column: id")), path)
	if content := must(os.ReadFile(path))(t); !isStatementFault(err) || string(content) != "old" {
		t.Errorf("got %v and %q", err, content)
	}
}
