package fuzz

import (
	"regexp"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"dqstudio/rules"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/sqlexpr"
	"dqstudio/rules/sqlexpr/javaregex"
)

var columns, _ = sqlexpr.ParseSchema("id BIGINT, n INT, amount DECIMAL(15,2), x DOUBLE, s STRING, status STRING, day DATE, gift BOOLEAN, xs ARRAY<INT>, m MAP<STRING, INT>, at STRUCT<city: STRING>")

// compiles demands that every engine gets SQL, or that the error says what is wrong with the user's.
func compiles(t *testing.T, compile func(sqlexpr.Scope) error) {
	for _, dialect := range []rules.Dialect{rules.DuckDB, rules.Postgres, rules.Spark} {
		scope := sqlexpr.Scope{Dialect: dialect, Columns: columns, Alias: "t", Table: func(*sqlexpr.TableRef) (sqlexpr.Source, error) {
			return sqlexpr.Source{Columns: columns, Relation: "orders"}, nil
		}}
		if err := compile(scope); err != nil && sqlexpr.KindOf(err) == 0 {
			t.Fatalf("on %s: %v", dialect, err)
		}
	}
}

func FuzzExpression(f *testing.F) {
	onText(f, []string{
		"n + 1 > x AND s LIKE 'a%' ESCAPE '!' OR NOT gift", "CASE n WHEN 1 THEN -amount / 2.5BD ELSE 1e3 END BETWEEN 0 AND 9L", "(id, s) IN ((1, 'a'))",
		"try_cast(s AS ARRAY<DECIMAL(5,2)>)[0] IS NOT NULL", "day - INTERVAL '1-2' YEAR TO MONTH < DATE '2024-01-31'", "exists(xs, v -> v <=> m['a'])",
		"sum(x) FILTER (WHERE gift) OVER (PARTITION BY s ORDER BY id DESC ROWS 1 PRECEDING)", `at.city || r'\d' || "\u00e9" RLIKE X'00'::string -- c`,
		"substring(trim(BOTH 'a' FROM s) FROM 2 FOR n) = format_string('%05d', extract(year FROM day))", "get_json_object(s, '$.a[0]') IN (SELECT s FROM o)",
	}, func(t *testing.T, text string) {
		e, err := sqlexpr.Parse(text)
		if err != nil {
			return
		}
		printed := sqlexpr.Format(e)
		if again, err := sqlexpr.Parse(printed); err != nil || sqlexpr.Format(again) != printed {
			t.Fatalf("it prints as %s, which does not read back: %v", printed, err)
		}
		compiles(t, func(s sqlexpr.Scope) error { _, err := s.Compile(e); return err })
	})
}

func FuzzQuery(f *testing.F) {
	onText(f, []string{
		"WITH a (k) AS (SELECT id FROM {{ input }}) SELECT DISTINCT * FROM a LEFT ANTI JOIN b.c o ON k = o.id ORDER BY 1 NULLS LAST LIMIT 5 OFFSET 1;",
		"SELECT s, count(*) c FROM o GROUP BY ALL HAVING c > 1 UNION ALL (VALUES ('a', 1))", "SELECT o.*, v FROM o JOIN p USING (id), q LATERAL VIEW OUTER explode(o.xs) e AS v",
		"SELECT rank() OVER w r FROM (SELECT * EXCEPT (m) FROM o) z WHERE EXISTS (SELECT 1 FROM p WHERE p.id = z.id) WINDOW w AS (ORDER BY n) QUALIFY r = 1",
	}, func(t *testing.T, text string) {
		if line := native.OneLine(text); native.IsOneQuery(text) {
			native.Unqualify(line)
		}
		q, err := sqlexpr.ParseQuery(text)
		if err != nil {
			return
		}
		printed := sqlexpr.FormatQuery(q)
		if again, err := sqlexpr.ParseQuery(printed); err != nil || sqlexpr.FormatQuery(again) != printed || len(sqlexpr.Tables(again)) != len(sqlexpr.Tables(q)) {
			t.Fatalf("it prints as %s, which does not read back: %v", printed, err)
		}
		sqlexpr.FlowOf(q).Result()
		compiles(t, func(s sqlexpr.Scope) error { _, err := s.CompileQuery(q); return err })
	})
}

func FuzzDatePattern(f *testing.F) {
	onText(f, []string{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "d MMM yy[ h:mm a]", "EEEE, ''D'' G Q z"}, func(t *testing.T, pattern string) {
		fault := sqlexpr.CheckTimePattern(pattern)
		for function, argument := range map[string]string{"to_timestamp": "s", "date_format": "day"} {
			compiles(t, func(s sqlexpr.Scope) error {
				_, err := s.Compile(sqlexpr.Call(function, sqlexpr.Column(argument), sqlexpr.String(pattern)))
				if err == nil && fault != nil && function == "to_timestamp" {
					t.Errorf("it compiles, though it is refused: %v", fault)
				}
				return err
			})
		}
	})
}

// Whatever is read compiles for the backtracking engine, and RE2 gives the same answer where it is chosen.
func FuzzJavaRegex(f *testing.F) {
	for _, pattern := range []string{`^[A-Z]{2}-\d{3}$`, `(?i)(?<n>a|b)+?\k<n>\Z`, `[\p{Lu}&&[^B-D]]\b\x{e9}\Qa.\E`, `(?<!a)(?>\s*+)\R(?xs: . #c)`} {
		f.Add(pattern, "AB-123\n")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		parsed, err := javaregex.Parse(pattern)
		if err != nil || len(pattern) > 200 || !utf8.ValidString(text) {
			return
		}
		_, _, _ = parsed.Postgres(javaregex.All)
		_, _ = parsed.Replacement(text)
		reference, err := regexp2.Compile(parsed.Regexp2())
		if err != nil {
			t.Fatalf("%s does not compile: %v", parsed.Regexp2(), err)
		}
		reference.MatchTimeout = time.Second
		quick, except, ok := parsed.RE2(javaregex.Test)
		if !ok || except != "" && regexp.MustCompile(except).MatchString(text) {
			return
		}
		if want, err := reference.MatchString(text); err == nil && regexp.MustCompile(quick).MatchString(text) != want {
			t.Errorf("%s does not give %t", quick, want)
		}
	})
}
