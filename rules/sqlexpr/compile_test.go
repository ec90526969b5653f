package sqlexpr

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/rules"
)

var dialects = []rules.Dialect{rules.DuckDB, rules.Postgres, rules.Spark}

func testScope(t testing.TB, dialect rules.Dialect) Scope {
	t.Helper()
	columns, err := ParseSchema("id BIGINT, qty INT, amount DECIMAL(15,2), x DOUBLE, s STRING, d DATE, xs ARRAY<INT>, address STRUCT<city: STRING>, `a\"$1` INT")
	if err != nil {
		t.Fatal(err)
	}
	return Scope{Dialect: dialect, Columns: columns, Alias: "t", Now: time.Date(2024, 1, 31, 10, 0, 0, 0, time.UTC), Table: func(ref *TableRef) (Source, error) {
		if ref.Name() != "orders" {
			return Source{}, rules.ErrNotFound
		}
		return Source{Columns: columns, Relation: "registered"}, nil
	}}
}

func TestCommonRulesCompileToPlainSQL(t *testing.T) {
	tests := map[string]string{
		"ID IS NULL":                       `(t."id" IS NULL)`,
		"amount < 0 OR amount > 0.1D":      `((t."amount" < 0.00) OR (t."amount" > 0.10))`,
		"qty > 7 AND id = qty AND qty < 9": `((t."qty" > 7) AND (t."id" = t."qty") AND (t."qty" < 9))`,
		"s NOT IN ('A', 'it\\'s')":         `(NOT (t."s" IN ('A', 'it''s')))`,
		"length(s) <= 44":                  `(length(t."s") <= 44)`,
		"s != ''":                          `(t."s" != '')`,
		"d >= '2020-2-1'":                  `(t."d" >= DATE '2020-02-01')`,
		"d < current_date":                 `(t."d" < DATE '2024-01-31')`,
		"id + 1 > `a\"$1`":                 `((t."id" + 1) > t."a""$1")`,
	}
	for _, dialect := range []rules.Dialect{rules.DuckDB, rules.Postgres} {
		for text, want := range tests {
			if got, err := testScope(t, dialect).Compile(mustParse(t, text)); err != nil || got.SQL != want {
				t.Errorf("%s on %s\n got %s, %v\nwant %s", text, dialect, got.SQL, err, want)
			}
		}
	}
}

func TestCompileErrors(t *testing.T) {
	tests := []struct {
		text string
		kind ErrorKind
		want string
	}{
		{"amuont > 0", UnknownColumn, "there is no column amuont; did you mean amount?"},
		{"address.ctiy = ''", UnknownColumn, "there is no field ctiy; did you mean city?"},
		{"id IN (SELECT id FROM secrets)", UnknownTable, "there is no table secrets"},
		{"d > 5", Mismatch, "> cannot mix date and int"},
		{"qty = 'many'", Mismatch, `the text "many" cannot be converted to bigint`},
		{"d = '31/01/2024'", Mismatch, "cannot be converted to date"},
		{"upper(s, s) = s", Mismatch, "upper() takes 1 argument, not 2"},
		{"year(qty) = 1", Mismatch, "year() takes a date, not int"},
		{"qty + 1", Mismatch, "a condition has to be true or false"},
		{"regexp_extract(s, 'a') = ''", Mismatch, "has no group 1"},
		{"s RLIKE '[a'", Syntax, "a [ is never closed"},
		{"to_date(s, 'YYYY-MM-dd') = d", Syntax, "YYYY means nothing to Spark"},
		{"s LIKE 'a\\\\b'", Syntax, "in a LIKE pattern"},
		{"lenght(s) > 0", Unsupported, "the function lenght is unknown here; did you mean length?"},
		{"read_text('/etc/hostname') = ''", Unsupported, "the function read_text is unknown"},
		{"s RLIKE '(?U)a'", Unsupported, "the flag (?U) is not supported"},
	}
	for _, dialect := range dialects {
		for _, tt := range tests {
			_, err := testScope(t, dialect).CompileCondition(mustParse(t, tt.text))
			if KindOf(err) != tt.kind || !strings.Contains(fmt.Sprint(err), tt.want) || !errors.Is(err, rules.ErrInvalid) {
				t.Errorf("%s on %s: got %v (kind %d), want %q (kind %d)", tt.text, dialect, err, KindOf(err), tt.want, tt.kind)
			}
		}
	}
}

func compileQuery(t testing.TB, dialect rules.Dialect, text string) (CompiledQuery, error) {
	query, err := ParseQuery(text)
	if err != nil {
		return CompiledQuery{}, err
	}
	return testScope(t, dialect).CompileQuery(query)
}

