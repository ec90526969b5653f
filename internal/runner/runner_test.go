//go:build cgo

package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

func TestValidatePutsEachProblemBesideItsField(t *testing.T) {
	r := duckRig(t)
	r.orders()
	for file, want := range map[string]string{
		rule("is_in_list", "column: status, allowed: [open, in progress]"):                   "",
		rule("is_in_range", "column: gone, min_limit: 0, max_limit: cap", "filter: old = 1"): "arguments.column arguments.max_limit filter",
		rule("is_not_null", "column: id", "message_expr: gone"):                              "message_expr",
		rule("regex_match", "column: status, regex: '[a'"):                                   "arguments.regex",
		rule("is_valid_date", "column: status, date_format: jjj"):                            "arguments.date_format",
		rule("is_not_in_future", "column: amount"):                                           "arguments.column",
		rule("foreign_key", "columns: [id], ref_columns: [gone], ref_table: orders"):         "arguments.ref_columns",
		rule("foreign_key", "columns: [id], ref_columns: [id], ref_table: gone"):             "arguments.ref_table",
		rule("is_aggr_equal", "column: amount, aggr_type: abs, limit: 1"):                    "arguments.aggr_type",
		rule("sql_query", "query: 'SELECT 1 AS other'"):                                      "arguments.query",
		rule("sql_query", "sql_query: 'SELECT gone FROM orders'"):                            "arguments.sql_query",
		rule("sql_expression", "expression: our_udf(id)"):                                    "warning:arguments.expression",
		rule("our_own_check", "column: id"):                                                  "warning:function",
		"- check: {function: is_not_null, for_each_column: [id, gone]}":                      "for_each_column",
	} {
		var fields []string
		for _, p := range New().Validate(t.Context(), r.request("orders", file))[0] {
			if p.Warning {
				p.Field = "warning:" + p.Field
			}
			fields = append(fields, p.Field)
		}
		if got := strings.Join(fields, " "); got != want {
			t.Errorf("%sgave %q, want %q", file, got, want)
		}
	}
	if len(r.engine.statements) > 0 {
		t.Errorf("validating ran %q", r.engine.statements)
	}
}

func idsOf(rows rules.Rows) (ids []string) {
	for _, row := range rows.Rows {
		ids = append(ids, row.Cells[0].Text)
	}
	slices.Sort(ids)
	return ids
}

func TestCompareFindsTheRowsThatChange(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		atMost := rule("is_not_greater_than", "column: amount, limit: 5")
		query := func(sql string) string { return rule("sql_query", "query: '"+sql+"'") }
		for _, test := range []struct{ table, before, after, want string }{
			{"orders", atMost, rule("is_in_range", "column: amount, min_limit: 1, max_limit: 10"), "1 [5] 1 [1]"},
			{"orders", atMost, rule("is_unique", "columns: [status]", "criticality: warn"), "1 [4] 2 [2 3]"},
			{"orders", atMost, atMost, "0 [] 0 []"},
			{"orders", "", atMost, "3 [1 2 3] 0 []"},
			{"orders", atMost, "", "0 [] 3 [1 2 3]"},
			{"orders", rule("is_not_null", "column: gone"), atMost, "3 [1 2 3] 0 []"},
			{"", query("SELECT id FROM orders WHERE id < 3"), query("SELECT id FROM orders WHERE id IN (2, 5)"), "1 [5] 1 [1]"},
			{"", query("SELECT id FROM orders WHERE id = 1"), query("SELECT id, amount FROM orders WHERE id = 1"), "1 [1] 1 [1]"},
			{"", "", query("SELECT id FROM orders WHERE id = 1"), "1 [1] 0 []"},
		} {
			impact := must(New().Compare(t.Context(), r.request(test.table, test.before), parseRules(t, test.after)))(t)
			if got := fmt.Sprint(impact.NewlyFailing, idsOf(impact.NewlyFailingRows), impact.NewlyPassing, idsOf(impact.NewlyPassingRows)); got != test.want {
				t.Errorf("%s%sgave %s, want %s", test.before, test.after, got, test.want)
			}
		}
	})
}

