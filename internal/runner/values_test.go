//go:build cgo

package runner

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"
)

func TestTextIsConvertedOrItsRowFails(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.orders()
		r.values("stamps", "id, day, big", "(1, '2024-01-09', '9007199254740993'), (2, 'soon', '9007199254740992'), (3, '2024-1-20', NULL)")
		got := r.expect("orders",
			rule("is_in_range", "column: code, min_limit: 1, max_limit: 9"), "failed 2/5 [2 5]",
			rule("is_not_in_list", "column: code, forbidden: [7.0]"), "failed 2/5 [1 2]",
			rule("is_not_greater_than", "column: id, limit: code"), "failed 2/5 [2 3]",
			rule("foreign_key", "columns: [code], ref_columns: [amount], ref_table: orders, negate: true"), "failed 2/5 [2 3]",
		)
		if message := got.message(0, 2); message != `code is "n/a", which is not a number` {
			t.Errorf("message %q", message)
		}
		r.values("numbers", "id, code", "(1, 7), (2, 2), (3, 1.5), (4, NULL), (5, 11)")
		r.expect("orders", rule("compare_datasets", "columns: [id], ref_columns: [id], ref_table: numbers"), "failed 2/5 [2 5]")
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

func TestAColumnThatHasGoneDoesNotTurnIntoAValue(t *testing.T) {
	r := duckRig(t)
	r.orders()
	request := r.request("orders", rule("is_not_equal_to", "column: status, value: old_status"))
	request.Normalized = true
	if got := r.run(request).verdict(0); !strings.Contains(got, "no column old_status") {
		t.Error(got)
	}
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
