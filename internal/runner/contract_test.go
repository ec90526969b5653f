//go:build cgo

package runner

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/dqx"
	"dqstudio/rules/sqlexpr"
)

// itemColumns gives, in Spark SQL, each column of the good table's four rows, and the cell that the
// bad table has in its first row instead. The bad table also lacks the last row.
var itemColumns = []struct {
	name string
	good [4]string
	bad  string
}{
	{"present", [4]string{"'a'", "'b'", "'c'", "'d'"}, "NULL"},
	{"code", [4]string{"'a'", "'b'", "'c'", "'d'"}, "'b'"},
	{"sparse", [4]string{"1", "NULL", "2", "3"}, "NULL"},
	{"status", [4]string{"'open'", "'NO'", "NULL", `'it\'s'`}, "'unknown'"},
	{"digit", [4]string{"1", "2", "1", "2"}, "3"},
	{"low", [4]string{"0", "2", "NULL", "4"}, "-1"},
	{"high", [4]string{"9.5D", "0.3D", "NULL", "1D"}, "9.75D"},
	{"date", [4]string{"DATE '2024-01-01'", "DATE '2025-01-01'", "NULL", "NULL"}, "DATE '2023-12-31'"},
	{"written", [4]string{"'31/01/2024'", "'01/02/2024'", "NULL", "NULL"}, "'2025-01-31'"},
	{"mail", [4]string{"'a@example.com'", "'b@example.com'", "NULL", "NULL"}, "'nobody'"},
	{"link", [4]string{"'https://example.com'", "'urn:x'", "NULL", "NULL"}, "' '"},
	{"parent", [4]string{"1", "2", "NULL", "2"}, "9"},
	{"tags", [4]string{"array('a')", "array('a', 'b')", "NULL", "NULL"}, "array('aa', 'aa', NULL)"},
	{"seen", [4]string{"current_timestamp()", "current_timestamp() - INTERVAL 400 DAYS", "NULL", "NULL"}, "current_timestamp() - INTERVAL 600 DAYS"},
	{"address", [4]string{"named_struct('city', 'Oslo', 'zip', '1')", "NULL", "NULL", "NULL"}, "named_struct('city', CAST(NULL AS STRING), 'zip', 'x')"},
	{"lines", [4]string{"array(named_struct('sku', 'a', 'quantity', 1))", "NULL", "NULL", "NULL"},
		"array(named_struct('sku', CAST(NULL AS STRING), 'quantity', 0), named_struct('sku', 'b', 'quantity', 0))"},
}

const parentsSQL = "SELECT * FROM VALUES (1, 1), (2, 2), (3, 1), (4, 1) AS t(id, digit)"

func itemsSQL(dialect rules.Dialect, bad bool) string {
	extra, rows := "1 AS retyped, 1 AS renamed", make([][]string, 4)
	if bad {
		extra, rows = "'one' AS retyped, 1 AS `Renamed`", rows[:3]
	}
	var names, tuples []string
	for _, column := range itemColumns {
		if dialect == rules.Postgres && strings.Contains(column.bad, "named_struct") {
			continue
		}
		names = append(names, column.name)
		if bad {
			column.good[0] = column.bad
		}
		for i := range rows {
			rows[i] = append(rows[i], column.good[i])
		}
	}
	for _, row := range rows {
		tuples = append(tuples, "("+strings.Join(row, ", ")+")")
	}
	return fmt.Sprintf("SELECT %s, * FROM VALUES %s AS t(%s)", extra, strings.Join(tuples, ", "), strings.Join(names, ", "))
}

// contractRig runs contracts on an engine in which create makes a table from the engine's own SQL.
type contractRig struct {
	t      *testing.T
	engine warehouse.Engine
	schema rules.Scope
	create func(name, query string)
}

func contractRigOf(r *rig) contractRig {
	return contractRig{r.t, r.engine.Engine, rules.Scope{Catalog: "local", Schema: "main"}, r.create}
}

