//go:build cgo

package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
)

func (r *rig) orders() {
	r.values("orders", "id, region, status, amount, code", `
		(1, 'EU', 'open', 10, '7'), (2, 'EU', 'paid', 600, 'n/a'), (3, 'US', 'lost', 600, '1.5'),
		(4, NULL, 'open', NULL, NULL), (5, NULL, NULL, 0, '12')`)
}

func TestNothingPassesUnchecked(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		got := r.expect("orders",
			rule("is_not_null", "column: amuont"), "not_evaluated: amount",
			rule("our_own_check", "column: amount"), "not_evaluated: does not know the function our_own_check",
			rule("sql_expression", "expression: 'our_udf(amount) > 0'"), "not_evaluated: our_udf",
			rule("sql_query", "query: 'SELECT FROM'"), "not_evaluated: query",
			rule("is_in_range", "column: amount, min_limit: 1"), "not_evaluated: max_limit: must be filled in",
			rule("is_not_null", "column: amount", "criticality: fatal"), "not_evaluated: must be error or warn",
			rule("is_not_null", "column: 'sum(amount)'"), "not_evaluated: cannot hold a total",
			rule("sql_expression", "expression: amount"), "not_evaluated: true or false",
			rule("is_not_less_than", "column: amount, limit: minimum"), "not_evaluated: minimum",
			rule("is_not_less_than", "column: amount, limit: 2024-01-31"), "not_evaluated: cannot be compared with a date",
			rule("is_in_list", "column: region, allowed: [NO, SE]"), "not_evaluated: in quotes",
			rule("foreign_key", "columns: [id], ref_columns: [id], ref_table: absent"), "not_evaluated: absent",
			rule("sql_expression", "expression: 'CAST(code AS INT) > 0'"), "not_evaluated: could not be converted",
			rule("sql_expression", "expression: '1 / amount > 0'"), "not_evaluated: divides by zero",
			rule("sql_query", "query: 'SELECT amount > 0 AS condition FROM {{ input_view }}'"), "not_evaluated: must give one row",
			rule("is_not_null", "column: amount", "criticality: warn"), "failed 1/5 [4]",
		)
		if got.Passed() || got.ErrorRows != 0 || got.WarningRows != 1 {
			t.Errorf("passed = %v with %d error and %d warning rows", got.Passed(), got.ErrorRows, got.WarningRows)
		}
		for _, c := range got.Checks {
			if strings.Contains(c.Reason, "n/a") || strings.Contains(c.Reason, "open") {
				t.Errorf("the reason %q quotes the table's data", c.Reason)
			}
		}
	})
}

func TestOneBrokenRuleAmongManyIsFoundByHalving(t *testing.T) {
	r := duckRig(t)
	r.orders()
	var file strings.Builder
	for i := range 500 {
		if i == 317 {
			file.WriteString(rule("sql_expression", "expression: 'CAST(code AS INT) > 0'"))
		} else {
			file.WriteString(rule("is_not_greater_than", fmt.Sprintf("column: amount, limit: %d", i+200)))
		}
	}
	request := r.request("orders", file.String())
	request.Examples = 0
	got := r.run(request)
	if got.Checks[317].Status != rules.NotEvaluated || got.Checks[316].FailedRows != 2 || got.Checks[499].Status != rules.Passed {
		t.Errorf("got %+v", got.Checks[316:318])
	}
	if n := len(r.engine.statements); n > 25 {
		t.Errorf("ran %d statements", n)
	}
}

func TestPipelineOnlyExcusesOnlyWhatThePipelineCanDo(t *testing.T) {
	r := duckRig(t)
	r.orders()
	const marked = "user_metadata: {pipeline_only: 'true'}"
	for file, passes := range map[string]bool{
		rule("our_own_check", "column: amount", marked):                          true,
		rule("sql_expression", "expression: 'our_udf(amount)'", marked):          true,
		rule("our_own_check", "column: amount"):                                  false,
		rule("is_not_null", "column: gone", marked):                              false,
		rule("is_not_null", "column: gone", "filter: 'our_udf(amount)'", marked): false,
		rule("is_not_null", "column: amount", marked):                            false,
		rule("sql_expression", "expression: 'CAST(code AS INT) > 0'", marked):    false,
	} {
		if got := r.run(r.request("orders", file)); got.Passed() != passes || got.Checks[0].PipelineOnly != passes {
			t.Errorf("%sgave %+v", file, got.Checks[0])
		}
	}
}

