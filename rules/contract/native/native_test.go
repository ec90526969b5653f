package native

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestMentions(t *testing.T) {
	for sql, want := range map[string]string{
		`SELECT a, b FROM s.t, "U v" u JOIN w USING (a) WHERE x IN (1, y)`:                  "s.t U v+ w",
		`SELECT extract(year FROM d), 'FROM x' FROM (t JOIN u ON t.a = u.a), v`:             "t u v",
		`SELECT 1 FROM t AS x, unnest(a) WHERE a IS DISTINCT FROM b -- FROM c`:              "t+",
		`WITH c AS (SELECT a, b FROM t ORDER BY a, b) SELECT * FROM (SELECT 1, z FROM c) d`: "t c",
	} {
		var got []string
		for _, m := range Mentions(sql) {
			got = append(got, strings.Join(m.Parts, ".")+map[bool]string{true: "+"}[m.HasAlias])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s mentions %q", sql, got)
		}
	}
}

func TestSparkExpressionKeepsTheMeaningOrRefuses(t *testing.T) {
	for sql, want := range map[string]string{
		`"Total" > 0 AND note <> 'it''s \n'`: "`Total` > 0 AND note <> 'it\\'s \\\\n'",
		`a / b > 1`:                          "", `tags[1] = 'a'`: "", `price::int > 1`: "", `concat(a, b) <> ''`: "", `a ~ 'x'`: "", `own(a)`: "",
	} {
		if got, err := SparkExpression(sql, rules.Postgres); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s is %s, %v", sql, got, err)
		}
	}
}

func TestAnyTextCanBeScanned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sql := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"SELECT ", "FROM ", "JOIN ", "(", ")", ",", ".", "'", `"`, "`", "a", " ", ";", "--", "\n", "/*", "é"})).Draw(t, "parts"), "")
		for _, m := range Mentions(sql) {
			if Name(sql[m.Start:m.End]) != rules.JoinName(m.Parts...) {
				t.Fatalf("%q does not spell %q", sql[m.Start:m.End], m.Parts)
			}
		}
		if trimmed := Trim(sql); !strings.Contains(sql, trimmed) || Requote(strings.ReplaceAll(sql, "`", ""), strings.ToUpper) != strings.ReplaceAll(sql, "`", "") {
			t.Fatalf("%q is changed", sql)
		}
	})
}