func TestACrossTableRuleAgreesWithItsExport(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.values("payments", "order_id", "(1), (2)")
		const unpaid = "SELECT o.id, replace(o.status, 'o', '0') AS s FROM orders o LEFT ANTI JOIN payments p ON p.order_id = o.id"
		for file, want := range map[string]string{
			rule("sql_query", fmt.Sprintf("query: %q", unpaid+" -- none paid")):                          "failed 3/3 [3 4 5]",
			rule("sql_query", fmt.Sprintf("sql_query: %q", unpaid+";")):                                  "failed 3/3 [3 4 5]",
			rule("sql_query", fmt.Sprintf("query: %q", unpaid), "filter: s = '0pen'"):                    "failed 1/1 [4]",
			rule("sql_query", "query: 'WITH o AS (SELECT * FROM orders) SELECT id FROM o WHERE id > 9'"): "passed 0/0",
		} {
			r.expect("", file, want)
			name := rules.TableName{Catalog: rules.CrossTableCatalog, Table: "unpaid"}
			exported := check.Exported(name, parseRules(t, file)[0])
			if again := check.Exported(name, exported); !again.Equal(exported.Value) || len(check.Validate(exported)) > 0 || check.IsCrossTable(exported) {
				t.Errorf("%sexported as %s, then as %s", file, exported, again)
			}
			text := string(dqx.YAML([]rules.Rule{exported}))
			r.expect("", text, want)
			if asInDQX := r.run(r.request("payments", text)); !strings.HasPrefix(want, string(asInDQX.Checks[0].Status)) {
				t.Errorf("%sgave %s on a table", text, asInDQX.verdict(0))
			}
		}
	})
}

func TestACrossTableRuleBesideATablesOwn(t *testing.T) {
	r := duckRig(t)
	r.orders()
	got := r.expect("orders",
		rule("is_not_null", "column: amount"), "failed 1/5 [4]",
		rule("sql_query", "sql_query: 'SELECT id, amount * 2 AS twice FROM {{ input_view }} WHERE amount > 99'"), "failed 2/2 [2 3]",
		rule("sql_query", "sql_query: 'SELECT id FROM orders WHERE CAST(code AS INT) > 0'"), "not_evaluated: could not be converted",
	)
	if got.InputRows != 5 || got.ErrorRows != 1 || got.rows.Columns[5].Name != "twice" {
		t.Errorf("got %+v with the columns %v", got.Result, got.rows.Columns)
	}
}

func TestRowsThatAComparisonAddsOrRepeatsAreJudgedAsInDQX(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.values("copy", "id, v", "(1, 'a'), (2, 'b')")
		r.values("master", "id, v", "(1, 'a'), (1, 'z'), (2, 'b'), (3, 'c'), (3, 'c')")
		r.expect("copy",
			rule("compare_datasets", "columns: [id], ref_columns: [id], ref_table: master, check_missing_records: true"), "failed 3/5 [1 3 3]",
			rule("is_not_null", "column: v"), "failed 2/5 [3 3]",
		)
	})
}

func TestHeadAndTopValues(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		table := r.request("orders", "").Table
		head := must(New().Head(t.Context(), table, 4))(t)
		if got := fmt.Sprint(len(head.Rows), head.Rows[3].Cells[:3]); got != "4 [{4 false} { true} {open false}]" {
			t.Error(got)
		}
		if got := fmt.Sprint(must(New().TopValues(t.Context(), table, "STATUS", 2))(t)); got != "[{open 2} {lost 1}]" {
			t.Error(got)
		}
		if _, err := New().TopValues(t.Context(), table, "gone", 2); !isStatementFault(err) {
			t.Errorf("an unknown column gave %v", err)
		}
	})
}

func TestRulesBecomeOneScan(t *testing.T) {
	r := duckRig(t)
	r.orders()
	request := r.request("orders", rule("is_not_null", "column: id")+rule("is_unique", "columns: [id]")+
		rule("is_aggr_not_less_than", "column: id, limit: 1")+rule("is_aggr_not_less_than", "column: amount, aggr_type: sum, limit: 1"))
	statements := must(New().Statements(t.Context(), request))(t)
	if len(r.engine.statements) > 0 || len(statements) != 1 || strings.Count(statements[0], request.Table.Relation) != 3 {
		t.Errorf("want one statement that reads the table for the rows, the key and both measures, got %q", statements)
	}
	r.run(request)
	if !slices.Equal(r.engine.statements, statements) {
		t.Errorf("ran %q", r.engine.statements)
	}
}