func (r contractRig) make(name, sparkSQL string) {
	r.t.Helper()
	scope := sqlexpr.Scope{Dialect: rules.DuckDB, Now: time.Now()} // which also writes Spark's files
	if r.engine.Dialect() == rules.Postgres {
		scope.Dialect = rules.Postgres
	}
	r.create(name, must(scope.CompileQuery(must(sqlexpr.ParseQuery(sparkSQL))(r.t)))(r.t).SQL)
}

func (r contractRig) open(ctx context.Context, name string) (warehouse.Table, error) {
	return r.engine.Open(ctx, rules.TableName{Catalog: r.schema.Catalog, Schema: r.schema.Schema, Table: name}, rules.ReadOptions{})
}

func (r contractRig) run(c contract.Contract, table string) rules.Result {
	r.t.Helper()
	request := Request{Table: must(r.open(r.t.Context(), table))(r.t), Open: r.open}
	result, _, err := New().RunContract(r.t.Context(), ContractRequest{Request: request, Promised: c.Tables[0], SQL: c.SQL})
	return must(result, err)(r.t)
}

func contractIn(t *testing.T, text string) contract.Contract {
	t.Helper()
	c := must(formats.ReadOne("contract.yml", text, formats.Options{}))(t)
	if len(c.Problems) > 0 {
		t.Fatal(c.Problems)
	}
	return c
}

func everyClause(t *testing.T, dialect rules.Dialect) map[string]contract.Contract {
	all := map[string]contract.Contract{}
	for _, name := range []string{"observakit", "odcs", "odcs-nested", "dbt"} {
		if dialect != rules.Postgres || name != "odcs-nested" {
			all[name] = contractIn(t, string(must(os.ReadFile("testdata/contracts/"+name+".yml"))(t)))
		}
	}
	return all
}

func (r contractRig) makeItems() {
	r.make("parents", parentsSQL)
	r.make("good", itemsSQL(r.engine.Dialect(), false))
	r.make("bad", itemsSQL(r.engine.Dialect(), true))
}

// holdsInBoth are the checks that the bad table keeps: most columns exist, and a NULL is no repeat.
func holdsInBoth(name string) bool {
	return strings.HasPrefix(name, "column_exists:") && name != "column_exists:renamed" || name == "primary_key_present"
}

func (r contractRig) testEveryClause() {
	r.makeItems()
	for name, c := range everyClause(r.t, r.engine.Dialect()) {
		for table, want := range map[string]rules.CheckStatus{"good": rules.Passed, "bad": rules.Failed} {
			result := r.run(c, table)
			for _, entry := range contract.Ledger(c.Tables[0].Clauses, result.Checks) {
				if entry.Name == "unique:sparse" && table == "bad" && entry.Reason != "the number of repeated values is 1" {
					r.t.Errorf("two NULLs are reported as %q", entry.Reason)
				}
				if check := entry.Check; check.Status != want && !entry.IsDescriptive() && (check.Status != rules.Passed || !holdsInBoth(check.Name)) {
					r.t.Errorf("%s on the %s table: %s is %s, want %s: %s", name, table, entry.Name, check.Status, want, entry.Reason)
				}
			}
		}
	}
}

func TestEveryKindOfClausePassesOnGoodDataAndFailsOnOneBadCell(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) { contractRigOf(r).testEveryClause() })
}

func TestAContractsRulesGiveItsVerdicts(t *testing.T) {
	r := contractRigOf(duckRig(t))
	r.makeItems()
	for name, c := range everyClause(t, rules.DuckDB) {
		list, omitted := c.Rules(c.Tables[0], contract.RuleOptions{})
		if len(omitted) > 0 {
			t.Errorf("%s leaves out %v", name, omitted)
		}
		list = must(dqx.Parse("", dqx.YAML(list)))(t)
		for table, want := range map[string]rules.CheckStatus{"good": rules.Passed, "bad": rules.Failed} {
			result, _, err := New().Run(t.Context(), Request{Table: must(r.open(t.Context(), table))(t), Rules: list, Open: r.open})
			for _, check := range must(result, err)(t).Checks {
				// A rule has one criticality, so it keeps a test's error_if and not its warn_if.
				if check.Status != want && !holdsInBoth(check.Name) && check.Name != "warns" {
					t.Errorf("%s on the %s table: %s is %s, want %s: %s", name, table, check.Name, check.Status, want, check.Explanation())
				}
			}
		}
	}
}

