//go:build cgo

package runner

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
)

// generated has more rows than the planner's threshold for probes. Its keys are dense, sparse,
// negative, extreme, missing, repeated twice and many times, and mostly failing.
const generated = `SELECT n AS id,
	CASE WHEN n % 997 = 0 THEN n - 1 WHEN n % 1013 = 0 THEN NULL WHEN n % 5003 < 3 THEN -64 ELSE n - 30000 END AS dense,
	CASE WHEN n % 1009 = 0 THEN n - 1 ELSE n END::bigint * 1000003 * (1 - n % 2 * 2) AS sparse,
	CASE WHEN n < 3 THEN 9223372036854775807 WHEN n < 5 THEN -9223372036854775807 - 1 ELSE n END AS extreme,
	CASE WHEN n % 4001 = 0 THEN NULL ELSE (n - n % 4) / 4 END::integer AS parent,
	CASE WHEN n % 3001 = 0 THEN NULL WHEN n % 701 = 0 THEN 0 ELSE n % 4 END AS line,
	n % 20000 AS mostly,
	CASE WHEN n % 500 = 0 THEN NULL ELSE DATE '2020-01-01' + (n % 59990)::integer END AS day,
	CASE WHEN n % 911 = 0 THEN NULL ELSE 'k' || CASE WHEN n % 887 = 0 THEN n - 1 ELSE n END END AS label,
	CASE WHEN n % 7 = 0 THEN NULL WHEN n > 59000 THEN 'late' || n % 3 WHEN n % 7 = 1 THEN 'it''s' WHEN n % 7 = 2 THEN '2024-02-30'
		WHEN n % 7 = 3 THEN '2024-02-29' WHEN n % 7 = 4 THEN '' ELSE 'NO' END AS few,
	CASE WHEN n > 20000 THEN 'x' || n ELSE 'AB' END AS few_at_first,
	CASE WHEN n % 11 = 0 THEN NULL ELSE repeat(CASE WHEN n % 2 = 0 THEN 'é' ELSE 'e' END, (n % 9)::integer) END AS accented,
	((n % 25) * 0.01)::decimal(12, 2) AS rate
	FROM generate_series(1, 60000) s(n)`

func shortcutRules() (file string) {
	for _, key := range []string{"id", "dense", "sparse", "extreme", "mostly", "day", "label", "parent, line", "line, dense", "extreme, sparse", "label, line", "rate, mostly"} {
		file += rule("is_unique", "columns: ["+key+"]") + rule("is_unique", "columns: ["+key+"], nulls_distinct: false", "filter: id % 5 > 0", "criticality: warn")
		lookup := fmt.Sprintf("columns: [%s], ref_columns: [%[1]s], ref_table: parents", key)
		file += rule("foreign_key", lookup) + rule("foreign_key", lookup+", null_safe: true", "filter: id % 5 > 0") + rule("foreign_key", lookup+", negate: true", "filter: id < 300")
	}
	for _, column := range []string{"few", "few_at_first"} {
		file += rule("regex_match", "regex: '^[A-Z]+$', column: "+column) + rule("is_valid_date", "column: "+column) + rule("is_valid_country_code", "column: "+column) +
			rule("is_not_null_and_is_in_list", "allowed: [AB, late1, it's], column: "+column, "filter: id % 2 = 0") +
			rule("sql_expression", fmt.Sprintf(`expression: "upper(%s) <> 'NO'"`, column))
	}
	for _, condition := range []string{"length(accented) <= 4", "length(accented) < 4", "length(accented) > 4 AND id > 9", "NOT length(accented) >= 4"} {
		file += rule("sql_expression", "expression: "+condition)
	}
	for _, column := range []string{"dense", "rate", "sparse / 7"} {
		file += rule("is_aggr_not_greater_than", "aggr_type: median, limit: dense, column: "+column) +
			rule("is_aggr_not_less_than", "aggr_type: count_distinct, limit: id, column: "+column, "filter: id % 3 = 0")
	}
	return file + rule("has_no_outliers", "column: extreme") + rule("has_no_outliers", "column: line, row_filter: line IS NULL")
}

func TestNoShortcutAltersACount(t *testing.T) {
	onEnginesThatProbe(t, func(t *testing.T, r *rig) {
		r.create("children", generated)
		r.create("parents", "SELECT * FROM ("+strings.Replace(generated, "60000) s(n)", "70000) s(n)", 1)+") every WHERE id % 89 > 0 AND id > 2 AND mostly % 3 > 0 OR id % 3 > 0 AND id > 2")
		plain := New()
		plain.plain = true
		checks := parseRules(t, shortcutRules())
		for _, sample := range []int64{0, 15000} {
			if sample > 0 && r.server != nil {
				checks = checks[len(checks)-32:] // Postgres draws the sample anew for each statement
			}
			// Postgres plans a statement of many joins slowly, and the plain plan has one for each key.
			for some := range slices.Chunk(checks, 10) {
				request := r.request("children", "")
				request.Rules, request.Examples, request.Sample = some, 0, sample
				want, got := runWith(t, plain, request), r.run(request)
				for i, c := range want.Checks {
					if c.Status == rules.NotEvaluated || !reflect.DeepEqual(got.Checks[i], c) {
						t.Errorf("%s, sample %d:\n got %+v\nwant %+v", some[i], sample, got.Checks[i], c)
					}
				}
				if got.ErrorRows != want.ErrorRows || got.WarningRows != want.WarningRows || got.ValidRows != want.ValidRows {
					t.Errorf("sample %d: the totals differ", sample)
				}
			}
		}
		for _, shortcut := range []string{"bit_xor", "GROUP BY code", "AS missing", "SELECT DISTINCT"} {
			if !r.engine.ran(shortcut) {
				t.Errorf("no statement used %s", shortcut)
			}
		}
	})
}

