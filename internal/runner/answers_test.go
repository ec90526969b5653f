//go:build cgo

package runner

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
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
			rule("is_not_null", "column: amount", "message_expr: 'CAST(status AS INT)'"), "not_evaluated: could not be converted",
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
		rule("has_valid_schema", "expected_schema: id INT, columns: [id, gone]", "user_metadata: {tolerance_rows: 9}"), "failed 5/5 [1 2 3 4 5]",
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

func TestTextIsConvertedOrItsRowFails(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.values("stamps", "id, day, big", "(1, '2024-01-09', '9007199254740993'), (2, 'soon', '9007199254740992'), (3, '2024-1-20', NULL)")
		got := r.expect("orders",
			rule("is_in_range", "column: code, min_limit: 1, max_limit: 9"), "failed 2/5 [2 5]",
			rule("is_not_in_list", "column: code, forbidden: [7]"), "failed 2/5 [1 2]",
			rule("is_not_greater_than", "column: id, limit: code"), "failed 2/5 [2 3]",
			rule("foreign_key", "columns: [code], ref_columns: [amount], ref_table: orders, negate: true"), "failed 2/5 [2 3]",
		)
		if message := got.message(0, 2); message != `code is "n/a", which is not a number` {
			t.Errorf("message %q", message)
		}
		r.expect("stamps",
			rule("is_not_less_than", "column: day, limit: 2024-01-10"), "failed 2/3 [1 2]",
			rule("is_not_in_future", "column: day"), "failed 1/3 [2]",
			rule("is_equal_to", "column: big, value: 9007199254740993"), "failed 1/3 [2]",
		)
	})
}

// message is what a check tells the row with an id.
func (o outcome) message(check, id int) string {
	for _, row := range o.rows.Rows {
		for _, failure := range row.Failures {
			if failure.Check == check && row.Cells[0].Text == fmt.Sprint(id) {
				return failure.Message
			}
		}
	}
	return ""
}

func TestMessagesQuoteTheOffendingValue(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.values("known", "id, amount", "(1, 10), (3, 1)")
		for file, want := range map[string]string{
			rule("is_in_range", "column: amount, min_limit: 0, max_limit: id * 100"):                  "amount is 600, which is not between 0 and 300",
			rule("is_in_list", "column: status, allowed: [open, paid]"):                               `status is "lost", which is not one of open, paid`,
			rule("is_unique", "columns: [amount]"):                                                    "another row has the same amount: 600",
			rule("foreign_key", "columns: [id, amount], ref_columns: [id, amount], ref_table: known"): "known has no row with (3, 600) in id and amount",
			rule("compare_datasets", "columns: [id], ref_columns: [id], ref_table: known"):            "the row with id 3 has other values (amount) in known",
			rule("is_aggr_not_less_than", "column: '*', limit: 2, group_by: [region]"):                `for region "US", the number of rows is 1, but it must be at least 2`,
			rule("sql_expression", `expression: "amount < 100 OR status = 'paid'"`):                   `the row breaks the condition "amount is less than 100 or status is paid": amount is 600, status is "lost"`,
			rule("sql_expression", "expression: amount < 100, msg: '{too} much'"):                     "{too} much",
			rule("is_null", "column: amount", `message_expr: "concat('got ', amount)"`):               "got 600",
			rule("is_null", "column: amount", `message_expr: "concat('got ', NULL)"`):                 "amount is 600, but it must have no value",
			rule("is_null", "column: amount", `message_expr: "repeat('é', 600)"`):                     strings.Repeat("é", 500),
		} {
			if got := r.run(r.request("orders", file)); got.message(0, 3) != want {
				t.Errorf("%sgave %q (%s)\nwant %q", file, got.message(0, 3), got.verdict(0), want)
			}
		}
	})
}

