//go:build cgo

package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
)

var (
	twoDecimals = rule("regex_match", `column: PRICE, regex: '^\d+\.\d{2}$'`)
	isoDay      = rule("is_valid_date", "column: day, date_format: yyyy-MM-dd")
)

func (r *rig) sales() {
	r.file("sales.csv", "id,day,price,paid,seen,country,\n"+
		"1,31/01/2024,1.50,TRUE,2024-01-31T10:00:00,578,\n"+
		"2,01/02/2024,2.5,false,2024-01-31 10:00:00,578.0,\n"+
		"9,a ragged line\n"+
		"3,NA,,N/A,,,\n")
}

func TestFormatChecksJudgeTheFilesOwnText(t *testing.T) {
	r := duckRig(t)
	r.sales()
	got := r.expect("sales",
		isoDay, "failed 2/3 [1 2]",
		rule("is_valid_date", "column: day, date_format: dd/MM/yyyy"), "passed 0/3",
		rule("regex_match", `column: day, regex: '^\d{4}-\d\d-\d\d$'`), "failed 2/3 [1 2]",
		rule("regex_match", `column: day, regex: '^\d\d/\d\d/\d{4}$'`), "passed 0/3",
		twoDecimals, "failed 1/3 [2]",
		rule("has_valid_string_case", "column: paid, case: upper"), "failed 1/3 [2]",
		rule("is_valid_timestamp", "column: seen, timestamp_format: 'yyyy-MM-dd HH:mm:ss'"), "failed 1/3 [1]",
		rule("is_valid_country_code", "column: country, code_format: numeric"), "failed 1/3 [2]",
		// Filters, expressions and other checks see the typed values.
		rule("regex_match", "column: day, regex: ^31", "filter: month(day) = 2"), "failed 1/1 [2]",
		rule("regex_match", "column: 'CAST(day AS STRING)', regex: ^2024-"), "passed 0/3",
		rule("is_valid_date", "column: day"), "passed 0/3",
		rule("is_not_greater_than", "column: price, limit: 2"), "failed 1/3 [2]",
		rule("sql_expression", "expression: 'price < max(price) OVER ()'"), "failed 1/3 [2]",
		rule("sql_query", "query: 'SELECT count(*) <> 3 AS condition FROM (SELECT * FROM {{ input_view }} UNION SELECT * FROM sales)'"), "passed 0/3",
	)
	if message := got.rows.Rows[0].Failures[0].Message; !strings.Contains(message, `"31/01/2024"`) || len(got.rows.Columns) != 6 {
		t.Errorf("got %q and the columns %v", message, got.rows.Columns)
	}
	if _, content := r.quarantine("sales", twoDecimals, "rows.jsonl"); !strings.HasPrefix(content, `{"id":2,"day":"2024-02-01","price":2.5,`) {
		t.Error(content)
	}

	r.file("lines.jsonl", `{"id":1,"price":1.50,"tags":[1]}`+"\n"+`{"id":2,"price":2.5}`+"\n")
	r.expect("lines", twoDecimals, "failed 1/2 [2]")
	r.values("more", "id", "(1), (2), (3)")
	r.expect("lines", twoDecimals, "failed 1/3 [2]",
		rule("compare_datasets", "columns: [id], ref_columns: [id], ref_table: more, check_missing_records: true"), "failed 1/3 [3]")
}

func TestATypeThatWasSetIsNotJudgedAsText(t *testing.T) {
	r := duckRig(t)
	r.sales()
	request := r.request("sales", isoDay)
	request.Table = must(r.engine.Open(t.Context(), request.Table.Name, rules.ReadOptions{Types: map[string]rules.TypeKind{"day": rules.TypeDate}}))(t)
	if got := r.run(request).verdict(0); got != "passed 0/3" {
		t.Error(got)
	}
}

func TestAFilesTextIsKeptOnlyWhenACheckNeedsIt(t *testing.T) {
	r := duckRig(t)
	r.sales()
	request := r.request("sales", rule("is_not_null", "column: day"))
	r.run(request)
	if slices.ContainsFunc(r.engine.statements, func(sql string) bool { return !strings.Contains(sql, request.Table.Relation) }) {
		t.Errorf("another copy was read: %q", r.engine.statements)
	}
}

func TestASampleHasTheTextOfItsOwnRows(t *testing.T) {
	r := duckRig(t)
	var file strings.Builder
	file.WriteString("id,price\n")
	for id := range 60_000 {
		fmt.Fprintf(&file, "%d,1.5%s\n", id, strings.Repeat("0", id%2))
	}
	r.file("prices.csv", file.String())
	even := r.request("prices", rule("sql_expression", "expression: id % 2 = 1"))
	even.Sample = 50
	want := r.run(even).verdict(0)

	asked, given := r.request("prices", twoDecimals), r.request("prices", twoDecimals)
	asked.Sample, given.Table = 50, must(r.engine.Sample(t.Context(), given.Table, 50))(t)
	whole := r.request("prices", twoDecimals)
	whole.Examples = 0
	if a, g, w := r.run(asked).verdict(0), r.run(given).verdict(0), r.run(whole).verdict(0); a != want || g != want || w != "failed 30000/60000" {
		t.Errorf("got %s and %s, want %s; the whole table %s", a, g, want, w)
	}
}
