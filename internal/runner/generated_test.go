//go:build cgo

package runner

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

const everyType = `SELECT n AS id, CASE WHEN n % 5 > 0 THEN n % 4 END::integer AS n, (n * 0.25)::decimal(6, 2) AS p, CASE WHEN n = 3 THEN 'NaN'::float8 ELSE n % 7 END AS x,
	CASE WHEN n % 6 > 0 THEN (ARRAY['1', 'NO', '2024-01-31', '', 'a b'])[(n % 5 + 1)::integer] END AS s, CASE WHEN n % 7 > 0 THEN n % 2 = 0 END AS b,
	CASE WHEN n % 9 > 0 THEN DATE '2024-01-28' + (n % 8 * 2)::integer END AS d, TIMESTAMPTZ '2024-01-31 10:00:00+00' + n * n * INTERVAL '1 hour' AS t,
	TIMESTAMP '2024-01-31 10:00:00' + n * INTERVAL '1 day' AS "local time", ARRAY[n % 2, 1] AS list FROM generate_series(1, 24) s(n)`

var (
	someColumns = []string{"id", "n", "p", "x", "s", "b", "d", "t", "local time", "list"}
	someValues  = map[check.ParamKind][]string{
		check.KindColumnName: someColumns,
		check.KindColumn:     append([]string{"n + 1", "upper(s)", "'*'", "'NULL'", "'lag(n) OVER (ORDER BY id)'"}, someColumns...),
		check.KindLimit:      append([]string{"1", "2.5", ".nan", "'1.50'", "NO", "a b", "true", "2024-02-01", "'2024-02-01 10:00'", "'NULL'", "[1, 1]"}, someColumns...),
		check.KindCondition:  {"b", "n > 1", "s IS NULL", "'id > 99'", "'NULL'", "'count(*) OVER (PARTITION BY n) > 4'", "'n IN (SELECT n FROM other WHERE b)'"},
		check.KindQuery:      {"'SELECT *, n > 1 AS condition FROM {{ input_view }}'", "'SELECT count(*) > 9 AS condition FROM {{ input_view }} JOIN other USING (id)'"},
		check.KindTable:      {"other"},
		check.KindSchema:     {"n INT", "'s DATE, list ARRAY<INT>'"},
		check.KindRegex:      {"'^[0-9]'", "''"},
		check.KindText:       {"yyyy-MM-dd", "10.0.0.0/8", "'::/1'", "condition", "input_view"},
		check.KindInteger:    {"0", "1", "2", "1440", "-1"},
		check.KindNumber:     {"0", "0.5", "2"},
		check.KindBoolean:    {"true", "false"},
		check.KindMap:        {"{percentile: 0.3}"},
	}
	listsOf = map[check.ParamKind]check.ParamKind{
		check.KindColumns: check.KindColumn, check.KindColumnNames: check.KindColumnName, check.KindLimits: check.KindLimit, check.KindTexts: check.KindText,
	}
)

func randomRule(t *testing.T, random *rand.Rand, f *check.Func) rules.Rule {
	pick := func(from []string) rules.Value { return must(dqx.ParseValue(from[random.IntN(len(from))]))(t) }
	r := rules.NewRule(f.Name)
	for _, p := range f.Params {
		item, isList := listsOf[p.Kind]
		switch {
		case !p.Required && p.Name != "ref_table" && random.IntN(4) > 0, p.Name == "check_missing_records":
		case random.IntN(50) == 0:
			r = r.WithArgument(p.Name, pick([]string{"null", "[]", "{}", "[[]]", "'('", "1"}))
		case p.Name == "ref_columns" && random.IntN(3) > 0:
			r = r.WithArgument(p.Name, r.Argument("columns"))
		case p.Kind == check.KindChoice:
			r = r.WithArgument(p.Name, pick(p.Choices))
		case isList:
			r = r.WithArgument(p.Name, rules.List([]rules.Value{pick(someValues[item]), pick(someValues[item])}[random.IntN(2):]...))
		default:
			r = r.WithArgument(p.Name, pick(someValues[p.Kind]))
		}
	}
	if random.IntN(3) == 0 {
		r = r.WithKey("filter", pick(someValues[check.KindCondition]))
	}
	return r
}

// ourFault matches an engine's complaint about a statement, as opposed to one about the data.
var ourFault = regexp.MustCompile(`(?i)binder|parser|catalog|internal|syntax error|does not exist|ambiguous|not allowed|cannot be matched|could not determine`)

// Any rule, however odd, gets the same verdict on both engines or is not evaluated for a good reason.
func TestGeneratedRulesAgreeOnBothEngines(t *testing.T) {
	rigs := []*rig{duckRig(t), postgresRig(t)}
	for _, r := range rigs {
		r.create("input", everyType)
		r.create("other", "SELECT * FROM ("+everyType+") every WHERE id % 3 > 0")
	}
	random, compared := rand.New(rand.NewPCG(1, 3)), 0
	for _, f := range check.All() {
		for round := range 5 {
			generated := randomRule(t, random, f)
			var outcomes []outcome
			for _, r := range rigs {
				request := r.request("input", "")
				request.Rules = []rules.Rule{generated}
				sampled := request
				sampled.Sample = 10
				if round%2 == 0 {
					request.Table.Rows = rules.UnknownCount // which makes the planner probe
				}
				got := r.run(request)
				outcomes = append(outcomes, got)
				if detail := got.Checks[0].Detail + r.run(sampled).Checks[0].Detail; ourFault.MatchString(detail) {
					t.Errorf("%s on %s: %s", generated, r.engine.Dialect(), detail)
				}
				normal := check.Normalize(generated, request.Table.Table)
				if !check.Normalize(normal, request.Table.Table).Equal(normal.Value) || check.Sentence(generated).String() == "" || check.Identity(generated) == "" {
					t.Errorf("%s has no stable normal form, sentence or identity", generated)
				}
			}
			tiesAreArbitrary := generated.Argument("aggr_type").Text == "mode"
			if tiesAreArbitrary || outcomes[0].Checks[0].Status == rules.NotEvaluated || outcomes[1].Checks[0].Status == rules.NotEvaluated {
				continue
			}
			compared++
			if outcomes[0].verdict(0) != outcomes[1].verdict(0) {
				t.Errorf("%s: %s on DuckDB, %s on Postgres", generated, outcomes[0].verdict(0), outcomes[1].verdict(0))
			}
		}
	}
	t.Logf("compared %d rules", compared)
	if compared < 2*len(check.All()) {
		t.Error("too few rules were evaluated")
	}
}
