//go:build cgo

package runner

import (
	"strings"
	"testing"

	"dqstudio/rules"
)

func TestInfiniteTimesAreTheFirstAndLast(t *testing.T) {
	r := postgresRig(t)
	r.create("spans", `SELECT id, v::date AS day, v::timestamp AS local, v::timestamptz AS instant, ARRAY[v::date] AS days
		FROM (VALUES (1, 'infinity'), (2, '-infinity'), (3, '2024-01-31'), (4, NULL)) t(id, v)`)
	for _, column := range []string{"day", "local", "instant"} {
		r.expect("spans",
			rule("is_not_in_future", "column: "+column), "failed 1/4 [1]",
			rule("is_not_null", "column: "+column), "failed 1/4 [4]",
			rule("is_older_than_n_days", "days: 1, column: "+column), "failed 1/4 [1]",
			rule("sql_expression", "expression: year("+column+") > 1"), "failed 1/4 [2]",
		)
	}
	_, content := r.quarantine("spans", rule("is_null", "column: day"), "rows.jsonl")
	for _, want := range []string{
		`"day":"9999-12-31","local":"9999-12-31 23:59:59.999","instant":"9999-12-31 23:59:59.999","days":["9999-12-31"]`,
		`"day":"0001-01-01","local":"0001-01-01 00:00:00","instant":"0001-01-01 00:00:00","days":["0001-01-01"]`,
	} {
		if !strings.Contains(content, want) {
			t.Errorf("no %s in %s", want, content)
		}
	}
}

func TestUnboundedNumbersAreJudgedByAllTheirDigits(t *testing.T) {
	r := postgresRig(t)
	r.values("tiny", "id, n", "(1, 1e-25), (2, 0), (3, -1e-25), (4, 1.0000000000000000000000001)")
	r.values("known", "n", "(0::bigint), (1)")
	r.expect("tiny",
		rule("is_not_equal_to", "column: n, value: 0"), "failed 1/4 [2]",
		rule("is_in_range", "column: n, min_limit: 0, max_limit: 1"), "failed 2/4 [3 4]",
		rule("is_not_less_than", "column: n, limit: 1.0e-26"), "failed 2/4 [2 3]",
		rule("is_not_greater_than", "column: n, limit: 1"), "failed 1/4 [4]",
		rule("is_in_list", "column: n, allowed: [0, 1]"), "failed 3/4 [1 3 4]",
		rule("is_unique", "columns: [n]"), "passed 0/4",
		rule("foreign_key", "columns: [n], ref_columns: [n], ref_table: known"), "failed 3/4 [1 3 4]",
		rule("sql_expression", "expression: n > 0"), "failed 2/4 [2 3]",
	)
}

func TestUnboundedNumbersAreWrittenWithAllTheirDigits(t *testing.T) {
	r := postgresRig(t)
	r.values("wide", "id, n", "(1, 1e-25), (2, 1e30), (3, 1.5)")
	r.expect("wide", rule("is_not_greater_than", "column: n, limit: 2"), "failed 1/3 [2]")
	_, content := r.quarantine("wide", rule("is_null", "column: n"), "rows.jsonl")
	for _, want := range []string{"0.0000000000000000000000001", "1000000000000000000000000000000.000000000000000000", "1.500000000000000000"} {
		if !strings.Contains(content, `"n":`+want+",") {
			t.Errorf("no %s in %s", want, content)
		}
	}
}

func TestASchemaFitsATextFileIfItsValuesDo(t *testing.T) {
	r := duckRig(t)
	r.file("people.csv", "id,zip,note,day\n1,12345,,2024-01-31\n")
	r.expect("people",
		rule("has_valid_schema", "expected_schema: 'id INT, zip STRING, note DATE, day STRING', strict: true"), "passed 0/1",
		rule("has_valid_schema", "expected_schema: 'note ARRAY<INT>, day TIMESTAMP'"), "passed 0/1",
		rule("has_valid_schema", "expected_schema: zip DATE"), "failed 1/1 [1]",
	)
	request := r.request("people", rule("has_valid_schema", "expected_schema: 'zip STRING, note DATE'"))
	set := rules.ReadOptions{Types: map[string]rules.TypeKind{"zip": rules.TypeInt, "note": rules.TypeString}}
	request.Table = must(r.engine.Open(t.Context(), request.Table.Name, set))(t)
	if got := r.run(request).Checks[0]; len(got.Differences) != 2 {
		t.Errorf("types that were set gave %+v", got)
	}
}