func TestShortcutsBlameTheSameRows(t *testing.T) {
	onEnginesThatProbe(t, func(t *testing.T, r *rig) {
		r.create("children", generated)
		r.create("parents", "SELECT n AS id FROM generate_series(-100, 60000) s(n) WHERE n % 5000 > 0")
		request := r.request("children", rule("is_unique", "columns: [parent, line]")+rule("is_unique", "columns: [label]")+
			rule("foreign_key", "columns: [id], ref_columns: [id], ref_table: parents")+rule("regex_match", "column: few, regex: late1, negate: true"))
		plain := New()
		plain.plain = true
		want, got := runWith(t, plain, request), r.run(request)
		for i := range request.Rules {
			if got.verdict(i) != want.verdict(i) || len(want.ids(i)) == 0 {
				t.Errorf("check %d: got %s, want %s", i, got.verdict(i), want.verdict(i))
			}
		}
		if written := must(New().Quarantine(t.Context(), request, filepath.Join(t.TempDir(), "rows.csv")))(t); !reflect.DeepEqual(written, want.Result) {
			t.Errorf("counted while writing %+v, want %+v", written, want.Result)
		}
	})
}

func TestTooManyFailingKeysFallBackOnTheJoin(t *testing.T) {
	r := duckRig(t)
	r.create("twice", "SELECT n AS id, n % 150000 AS key, 'k' || n % 150000 AS label FROM generate_series(1, 300001) s(n)")
	r.values("one", "id", "(1)")
	request := r.request("twice", rule("is_unique", "columns: [key]")+rule("is_unique", "columns: [label]")+rule("foreign_key", "columns: [id], ref_columns: [id], ref_table: one"))
	request.Examples = 0
	if got := r.run(request).Checks; got[0].FailedRows != 300001 || got[1].FailedRows != 300001 || got[2].FailedRows != 300000 {
		t.Errorf("got %+v", got)
	}
}

func TestADoubleLimitOnDecimalsKeepsItsVerdicts(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("rates", "SELECT n AS id, (n * 0.01)::decimal(15, 2) AS rate FROM generate_series(-200, 200) s(n)")
		for _, limit := range []string{"0.1", "0.3", "-0.07", "0.30000000000000004", "1.005", "0.0", "1.0e+20"} {
			got := r.run(r.request("rates", rule("is_not_less_than", "column: rate, limit: "+limit)+rule("is_not_less_than", "column: CAST(rate AS DOUBLE), limit: "+limit)))
			if got.verdict(0) != got.verdict(1) {
				t.Errorf("%s: %s, but as doubles %s", limit, got.verdict(0), got.verdict(1))
			}
		}
	})
}

func TestUnchangedRulesAndDataAreNotRunAgain(t *testing.T) {
	r := duckRig(t)
	r.create("children", generated)
	runner := New()
	run := func(file string) outcome {
		request := r.request("children", file)
		request.Examples, r.engine.statements = 5, nil
		return runWith(t, runner, request)
	}
	kept := rule("is_unique", "columns: [dense]") + rule("is_not_less_than", "column: mostly, limit: -12345")
	first := run(kept)
	if again := run(kept); len(r.engine.statements) > 0 || !reflect.DeepEqual(again, first) {
		t.Errorf("ran %q", r.engine.statements)
	}
	edited := run(kept + rule("is_not_null", "column: label"))
	if len(r.engine.statements) != 2 || r.engine.ran("12345") || !reflect.DeepEqual(edited.Checks[:2], first.Checks) {
		t.Errorf("ran %q", r.engine.statements)
	}
	r.values("children", "dense, mostly", "(1, -20000)")
	if changed := run(kept); changed.Checks[0].FailedRows != 0 || changed.Checks[1].FailedRows != 1 {
		t.Errorf("stale: %+v", changed.Checks)
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	c := newCache()
	large := [][]rules.Cell{{{Text: strings.Repeat("x", cacheBytes/10)}}}
	for i := range byte(30) {
		c.put(cacheKey{1, i}, large)
		c.get(cacheKey{1, 0})
	}
	_, used := c.get(cacheKey{1, 0})
	_, idle := c.get(cacheKey{1, 1})
	if c.bytes > cacheBytes || !used || idle {
		t.Errorf("%d bytes; kept the entry in use: %v; kept an idle one: %v", c.bytes, used, idle)
	}
}

func TestThousandsOfValuesAreEachTestedOnce(t *testing.T) {
	r := duckRig(t)
	// The limit on 400,000 rows is 2,000 values. The last of each column's is the bad one.
	r.create("codes", `SELECT CASE WHEN n > 399997 THEN '?' ELSE 'c' || n % 1999 END AS within, CASE WHEN n > 399997 THEN '?' ELSE 'c' || n % 2000 END AS beyond,
		'?' || n % 1500 AS bad FROM generate_series(1, 400000) s(n)`)
	request := r.request("codes", rule("regex_match", "column: within, regex: ^c")+rule("regex_match", "column: beyond, regex: ^c")+rule("regex_match", "column: bad, regex: ^c"))
	request.Examples = 0
	if got := r.run(request).Checks; got[0].FailedRows != 3 || got[1].FailedRows != 3 || got[2].FailedRows != 400000 {
		t.Errorf("got %+v", got)
	}
	if !r.engine.ran(`"within" IN ('?')`) || r.engine.ran(`"beyond" IN (`) {
		t.Error("only the column within the limit should be judged by its failing values")
	}
}