func TestAnExportedContractGivesTheSameVerdicts(t *testing.T) {
	r := contractRigOf(duckRig(t))
	r.makeItems()
	for name, to := range map[string]contract.Format{"observakit": contract.ODCS, "dbt": contract.ODCS, "odcs": contract.ObservaKit} {
		file := must(formats.Read("", must(os.Open("testdata/contracts/"+name+".yml"))(t), formats.Options{}))(t)
		text, omitted, err := file.Export(to)
		if err != nil || to == contract.ODCS && len(omitted) > 0 {
			t.Fatalf("%s as %s: %v, leaving out %v", name, to, err, omitted)
		}
		exported := contractIn(t, text)
		for table, want := range map[string]rules.CheckStatus{"good": rules.Passed, "bad": rules.Failed} {
			for _, check := range r.run(exported, table).Checks {
				isWeaker := holdsInBoth(check.Name) || slices.Contains([]string{"warns", "present_not_unique", "max_value:date"}, check.Name) || strings.HasPrefix(check.Name, "column_type:")
				if check.Status != want && (!isWeaker || check.Status != rules.Passed) {
					t.Errorf("%s as %s on the %s table: %s is %s, want %s: %s", name, to, table, check.Name, check.Status, want, check.Explanation())
				}
			}
		}
	}
}

func withQuery(t *testing.T, sql, assertion string) contract.Contract {
	return contractIn(t, fmt.Sprintf("contract: {table: shop.items, rules: [{sql: %q, assert: %q}]}", sql, assertion))
}

func TestAContractsSQLIsTheWarehousesOwn(t *testing.T) {
	onEnginesThatProbe(t, func(t *testing.T, rig *rig) {
		r := contractRigOf(rig)
		r.makeItems()
		for sql, assertion := range map[string]string{
			`SELECT count(*) FILTER (WHERE seen >= NOW() - INTERVAL '30 days') * 100.0 / NULLIF(count(*), 0) FROM shop.items`: "result == 25",
			`SELECT "low" FROM shop.items WHERE "low" IS NOT NULL ORDER BY 1 DESC`:                                            "result == 4",
			`SELECT tags[1] FROM shop.items, parents WHERE items.code = 'a' AND extract(year FROM date) = 2024`:               "result == 'a'",
			`SELECT count(*) FROM items WHERE status ~ '^open$' AND date::text LIKE '2024%' -- shop.other`:                    "result == 1",
			`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT max(i), min(i) FROM n`:        "result == 5",
			`SELECT count(shop.items.low) FROM shop.items`:                                                                    "result == 3",
			`SELECT low FROM shop.items WHERE false`:                                                                          "result == 0",
			`SELECT 9007199254740993`:                                                                                         "result > 9007199254740992",
		} {
			if check := r.run(withQuery(t, sql, assertion), "good").Checks[0]; check.Status != rules.Passed {
				t.Errorf("%s is %s: %s", sql, check.Status, check.Explanation())
			}
		}
	})
}