func TestOddNamesAndValues(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.values("odd", `id, "Unit Price", "a.b", "say ""hi""", "価格", "%s; --", "update"`,
			"(1, 5, 'it''s', 'a\\b', 1, 1, 1), (2, -1, 'line\nbreak', NULL, NULL, 1, 0), (3, 5, '''; DROP TABLE odd; --', 'in progress', 2, NULL, 1)")
		got := r.expect("odd",
			rule("is_not_less_than", "column: unit price, limit: 0", "filter: update = 0"), "failed 1/1 [2]",
			rule("is_unique", "columns: [Unit Price, '%s; --'], nulls_distinct: false"), "passed 0/3",
			rule("is_in_list", `column: a.b, allowed: ["it's", "line\nbreak"]`), "failed 1/3 [3]",
			rule("is_not_in_list", `column: 'say "hi"', forbidden: ['a\b', in progress]`), "failed 2/3 [1 3]",
			rule("is_not_null", "column: 価格"), "failed 1/3 [2]",
			rule("is_not_greater_than", "column: ID, limit: Unit Price"), "failed 1/3 [2]",
			rule("is_aggr_equal", "column: '*', limit: 1, group_by: [a.b]"), "passed 0/3",
			rule("foreign_key", "columns: ['%s; --'], ref_columns: [Unit Price], ref_table: odd"), "failed 2/3 [1 2]",
		)
		for _, row := range got.rows.Rows {
			for _, failure := range row.Failures {
				if failure.Check == 0 && fmt.Sprint(failure.Columns) != "[Unit Price]" {
					t.Errorf("marked the cells %q", failure.Columns)
				}
			}
		}
	})
}

func TestTimeIsUTC(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.values("events", "id, seen", "(1, TIMESTAMPTZ '2024-03-09 23:30:00+00'), (2, TIMESTAMPTZ '2024-03-10 00:30:00+00'), (3, TIMESTAMPTZ '2024-03-10 01:30:00+00')")
		runner := New()
		runner.now = func() time.Time { return time.Date(2024, 3, 9, 17, 0, 0, 0, time.FixedZone("west", -8*3600)) }
		got := runWith(t, runner, r.request("events", rule("is_older_than_n_days", "column: seen, days: 0")+rule("is_not_in_future", "column: seen")+
			rule("is_data_fresh", "column: seen, max_age_minutes: 30")))
		if verdicts := got.verdict(0) + got.verdict(1) + got.verdict(2); verdicts != "failed 2/3 [2 3]failed 1/3 [3]failed 1/3 [1]" {
			t.Error(verdicts)
		}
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

func TestNetworksAgreeWithTheStandardLibrary(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		addresses := []string{"::", "::1", "1::", "::ffff:10.0.0.1", "64:ff9b::10.1.2.3", "2001:db8::", "2001:DB8:0:1::a%eth0", "2001:db8:0:0:0:0:0:1",
			"2001:db8:1:2:3:4:1.2.3.4", "2001:db8:ffff:1:2:3:4::", "::2:3:4:5:6:7:8", "2001:0db9::0001", "1:2:3:4:5:6:7", ":::", "1::2::3", "::1.2.3.04", "g::"}
		var rows []string
		for i, address := range addresses {
			rows = append(rows, fmt.Sprintf("(%d, '%s')", i, address))
		}
		r.values("hosts", "id, address", strings.Join(rows, ", "))
		for _, block := range []string{"::/0", "::/127", "2001:db8::/32", "2001:db8:8000::/33", "::ffff:10.0.0.0/120", "64:ff9b::a01:203/128", "0:2::/32"} {
			var want []int
			for i, text := range addresses {
				if address, err := netip.ParseAddr(text); err != nil || !netip.MustParsePrefix(block).Contains(address.WithZone("")) {
					want = append(want, i)
				}
			}
			r.expect("hosts", rule("is_ipv6_address_in_cidr", "column: address, cidr_block: '"+block+"'"), fmt.Sprintf("failed %d/%d %v", len(want), len(addresses), want))
		}
	})
}
