//go:build cgo

package runner

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/profile"
)

func (r *rig) profile(name string, options rules.ProfileOptions) rules.Profile {
	r.t.Helper()
	return must(New().Profile(r.t.Context(), must(r.open(r.t.Context(), name))(r.t), options))(r.t)
}

func (r *rig) suggest(name string, neighbours ...string) (advised, optional []string) {
	r.t.Helper()
	others := lists.Map(neighbours, func(name string) profile.Neighbour {
		return profile.Neighbour{Name: name, Table: must(r.open(r.t.Context(), name))(r.t).Table}
	})
	table := must(r.open(r.t.Context(), name))(r.t)
	for _, candidate := range must(New().Suggest(r.t.Context(), table, r.profile(name, rules.ProfileOptions{}), others, r.open))(r.t) {
		if words := check.Sentence(candidate.Rule).String(); candidate.Optional {
			optional = append(optional, words)
		} else {
			advised = append(advised, words)
		}
	}
	return advised, optional
}

// summary is what every engine must agree on.
func summary(c rules.ColumnProfile) string {
	text := fmt.Sprintf("%d null, %d distinct, %s to %s, top %v", c.Nulls, c.Distinct, c.Min, c.Max, c.Top[:min(len(c.Top), 2)])
	if s := c.Spread; s != nil {
		var binned int64
		for _, bin := range s.Histogram {
			binned += bin.Rows
		}
		text += fmt.Sprintf(", quartiles %s %s %s, mean %s, deviation %s, %d binned", s.At(0.25).Value, s.At(0.5).Value, s.At(0.75).Value, profile.Mean(c), profile.Deviation(c), binned)
	}
	if c.Text != nil {
		text += fmt.Sprintf(", %d blank, length %d to %d, patterns %v", c.Text.Blanks, c.Text.Shortest, c.Text.Longest, c.Text.Patterns)
	}
	return text
}

func TestAProfileIsExactOnEveryEngine(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("t", `SELECT CAST(n AS BIGINT) AS n, CAST(price AS DECIMAL(10,2)) AS "Unit Price", CAST(x AS DOUBLE PRECISION) AS x, code, CAST(day AS DATE) AS day,
			CAST(seen AS TIMESTAMP) AS seen, flag, CAST(NULL AS INTEGER) AS nothing, CASE WHEN flag THEN ARRAY[1] END AS list FROM (VALUES
			(9007199254740993, 1.50, 'NaN', 'AB-12', '2024-01-01', '2024-01-01 10:00:00', true),
			(-3, 1.50, '-0.0', 'AB-12', '2024-01-03', '2024-01-01 12:00:00', true),
			(4, 2.25, '0.0', 'it''s Zoë', '2024-01-03', NULL, false),
			(4, NULL, 'Infinity', '  ', NULL, NULL, NULL),
			(NULL, 10, '1e300', NULL, '2024-01-09', '2024-01-01 14:00:00', true)) v(n, price, x, code, day, seen, flag)`)
		p := r.profile("t", rules.ProfileOptions{})
		for i, want := range []string{
			"1 null, 3 distinct, -3 to 9007199254740993, top [{4 2} {-3 1}], quartiles -3 4 4, mean 2.25179981369e+15, deviation 4.50359962737e+15, 4 binned",
			"1 null, 3 distinct, 1.50 to 10.00, top [{1.50 2} {2.25 1}], quartiles 1.5 1.5 2.25, mean 3.8125, deviation 4.14012, 4 binned",
			"0 null, 4 distinct, 0 to 1e+300, top [{0 2} {Infinity 1}], quartiles 0 0 1e+300, mean , deviation , 3 binned",
			"1 null, 3 distinct,    to it's Zoë, top [{AB-12 2} {   1}], 1 blank, length 2 to 8, patterns [{AA-99 2} {a'a Aaä 1}]",
			"1 null, 3 distinct, 2024-01-01 to 2024-01-09, top [{2024-01-03 2} {2024-01-01 1}], quartiles 2024-01-01 2024-01-03 2024-01-03, mean 2024-01-04, deviation , 4 binned",
			"2 null, 3 distinct, 2024-01-01 10:00:00 to 2024-01-01 14:00:00, top [{2024-01-01 10:00:00 1} {2024-01-01 12:00:00 1}], " +
				"quartiles 2024-01-01 10:00:00 2024-01-01 12:00:00 2024-01-01 14:00:00, mean 2024-01-01 12:00:00, deviation , 3 binned",
			"1 null, 2 distinct, false to true, top [{true 3} {false 1}]",
			"5 null, 0 distinct,  to , top []",
			"2 null, 0 distinct,  to , top []",
		} {
			if got := summary(p.Columns[i]); got != want {
				t.Errorf("%s:\n got %s\nwant %s", p.Columns[i].Name, got, want)
			}
		}
		part := r.profile("t", rules.ProfileOptions{Columns: []string{"unit price"}, Filter: "code = 'AB-12'", Sample: 3})
		if part.Rows != 2 || part.Sample != nil || len(part.Columns) != 1 || part.Columns[0].Max != "1.50" {
			t.Errorf("the filtered profile is %+v", part)
		}
		if none := r.profile("t", rules.ProfileOptions{Filter: "n = 1"}); none.Rows != 0 || len(none.Columns) != len(p.Columns) {
			t.Errorf("the profile of no rows is %+v", none)
		}
	})
}