func TestNoRowsIsNeitherAPassNorAnError(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.create("empty", "SELECT 1 AS id, 2 AS amount WHERE false")
		r.expect("orders",
			rule("is_not_null", "column: amount", "filter: id > 99"), "no_rows 0/0",
			rule("is_unique", "columns: [amount], row_filter: id > 99"), "no_rows 0/0",
		)
		got := r.expect("empty",
			rule("is_not_null", "column: amount"), "no_rows 0/0",
			rule("is_unique", "columns: [amount]"), "no_rows 0/0",
			rule("is_aggr_not_greater_than", "column: '*', limit: 5"), "no_rows 0/0",
			rule("is_aggr_not_less_than", "column: '*', limit: 1, group_by: [id]"), "no_rows 0/0",
			rule("is_aggr_not_less_than", "column: '*', limit: 1"), "failed 0/0",
			rule("aggr_matches_dataset", "column: '*', ref_table: orders"), "failed 0/0",
			rule("sql_query", "query: 'SELECT count(*) = 0 AS condition FROM {{ input_view }}'"), "failed 0/0",
			rule("has_valid_schema", "expected_schema: id INT"), "passed 0/0",
			rule("has_valid_schema", "expected_schema: gone INT"), "failed 0/0",
		)
		if got.Passed() || got.Checks[4].Reason == "" {
			t.Errorf("an empty table passed, or failed without a reason: %+v", got.Checks[4])
		}
	})
}

func TestASchemaCheckNamesEachDifference(t *testing.T) {
	r := duckRig(t)
	r.orders()
	r.file("typed.csv", "id,amount\n1,2.5\n")
	got := r.expect("orders",
		rule("has_valid_schema", "expected_schema: 'region STRING, id INT, Status STRING, amount DATE, gone INT', strict: true"), "failed 5/5 [1 2 3 4 5]",
		rule("has_valid_schema", "expected_schema: id INT, columns: [id, gone]"), "failed 5/5 [1 2 3 4 5]",
	)
	const want = "id should come after region, Status is spelled status, amount is int instead of date, gone is missing, status is not expected and code is not expected"
	if c := got.Checks[0]; !strings.EqualFold(c.Reason, want) || len(c.Differences) != 6 || got.Checks[1].Reason != "gone is missing" {
		t.Errorf("got %+v", got.Checks)
	}
	r.expect("typed",
		rule("has_valid_schema", "expected_schema: 'id SMALLINT NOT NULL, amount FLOAT', strict: true"), "passed 0/1",
		rule("has_valid_schema", "expected_schema: 'id DATE, amount FLOAT', strict: true"), "failed 1/1 [1]",
	)
}

func TestAFilterPicksTheRowsForEveryKindOfCheck(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.values("known", "id, amount", "(1, 10), (3, 1)")
		const filter = `filter: "region = 'EU' OR id = 5"`
		r.expect("orders",
			rule("is_not_greater_than", "column: amount, limit: 100", filter), "failed 1/3 [2]",
			rule("is_unique", "columns: [amount]", filter), "passed 0/3",
			rule("foreign_key", "columns: [id], ref_columns: [id], ref_table: known", filter), "failed 2/3 [2 5]",
			rule("is_aggr_equal", "column: amount, aggr_type: sum, limit: 610", filter), "passed 0/3",
			rule("is_aggr_equal", "column: amount, aggr_type: sum, limit: 0", filter), "failed 3/3 [1 2 5]",
			rule("compare_datasets", "columns: [id], ref_columns: [id], ref_table: known", filter), "failed 2/3 [2 5]",
			rule("has_valid_schema", "expected_schema: gone INT", filter), "failed 3/3 [1 2 5]",
			rule("sql_query", "query: 'SELECT count(*) = 3 AS condition FROM {{ input_view }}'", filter), "failed 3/3 [1 2 5]",
			rule("sql_expression", "expression: 'CAST(code AS INT) > 7'", `filter: "code RLIKE '^[0-9]+$'"`), "failed 1/2 [1]",
			rule("is_not_null", "column: amount", "filter: id NOT IN (SELECT id FROM known)"), "failed 1/3 [4]",
			rule("is_unique", "columns: [amount]", "filter: row_number() OVER (ORDER BY id) > 1"), "failed 2/4 [2 3]",
		)
	})
}

func TestANullGroupIsAGroup(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.expect("orders",
			rule("is_aggr_not_greater_than", "column: '*', limit: 1, group_by: [region]"), "failed 4/5 [1 2 4 5]",
			rule("is_aggr_not_greater_than", "column: id, aggr_type: count_distinct, limit: 1, group_by: [region]"), "failed 4/5 [1 2 4 5]",
			rule("is_aggr_equal", "column: '*', aggr_type: count_distinct, limit: 3"), "passed 0/5",
		)
	})
}

func TestTolerancesAreComparedBeforeRounding(t *testing.T) {
	r := duckRig(t)
	r.create("many", "SELECT n AS id FROM generate_series(1, 1000000) s(n)")
	tolerating := func(metadata string) string {
		return rule("is_not_less_than", "column: id, limit: 3", "user_metadata: {"+metadata+"}")
	}
	got := r.expect("many",
		tolerating("tolerance_rows: 2"), "passed 2/1000000 [1 2]",
		tolerating("tolerance_rows: '1'"), "failed 2/1000000 [1 2]",
		tolerating("tolerance_percent: 0.0002"), "passed 2/1000000 [1 2]",
		tolerating("tolerance_percent: 0.00019"), "failed 2/1000000 [1 2]",
		tolerating("tolerance_percent: 0"), "failed 2/1000000 [1 2]",
		tolerating("tolerance_percent: 50, tolerance_rows: 1"), "failed 2/1000000 [1 2]",
		tolerating("tolerance_percent: many"), "not_evaluated: from 0 to 100",
	)
	if !got.Checks[0].Tolerated || got.Checks[1].Tolerated {
		t.Errorf("got %+v", got.Checks[:2])
	}
}

