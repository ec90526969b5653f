//go:build cgo

package runner

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"dqstudio/rules"
)

func TestFailuresThatASampleToleratesAreJudgedOnEveryRow(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("big", "SELECT n AS id FROM generate_series(1, 1000) s(n)")
		request := r.request("big", rule("is_null", "column: id", "user_metadata: {tolerance_rows: 20}")+
			rule("is_null", "column: id", "user_metadata: {tolerance_rows: 1000}")+
			rule("is_aggr_not_less_than", "column: '*', limit: 1", "filter: id < 0")+
			rule("is_aggr_not_less_than", "column: '*', limit: 1", "filter: id = 7"))
		request.Sample = 10
		got := r.run(request).Checks
		if c := got[0]; c.Status != rules.Failed || c.Tolerated || c.FailedRows != 10 || c.Reason != "in the whole table, 1000 of 1000 rows fail" {
			t.Errorf("beyond the tolerance: %+v", c)
		}
		if !got[1].Tolerated || got[2].Status != rules.Failed || got[3].Status == rules.Failed {
			t.Errorf("got %+v", got[1:])
		}
	})
}

func TestAToleranceThatMeansNothingIsRefused(t *testing.T) {
	r := duckRig(t)
	r.orders()
	const tenRows, half, whole = "user_metadata: {tolerance_rows: 10}", "user_metadata: {tolerance_percent: 50}", "not_evaluated: judges the table as a whole"
	r.expect("orders",
		rule("is_aggr_not_less_than", "column: '*', limit: 1000", tenRows), whole,
		rule("aggr_matches_dataset", "column: '*', ref_table: orders", half), whole,
		rule("has_valid_schema", "expected_schema: gone INT", tenRows), whole,
		rule("sql_query", "query: SELECT true AS condition", tenRows), whole,
		rule("sql_query", "sql_query: SELECT id FROM orders", half), "not_evaluated: no share to tolerate",
		rule("is_aggr_not_less_than", "column: '*', limit: 1000", "user_metadata: {tolerance_rows: 0}"), "failed 5/5 [1 2 3 4 5]",
		rule("is_aggr_not_less_than", "column: '*', limit: 2, group_by: [region]", tenRows), "passed 1/5 [3]",
	)
	r.expect("",
		rule("sql_query", "query: SELECT id FROM orders", half), "not_evaluated: no share to tolerate",
		rule("sql_query", "query: SELECT id FROM orders WHERE id = 1", tenRows), "passed 1/1 [1]",
	)
}

func TestAMeasureCanFailWhenTheFilterMatchesNothing(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		const none = "filter: id > 99"
		got := r.expect("orders",
			rule("is_aggr_not_less_than", "column: '*', limit: 1", none), "failed 0/0",
			rule("is_aggr_equal", "column: id, aggr_type: count_distinct, limit: 2", none), "failed 0/0",
			rule("sql_query", "query: 'SELECT count(*) = 0 AS condition FROM {{ input_view }}'", none), "failed 0/0",
			rule("has_valid_schema", "expected_schema: gone INT", none), "failed 0/0",
			rule("is_aggr_not_greater_than", "column: '*', limit: 1", none), "no_rows 0/0",
		)
		if reason := got.Checks[0].Reason; reason != "no row meets the filter, and that breaks the rule" {
			t.Errorf("reason %q", reason)
		}
	})
}

func TestAMessageThatRaisesAnErrorChangesNoVerdict(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		broken := rule("is_null", "column: amount", "message_expr: cast(status as int)")
		got := r.expect("orders", broken, "failed 4/5 [1 2 3 5]", rule("is_null", "column: id", "message_expr: status"), "failed 5/5 [1 2 3 4 5]")
		if !strings.HasPrefix(got.message(0, 1), `the row breaks the rule "amount is missing"`) || got.message(1, 1) != "open" {
			t.Errorf("messages %q and %q", got.message(0, 1), got.message(1, 1))
		}
		written := must(New().Quarantine(t.Context(), r.request("orders", broken), filepath.Join(t.TempDir(), "rows.csv")))(t)
		if c := written.Checks[0]; c.Status != rules.Failed || c.FailedRows != 4 {
			t.Errorf("with a quarantine file: %+v", c)
		}
		impact := must(New().Compare(t.Context(), r.request("orders", rule("is_not_null", "column: region")), parseRules(t, broken)))(t)
		if ids := fmt.Sprint(idsOf(impact.NewlyFailingRows)); ids != "[1 2 3]" {
			t.Errorf("newly failing: %s", ids)
		}
	})
}

func TestLabelsInAListAreText(t *testing.T) {
	r := duckRig(t)
	r.values("people", "id, n, label", "(1, 1, '18-25'), (2, 1, '-7'), (3, 1, 'N/A'), (4, 1, '00501'), (5, 1, '501')")
	r.expect("people",
		rule("is_in_list", "column: label, allowed: ['18-25', '26-35']"), "failed 4/5 [2 3 4 5]",
		rule("is_in_list", "column: label, allowed: ['Yes', 'No', N/A]"), "failed 4/5 [1 2 4 5]",
		rule("is_in_list", "column: label, allowed: [Yes, No, N/A]"), "not_evaluated: put words such as yes and no in quotes",
		rule("is_not_in_list", "column: label, forbidden: ['00501']"), "failed 1/5 [4]",
		rule("is_not_in_list", "column: label, forbidden: [501]"), "failed 1/5 [5]",
		rule("is_not_equal_to", "column: label, value: 18-25"), "failed 1/5 [1]",
	)
}

func TestValidationBlamesTheRightFieldInPlainWords(t *testing.T) {
	r := duckRig(t)
	r.orders()
	for file, want := range map[string]string{
		rule("is_in_range", "column: code, min_limit: 0, max_limit: 100"):                    "true arguments.column code holds text, which this check reads as a number. If it is text in the pipeline too, the pipeline stops",
		rule("is_not_less_than", "column: code, limit: 2024-01-31"):                          "true arguments.column code holds text, which this check reads as a date.",
		rule("is_not_less_than", "column: id, limit: code"):                                  "true arguments.limit code holds text",
		rule("foreign_key", "columns: [id], ref_columns: [code], ref_table: orders"):         "true arguments.ref_columns code holds text",
		rule("is_aggr_equal", "column: id, aggr_type: bit_or, limit: 1"):                     "true arguments.aggr_type the function bit_or is unknown",
		rule("is_aggr_equal", "column: id, aggr_type: count_if, limit: 1", "filter: id > 1"): "false arguments.aggr_type count_if() takes true or false",
		rule("aggr_matches_dataset", "column: id, aggr_type: count_if, ref_table: orders"):   "false arguments.aggr_type count_if() takes true or false",
	} {
		problems := New().Validate(t.Context(), r.request("orders", file))[0]
		if len(problems) != 1 || !strings.HasPrefix(fmt.Sprint(problems[0].Warning, " ", problems[0].Field, " ", problems[0].Message), want) {
			t.Errorf("%sgave %#v\nwant %s", file, problems, want)
		}
	}
	request := r.request("orders", rule("is_not_less_than", "column: code, limit: 1"))
	if refusals := New().Refusals(t.Context(), request)[0]; len(refusals) > 0 {
		t.Errorf("a caution refuses the rule: %v", refusals)
	}
}