func TestASampleIsDrawnFromAllThatTheFilterKeeps(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("t", "SELECT i AS id, i * 2 AS twice FROM generate_series(1, 40000) s(i)")
		p := r.profile("t", rules.ProfileOptions{Filter: "id > 20000", Sample: 2000})
		id, twice := p.Columns[0].Spread, p.Columns[1].Spread
		if p.Rows != 2000 || p.Sample.TableRows != 20000 || id.Low <= 20000 || math.Abs(*id.Mean-30000) > 800 {
			t.Errorf("%d of %d rows, from %v, with the mean %v", p.Rows, p.Sample.TableRows, id.Low, *id.Mean)
		}
		if *twice.Mean != 2**id.Mean {
			t.Error("the columns were sampled on different rows")
		}
	})
}

func TestAWideTableTakesNoMoreStatements(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		var columns []string
		for i := range 150 {
			columns = append(columns, fmt.Sprintf("i + %d AS n%[1]d, 'v' || (i %% 7) AS t%[1]d", i))
		}
		r.create("t", "SELECT "+strings.Join(columns, ", ")+" FROM generate_series(1, 60) s(i)")
		table := must(r.open(t.Context(), "t"))(t)
		r.engine.statements = nil
		p := must(New().Profile(t.Context(), table, rules.ProfileOptions{Sample: 100}))(t)
		if n := len(r.engine.statements); n != 3 || p.Columns[298].Max != "209" || p.Columns[298].Spread.Trend != 1 || p.Columns[299].Distinct != 7 {
			t.Errorf("%d statements gave %s and %s", n, summary(p.Columns[298]), summary(p.Columns[299]))
		}
	})
}

func TestAStructIsProfiledByField(t *testing.T) {
	r := duckRig(t)
	r.create("t", `SELECT {'zip code': 'A' || i % 2, 'geo': {'lat': i}} AS home FROM range(40) s(i)`)
	advised, _ := r.suggest("t")
	wantAll(t, advised, "home.zip code is present and not empty, ignoring spaces", "home.geo.lat is between -90 and 90")
}

func TestBadOptionsNameTheirField(t *testing.T) {
	r := duckRig(t)
	r.values("t", "a", "(1)")
	for field, options := range map[string]rules.ProfileOptions{
		"columns": {Columns: []string{"b"}}, "filter": {Filter: "a IN (SELECT 1 FROM secrets)"}, "sample": {Sample: -1},
	} {
		_, err := New().Profile(t.Context(), must(r.open(t.Context(), "t"))(t), options)
		if !errors.Is(err, rules.ErrInvalid) || len(rules.ProblemsOf(err).At(field)) != 1 {
			t.Errorf("%s: %v", field, err)
		}
	}
}

func wantAll(t *testing.T, got []string, want ...string) {
	t.Helper()
	for _, words := range want {
		if !slices.Contains(got, words) {
			t.Errorf("%q is not among\n%s", words, strings.Join(got, "\n"))
		}
	}
}

// ordersUpTo grows as a real table does: its ids, dates and customers are new each day.
func ordersUpTo(from, to int) string {
	return fmt.Sprintf(`SELECT i AS order_id, 1 + i %% 50 AS customer_id, 'ORD-' || (7000 + i) AS order_ref, 'c' || i || '@example.com' AS email,
		CASE i %% 3 WHEN 0 THEN 'open' WHEN 1 THEN 'paid' ELSE 'it''s late' END AS status, 'Town ' || chr(CAST(65 + i / 200 AS INTEGER)) AS city,
		CAST(5 + (i * 37) %% 400 AS DECIMAL(10,2)) AS amount, CASE WHEN i %% 100 > 0 THEN 1 + i %% 9 END AS quantity,
		DATE '2020-01-01' + CAST(i / 10 AS INTEGER) AS order_date, DATE '2020-01-01' + CAST(i / 10 + i %% 4 AS INTEGER) AS ship_date
		FROM generate_series(%d, %d) s(i)`, from, to)
}

func TestSuggestionsHoldOnTomorrowsRows(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("customers", "SELECT i AS id FROM generate_series(1, 50) s(i)")
		r.create("orders", ordersUpTo(1, 2000))
		table, customers := must(r.open(t.Context(), "orders"))(t), must(r.open(t.Context(), "customers"))(t)
		p := r.profile("orders", rules.ProfileOptions{})
		candidates := must(New().Suggest(t.Context(), table, p, []profile.Neighbour{{Name: "customers", Table: customers.Table}}, r.open))(t)
		var advised []rules.Rule
		var words []string
		for _, candidate := range candidates {
			if !candidate.Optional {
				advised, words = append(advised, candidate.Rule), append(words, check.Sentence(candidate.Rule).String())
			}
		}
		wantAll(t, words, "order_id is present", "no two rows have the same order_id", "order_id is at least 1", "customer_id can be found in id of customers",
			`order_ref matches ^ORD-\d{4,}$`, "email is an email address", "status is one of it's late, open, paid", "amount is between 0 and 600",
			"order_date is not in the future", "ship_date is at least order_date")
		if slices.Contains(words, "quantity is present") || p.Columns[3].Personal != "email address" {
			t.Errorf("a rule that 1%% of the rows break is advised, or the email is not seen as personal: %q", words)
		}
		r.create("later", ordersUpTo(2001, 5000))
		result, _, err := New().Run(t.Context(), Request{Table: must(r.open(t.Context(), "later"))(t), Rules: advised, Open: r.open})
		if must(result, err)(t).ValidRows != 3000 || !result.Passed() {
			t.Errorf("later rows fail: %+v", result)
		}
	})
}