func TestASampleNeverMakesATableWideCheckPass(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("big", "SELECT n AS id, CASE WHEN n = 2 THEN 1 ELSE n END AS key, n % 10000 AS pair FROM generate_series(1, 20000) s(n)")
		request := r.request("big", rule("is_unique", "columns: [key]")+
			rule("sql_expression", "expression: count(*) OVER (PARTITION BY key) = 1")+
			rule("is_unique", "columns: [pair]")+
			rule("sql_expression", "expression: count(*) OVER (PARTITION BY pair) = 1")+
			rule("is_aggr_not_greater_than", "column: '*', limit: 100")+
			rule("is_aggr_equal", "column: '*', limit: 20000")+
			rule("sql_expression", "expression: row_number() OVER (ORDER BY id) = id")+
			rule("is_unique", "columns: [key]", "user_metadata: {tolerance_rows: 2}")+
			rule("is_unique", "columns: [pair]", "user_metadata: {tolerance_rows: 100}"))
		request.Sample, request.Examples = 50, 3
		got := r.run(request)
		for i, want := range []string{"failed 0", "failed 0", "failed 50", "failed 50", "failed 50", "passed 0", "passed 0", "passed 0", "failed 50"} {
			if c := got.Checks[i]; fmt.Sprint(c.Status, " ", c.FailedRows) != want || c.CheckedRows != 50 {
				t.Errorf("check %d: %+v, want %s of 50", i, c, want)
			}
		}
		if reason := got.Checks[0].Reason; reason != "in the whole table, 2 of 20000 rows fail" {
			t.Errorf("reason %q", reason)
		}
		if got.InputRows != 50 || got.Sample == nil || got.Sample.Method == "" || len(got.rows.Rows) != 3 {
			t.Errorf("%d rows, %d examples, sample %+v", got.InputRows, len(got.rows.Rows), got.Sample)
		}
	})
}

func TestUnreadLinesStopATableFromPassing(t *testing.T) {
	r := duckRig(t)
	r.file("ragged.csv", "id,a\n1,x\n2,y,extra\n3,z\n4,w\n")
	if got := r.expect("ragged", rule("is_not_null", "column: a"), "passed 0/3"); got.RejectedRows != 1 || got.Passed() {
		t.Errorf("got %+v", got.Result)
	}
}

func TestAReferenceOnAnotherEngineIsNotEvaluated(t *testing.T) {
	here, there := duckRig(t), duckRig(t)
	here.orders()
	there.orders()
	request := here.request("orders", rule("foreign_key", "columns: [id], ref_columns: [id], ref_table: orders"))
	request.Open = there.open
	if got := here.run(request); !strings.Contains(got.verdict(0), "another source") {
		t.Error(got.verdict(0))
	}
}

func TestRulesReadOnlyTablesThatTheOpenerGives(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.values("private", "id", "(1)")
		for _, from := range []string{"private", "read_csv('orders.csv')", "parquet.`orders.parquet`", "information_schema.tables", "pg_catalog.pg_class"} {
			request := r.request("orders", rule("sql_query", fmt.Sprintf("query: %q", "SELECT count(*) > 0 AS condition FROM "+from))+
				rule("is_null", "column: id", fmt.Sprintf("filter: %q", "EXISTS (SELECT 1 FROM "+from+")"))+
				rule("sql_query", "sql_query: DELETE FROM orders"))
			request.Open = func(context.Context, string) (warehouse.Table, error) {
				return warehouse.Table{}, rules.Errorf(rules.ErrForbidden, "not yours")
			}
			for _, c := range r.run(request).Checks {
				if c.Status != rules.NotEvaluated {
					t.Errorf("%s: %+v", from, c)
				}
			}
		}
	})
}

func TestTooManyChecksAreRefusedBeforeAnyIsRun(t *testing.T) {
	onEnginesThatProbe(t, func(t *testing.T, r *rig) {
		r.orders()
		request := r.request("orders", "")
		for i := range map[rules.Dialect]int64{rules.DuckDB: check.MaxChecks + 1, rules.Postgres: 1700}[r.engine.Dialect()] {
			request.Rules = append(request.Rules, rules.NewRule("is_equal_to").WithArgument("column", rules.Text("id")).WithArgument("value", rules.Int(i)))
		}
		if _, _, err := New().Run(t.Context(), request); !errors.Is(err, rules.ErrTooLarge) || len(r.engine.statements) > 0 {
			t.Errorf("got %v after %d statements", err, len(r.engine.statements))
		}
	})
}

func TestACancelledRunBlamesNoRule(t *testing.T) {
	r := duckRig(t)
	r.orders()
	ctx, cancel := context.WithCancel(t.Context())
	request := r.request("orders", rule("is_not_null", "column: id"))
	request.Progress = func(float64) { cancel() }
	if _, _, err := New().Run(ctx, request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
