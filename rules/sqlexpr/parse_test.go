package sqlexpr

import (
	"strings"
	"testing"

	"dqstudio/rules"
)

func mustParse(t testing.TB, text string) Expr {
	t.Helper()
	e, err := Parse(text)
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return e
}

func TestParseThenFormat(t *testing.T) {
	tests := map[string]string{
		"a==1 and not b<>2 or c":                "a = 1 AND NOT (b != 2) OR c",
		"(a or b) and c":                        "(a OR b) AND c",
		"a - (b - c) * -2 - -d":                 "a - (b - c) * -2 - -d",
		"a = b is null":                         "(a = b) IS NULL",
		"x not between 1 and 2 and y":           "x NOT BETWEEN 1 AND 2 AND y",
		"a is distinct from b":                  "NOT (a <=> b)",
		"s like any ('a%', 'b%')":               "s LIKE 'a%' OR s LIKE 'b%'",
		`s regexp r'\d' "x" -- note`:            `s RLIKE '\\dx'`,
		`'\d\u00e9\'\%' /* a /* b */ */`:        `'dé\'\\%'`,
		"`Unit Price`.`a``b` AS p":              "`Unit Price`.`a``b` AS p",
		"end > 2nd":                             "`end` > `2nd`",
		"1e3 + 1.50 + .5 + 2L + 1.5f + 1e2bd":   "1000D + 1.50 + 0.5 + 2L + 1.5F + 100BD",
		"a::array<array<int>>":                  "CAST(a AS ARRAY<ARRAY<INT>>)",
		"date'2020-2-9' + interval '2' days":    "DATE '2020-02-09' + INTERVAL 2 DAY",
		"timestamp '2020-01-01T01:00:00+01:00'": "TIMESTAMP '2020-01-01 00:00:00'",
		"interval '-1 2:3' day to minute":       "INTERVAL -1 DAY -2 HOUR -3 MINUTE",
		"extract(year from d)":                  "date_part('year', d)",
		"trim(leading '0' from s)":              "ltrim('0', s)",
		"substring(s from 2 for 3)":             "substring(s, 2, 3)",
		"timestampdiff(hour, a, b)":             "timestampdiff(HOUR, a, b)",
		"exists(xs, x -> x.a[0] > 1)":           "exists(xs, x -> x.a[0] > 1)",
		"(a, b) in (select x, y from t)":        "struct(a, b) IN (SELECT x, y FROM t)",
		"((select 1) + 1)":                      "(SELECT 1) + 1",
		"sum(x) over (partition by a order by b desc rows 2 preceding)": "sum(x) OVER (PARTITION BY a ORDER BY b DESC ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)",
	}
	for text, want := range tests {
		if got := Format(mustParse(t, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestParseThenFormatQuery(t *testing.T) {
	for _, text := range []string{
		"WITH c (n) AS (SELECT 1) SELECT DISTINCT c.*, n AS m FROM c LEFT ANTI JOIN {{ ref }} AS r USING (n) ORDER BY 1 DESC NULLS FIRST LIMIT 3",
		"SELECT * EXCEPT (a) FROM t LATERAL VIEW OUTER explode(xs) e AS x WHERE x > 1 QUALIFY rank() OVER w = 1",
		"(SELECT a FROM t GROUP BY ALL HAVING count(*) > 1) UNION ALL SELECT a FROM (VALUES (1), (2)) AS v (a)",
	} {
		query, err := ParseQuery(text + ";")
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := FormatQuery(query); got != text {
			t.Errorf(" got %s\nwant %s", got, text)
		}
	}
}

func TestSyntaxErrorsNameTheirPlace(t *testing.T) {
	tests := map[string]string{
		"a >":                            "expected a value or a column, but the SQL ends (at character 4)",
		"é > AND b":                      "but found AND (at character 5)",
		"a = 1\n  AND b = 'x":            "this ' is never closed (at line 2, character 11)",
		"a; DROP TABLE t":                "but found ; (at character 2)",
		"a > {{ limit }}":                "the variable {{ limit }}, which has no value",
		"DATE '2023-02-29'":              "is not a valid date",
		"CAST(a AS text)":                "expected a type",
		"a > $1":                         "but found $",
		strings.Repeat("(", 5000):        "nested more than 100 deep",
		strings.Repeat("NOT ", 5000):     "nested more than 100 deep",
		strings.Repeat("a+", 5000):       "more than 900 operators",
		strings.Repeat("a", maxLength+1): "longer than 256 KiB",
	}
	for text, want := range tests {
		if _, err := Parse(text); KindOf(err) != Syntax || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.30q) = %v, want %q", text, err, want)
		}
	}
}

func TestBuildKeepsTheShapeOfHoles(t *testing.T) {
	got := Format(Build("$1 * 2 > $2", mustParse(t, "a + b"), String("$1")))
	if want := "(a + b) * 2 > '$1'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseSchema(t *testing.T) {
	for _, ddl := range []string{"a int not null, `b c` map<string,array<decimal(5,2)>>", "STRUCT<a: INT NOT NULL COMMENT 'x', `b c`: MAP<VARCHAR(3), ARRAY<DEC(5,2)>>>"} {
		columns, err := ParseSchema(ddl)
		got := FormatType(rules.Type{Kind: rules.TypeStruct, Fields: columns})
		if want := "STRUCT<a: INT NOT NULL, `b c`: MAP<STRING, ARRAY<DECIMAL(5,2)>>>"; err != nil || got != want {
			t.Errorf("ParseSchema(%q) = %s, %v", ddl, got, err)
		}
	}
}

func TestRenameLeavesTheRestAsTyped(t *testing.T) {
	orders, sales := rules.TableName{Catalog: "local", Schema: "main", Table: "orders"}, rules.TableName{Catalog: "c", Schema: "s", Table: "sales"}
	for got, want := range map[string]string{
		RenameColumn("A.a  >1 or exists(xs, a -> a = 'a')", "a", "b c"):                          "`b c`.a  >1 or exists(xs, a -> a = 'a')",
		RenameTable("id in (select orders.id from Orders)", orders, sales):                       "id in (select orders.id from c.s.sales AS orders)",
		RenameTable("with orders as (select * from orders) select 1 from orders", orders, sales): "with orders as (select * from c.s.sales) select 1 from orders",
		RenameQueryColumn("select i.a, r.a from {{ v }} i, r where a > 1", "v", "a", "b"):        "select i.b, r.a from {{ v }} i, r where b > 1",
	} {
		if got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}