func TestFaultsInTheDataDoNotBecomeRules(t *testing.T) {
	r := duckRig(t)
	r.create("lines", `SELECT i // 3 AS order_id, i % 3 AS line_no, CASE WHEN i = 7 THEN 'Open' WHEN i = 8 THEN 'shiped' WHEN i % 2 = 0 THEN 'open' ELSE 'shipped' END AS status,
		CASE WHEN i = 9 THEN -80 WHEN i = 10 THEN 900000 ELSE 10 + i % 90 END AS price, CASE WHEN i % 100 = 0 THEN 'UK' WHEN i % 2 = 0 THEN 'DE' ELSE 'FR' END AS country,
		CASE WHEN i % 100 = 1 THEN 'nobody' ELSE i || '@example.com' END AS contact FROM range(3000) s(i)`)
	advised, optional := r.suggest("lines")
	wantAll(t, advised, "status is one of open, shipped", "no two rows have the same order_id and line_no", "contact is an email address")
	wantAll(t, optional, "country is a country code", "price is between 0 and 150")
	if all := strings.Join(append(advised, optional...), "\n"); strings.Contains(all, "UK") {
		t.Errorf("a fault is allowed:\n%s", all)
	}
}

func TestAHandfulOfFaultsIsNotMadeRoomFor(t *testing.T) {
	r := duckRig(t)
	r.create("visits", `SELECT CASE WHEN i % 333 = 0 THEN 'Payed' WHEN i % 2 = 0 THEN 'paid' WHEN i % 4 = 1 THEN 'done' ELSE 'booked' END AS status,
		CASE WHEN i % 400 = 7 THEN -5 ELSE 20 + i * 37 % 181 END AS fee_amount,
		CASE WHEN i % 200 = 0 THEN 'fixed wing single engine' ELSE 'fixed wing multi engine' END AS craft FROM range(2000) s(i)`)
	advised, _ := r.suggest("visits")
	wantAll(t, advised, "status is one of booked, done, paid", "fee_amount is between 0 and 300", "craft is one of fixed wing multi engine, fixed wing single engine")
}

func TestSetsThatGrowWithTimeGetNoList(t *testing.T) {
	r := duckRig(t)
	r.create("work", `SELECT DATE '2024-01-01' + CAST(i // 10 AS INTEGER) AS day, 'Q' || 1 + i % 2 AS quarter, 'R' || 1 + i % 7 AS train, 10000 + i % 500 AS zip,
		['alpha', 'bravo', 'delta', 'kilo'][1 + i // 450] AS theme, ['Ann Lee', 'Tom Reed'][1 + i % 2] AS manager, ['red', 'blue'][1 + i % 2] AS team FROM range(1800) s(i)`)
	advised, _ := r.suggest("work")
	wantAll(t, advised, "team is one of blue, red", `train matches ^R\d+$`, "zip is between 0 and 99999")
	if all := strings.Join(advised, "\n"); strings.Count(all, "is one of") != 1 {
		t.Errorf("an open set has a list:\n%s", all)
	}
}

func TestDriftIsWhatChanceDoesNotExplain(t *testing.T) {
	r := duckRig(t)
	r.create("before", ordersUpTo(1, 4000))
	r.create("grown", ordersUpTo(1, 4100))
	r.create("broken", "SELECT * EXCLUDE (email) REPLACE (amount * 100 AS amount, replace(status, 'paid', 'PAID') AS status, nullif(ship_date, order_date) AS ship_date, "+
		"lower(order_ref) AS order_ref, order_id // 2 AS order_id) FROM ("+ordersUpTo(1, 4000)+")")
	changes := func(name string) []string {
		drifts := profile.Compare(r.profile("before", rules.ProfileOptions{}), r.profile(name, rules.ProfileOptions{}))
		return lists.Map(drifts, func(d rules.Drift) string { return d.Column + " " + d.Measure + ": " + d.After })
	}
	if got := changes("grown"); !slices.Equal(got, []string{" Rows: 4,100", "city New values: Town V"}) {
		t.Errorf("growth alone gave %q", got)
	}
	wantAll(t, changes("broken"), "email Column: absent", "status New values: PAID", "amount Median: 20400", "ship_date Missing: 25%", "order_id Repeated values: 1,999", "order_ref Pattern a-9999: 75%")
}