func TestOnlyKnownFunctionsAndTablesAreCompiled(t *testing.T) {
	for _, text := range []string{
		"SELECT * FROM 'data.csv'",
		"SELECT * FROM csv.`/tmp/data.csv`",
		"SELECT * FROM read_csv('data.csv')",
		"SELECT * FROM {{ other }}",
		"SELECT 1; SELECT 2",
		"SELECT other.upper(s) FROM orders",
		"WITH unused AS (SELECT * FROM other) SELECT 1",
		"SELECT 1 FROM orders WINDOW unused AS (ORDER BY (SELECT 1 FROM other))",
		"SELECT 1 FROM orders WINDOW unused AS (ORDER BY id ROWS unknown() PRECEDING)",
		"SELECT explode(xs) FILTER (WHERE unknown()) FROM orders",
		"SELECT struct(id) FILTER (WHERE unknown()) = struct(id) FROM orders",
		"SELECT transform(xs, x -> unknown(x)) FROM orders",
	} {
		for _, dialect := range dialects {
			if compiled, err := compileQuery(t, dialect, text); KindOf(err) == 0 {
				t.Errorf("%s on %s gives %s, %v", text, dialect, compiled.SQL, err)
			}
		}
	}
}

func TestCompileSaysWhatAnExpressionHolds(t *testing.T) {
	for text, want := range map[string][3]bool{
		"qty > 0":                                  {},
		"sum(qty) OVER () > 0":                     {true, false, false},
		"round(avg(amount), 1) > 0":                {false, true, false},
		"qty > (SELECT max(qty) FROM orders) ":     {false, false, true},
		"upper(string(lag(d) OVER (ORDER BY id)))": {true, false, false},
	} {
		got, err := testScope(t, rules.Postgres).Compile(mustParse(t, text))
		if holds := [3]bool{got.Window, got.Aggregate, got.Subquery}; err != nil || holds != want {
			t.Errorf("%s: window, aggregate, subquery = %v, %v; want %v", text, holds, err, want)
		}
	}
}

func TestOutputGrowsInLineWithNesting(t *testing.T) {
	for _, form := range []string{
		"upper(%s || s)", "nullif(%s, 'a')", "string(try_cast(%s AS TIMESTAMP))", "substring(%s, qty, qty)", "string(x / length(%s))",
		"CASE %s WHEN 'a' THEN s WHEN 'b' THEN s END", "string(qty = 0 OR %s > '' AND x / qty > 1)", "split(%s, ',')[qty]",
		"array_join(transform(xs, v -> %s), '')", "string(%s BETWEEN s AND s)", "lpad(%s, qty, s)",
	} {
		for _, dialect := range dialects {
			size := func(depth int) int {
				text := "s"
				for range depth {
					text = fmt.Sprintf(form, text)
				}
				compiled, err := testScope(t, dialect).Compile(mustParse(t, text))
				if err != nil {
					t.Fatalf("%s, %d deep, on %s: %v", form, depth, dialect, err)
				}
				return len(compiled.SQL)
			}
			if shallow, deep := size(12), size(24); deep > 3*shallow {
				t.Errorf("%s on %s grows from %d to %d bytes", form, dialect, shallow, deep)
			}
		}
	}
}

func TestNamesThatMultiplyAreRefused(t *testing.T) {
	aliases, structs, stars := "SELECT qty AS a0", "WITH c0 AS (SELECT 1 AS v)", "WITH c0 AS (SELECT 1 AS v)"
	for i := 1; i <= 60; i++ {
		aliases += fmt.Sprintf(", a%d + a%[1]d AS a%d", i-1, i)
		structs += fmt.Sprintf(", c%d AS (SELECT struct(v AS a, v AS b) AS v FROM c%d)", i, i-1)
		stars += fmt.Sprintf(", c%d AS (SELECT *, * FROM c%d)", i, i-1)
	}
	for _, text := range []string{aliases + " FROM orders", structs + " SELECT 1", stars + " SELECT 1"} {
		if _, err := compileQuery(t, rules.DuckDB, text); !strings.Contains(fmt.Sprint(err), "too complex") {
			t.Errorf("%.60s…: %v", text, err)
		}
	}
}

func TestEveryFunctionIsComparedWithSpark(t *testing.T) {
	var called []string
	for _, name := range []string{"testdata/expressions.txt", "testdata/queries.txt"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		called = append(called, regexp.MustCompile(`\w+\(`).FindAllString(string(text), -1)...)
	}
	for _, f := range Functions() {
		if !slices.Contains(called, f.Name+"(") {
			t.Errorf("no test calls %s", f.Name)
		}
	}
}