func TestAContractsSQLReadsOnlyItsTables(t *testing.T) {
	refused := map[rules.Dialect]map[string]string{
		rules.Spark: {
			"SELECT count(*) FROM parquet.`parents`":     "table",
			"SELECT reflect('java.lang.Math', 'abs', 1)": "reflect",
		},
		rules.DuckDB: {
			"SELECT count(*) FROM read_parquet('parents.parquet')": "read from the function read_parquet",
			"SELECT count(*) FROM duckdb_views":                    "no table",
			"SELECT current_setting('memory_limit')":               "call current_setting",
			"SELECT nope FROM items":                               "could not run",
		},
		rules.Postgres: {
			"SELECT count(*) FROM pg_class":                                               "may not read pg_catalog.pg_class",
			"SELECT count(*) FROM (TABLE main.parents) p":                                 "may not read main.parents",
			"SELECT 1 FROM (VALUES (query_to_xml('SELECT 1', true, true, '')), (NULL)) v": "call query_to_xml",
			"SELECT 1 LIMIT length(current_setting('port'))":                              "call current_setting",
			"SELECT own()": "call own",
			"WITH gone AS (DELETE FROM good RETURNING 1) SELECT count(*) FROM gone": "",
		},
	}
	onEachEngine(t, func(t *testing.T, rig *rig) {
		r := contractRigOf(rig)
		r.make("good", parentsSQL)
		if r.engine.Dialect() != rules.Spark {
			r.make("parents", parentsSQL)
		}
		if rig.server != nil {
			must(rig.server.Exec(t.Context(), "CREATE FUNCTION public.own() RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 0'"))(t)
		}
		for sql, reason := range refused[r.engine.Dialect()] {
			if check := r.run(withQuery(t, sql, "result >= 0"), "good").Checks[0]; check.Status != rules.NotEvaluated || !strings.Contains(check.Reason, reason) {
				t.Errorf("%s is %s: %s; want it refused with %q", sql, check.Status, check.Explanation(), reason)
			}
		}
	})
}

func TestAContractOnAnEmptyTable(t *testing.T) {
	r := contractRigOf(duckRig(t))
	r.make("empty", "SELECT 1 AS id, current_timestamp() AS seen WHERE false")
	c := contractIn(t, `contract: {table: t, columns: [{name: id, nullable: false}], volume: {min_rows: 1}, freshness: {column: seen, fail_after: 1h}}`)
	want := []rules.CheckStatus{rules.Passed, rules.NoRows, rules.Failed, rules.Failed}
	for i, check := range r.run(c, "empty").Checks {
		if check.Status != want[i] {
			t.Errorf("%s is %s, want %s", check.Name, check.Status, want[i])
		}
	}
}

func TestATextFilesTypesMatchByFamily(t *testing.T) {
	rig := duckRig(t)
	rig.file("items.csv", "id,code,day,blank,answer,zip\n1,7,2024-01-31,,true,01\n2,8,2024-02-01,,false,1\n")
	c := contractIn(t, `contract: {table: items, columns: [{name: id, type: smallint}, {name: code, type: varchar(3), allowed_values: [7, 8, X]},
		{name: day, type: timestamp}, {name: blank, type: boolean}, {name: answer, allowed_values: [true, false, maybe]}, {name: zip, allowed_values: [1]}]}`)
	for _, check := range contractRigOf(rig).run(c, "items").Checks {
		if passed := check.Status == rules.Passed; passed == (check.Name == "allowed_values:zip") || !passed && check.FailedRows != 1 {
			t.Errorf("%s is %s: %s", check.Name, check.Status, check.Explanation())
		}
	}
}

func TestValuesMustFitATypeThatOnlyMatchesByFamily(t *testing.T) {
	rig := duckRig(t)
	rig.file("good.csv", "n,big,day,price,code\n1.0,32767,2024-01-01 00:00:00,9.25,ab\n,,,,\n2,-5,2024-01-02 00:00:00,0.1,c\n")
	rig.file("bad.csv", "n,big,day,price,code\n2.5,32768,2024-01-01 13:00:00,9.255,abc\n,,,,\n2,-5,2024-01-02 00:00:00,0.1,c\n")
	c := contractIn(t, `{apiVersion: v3.1.0, kind: DataContract, id: a, version: 1.0.0, status: active, schema: [{name: t, properties: [{name: n, logicalType: integer},
		{name: big, physicalType: smallint}, {name: day, logicalType: date}, {name: price, physicalType: "decimal(3,2)"}, {name: code, physicalType: varchar(2)}]}]}`)
	for table, want := range map[string]int{"good": 0, "bad": 5} {
		if check := contractRigOf(rig).run(c, table).Checks[0]; len(check.Differences) != want || (check.Status == rules.Passed) != (want == 0) {
			t.Errorf("the %s table is %s: %s", table, check.Status, check.Explanation())
		}
	}
}
