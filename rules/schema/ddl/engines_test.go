//go:build cgo

package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/internal/runner"
	"dqstudio/internal/sparktest"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

const liveVisits = `
table: visits
comment: Riders' visits \ all of them
columns:
- {name: ds, type: varchar, partition: true, comment: The day's name}
- {name: id, type: integer}
- {name: e mail, type: varchar(40), pii: EMAIL}
- {name: phone, type: varchar, pii: PHONE}
- {name: ip, type: varchar, pii: IP, default: "'none'"}
pii:
  EMAIL: {transform_on_insert: 'LOWER({quoted_name})', transform_on_delete: "'removed'"}
  PHONE: {drop_on: insert}
  IP: {drop_on: delete}
retention: {days: 45, partition: {ds: "'2020-01-01'"}}
anonymisation: {days: 7, partition: {ds: "'2020-01-01'"}}
`

// nextVersion widens, drops, adds and comments.
var nextVersion = []string{"type: integer}", "type: bigint, comment: It's new}", "(40)", "(80)", "name: phone, type: varchar, pii: PHONE", "name: city, type: date, comment: Where", "all of them", "most"}

// withEveryType adds a column of each type that the dialect holds.
func withEveryType(t *testing.T, d *Dialect, table schema.Table) (extended schema.Table, nulls string) {
	for i, written := range schema.TypeExamples {
		c := schema.Column{Name: fmt.Sprint("c", i), Type: must(schema.ParseType(written))(t)}
		if _, lacks := d.lacks(c.Type); !lacks {
			table.Columns, nulls = append(table.Columns, c), nulls+", CAST(NULL AS "+d.typeName(c.Type)+") AS "+c.Name
		}
	}
	return table, nulls
}

// verdicts runs the table's own rules, and returns them with the live columns. They are made without
// a look at the live table, unless one is given.
func (r rig) verdicts(table schema.Table, live []rules.Column) (string, []rules.Column) {
	engine := r.engine()
	defer engine.Close()
	opened := must(engine.Open(r.Context(), liveName, rules.ReadOptions{}))(r.T)
	result, _, err := runner.New().Run(r.Context(), runner.Request{Table: opened, Rules: schema.Rules(table, r.dialect.Engine(), live)})
	if err != nil {
		r.Fatal(err)
	}
	r.Logf("%+v", result.Checks)
	return strings.Join(lists.Map(result.Checks, func(c rules.CheckResult) string { return string(c.Status) }), " "), opened.Columns
}

func (r rig) expect(what, got, want string) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func TestStatementsRunAndTheTablePassesItsRules(t *testing.T) {
	for name, start := range map[string]func(*testing.T) rig{"duckdb": duckRig, "postgres": postgresRig, "spark": sparkRig} {
		t.Run(name, func(t *testing.T) { liveThrough(start(t)) })
	}
}

func liveThrough(r rig) {
	d, home := r.dialect, r.dialect.SchemaOf(liveName)
	table, nulls := withEveryType(r.T, d, parse(r.T, liveVisits))
	email, today := d.quote("e mail"), "'"+time.Now().UTC().Format(time.DateOnly)+"'"
	r.exec("CREATE VIEW " + home + ".incoming AS SELECT ds, id, 'A@B.C' AS " + email + ", '555' AS phone, '10.0.0.1' AS ip" + nulls +
		" FROM (VALUES ('2020-01-01', 1), (" + today + ", 2), (" + today + ", 3)) AS v(ds, id)")
	unused := d.Statements()
	run := func(o Options, statements ...string) {
		o.Schema, o.From, o.Query, o.PrimaryKey = home, home+".incoming", cmp.Or(o.Query, "SELECT * FROM "+home+".incoming"), []string{"id"}
		for _, statement := range statements {
			if unused = slices.DeleteFunc(unused, func(s Statement) bool { return s.Name == statement }); d.statements[statement] != nil {
				r.exec(must(d.SQL(table, statement, o))(r.T))
			}
		}
	}
	count := func(condition string) string {
		return r.value("SELECT count(*) FROM " + home + ".visits WHERE " + condition)
	}
	current := Options{Partitions: map[string]string{"ds": today}}

	run(Options{}, "create_table", "insert_into_from_table")
	r.expect("rows that were handled on insert", count(email+" = 'a@b.c' AND phone IS NULL AND ip IS NOT NULL"), "3")
	verdicts, _ := r.verdicts(table, nil)
	r.expect("with an old partition", verdicts, "passed failed passed")
	run(Options{Condition: "id = 2"}, "anonymisation", "erase_personal_data")
	r.expect("rows that were erased", count(email+" = 'removed' AND ip IS NULL AND id < 3")+count("ip IS NOT NULL"), "21")
	run(Options{}, "retention")
	verdicts, live := r.verdicts(table, nil)
	r.expect("after retention", verdicts, "passed passed passed")
	r.expect("steps from the live table", Script(must(d.Alter(schema.AsLive(table, d.Engine(), live), table, home))(r.T)), "")

	run(current, "select", "select_current_partition", "sample_column_value", "create_current_partition_view", "drop_current_partition_view",
		"create_staging_table", "delete_upsert", "drop_staging_table", "anonymise_current_partition")
	run(Options{Suffix: "_copy"}, "create_materialized_view_via_select", "refresh_materialized_view", "drop_materialized_view")
	run(Options{Partitions: current.Partitions, Set: map[string]string{"phone": "'1'"}}, "update_current_partition")
	next, _ := withEveryType(r.T, d, parse(r.T, liveVisits, nextVersion...))
	verdicts, _ = r.verdicts(table, nil)
	r.expect("with a stored phone number", verdicts, "passed passed failed")
	verdicts, _ = r.verdicts(next, live)
	r.expect("before the next version is applied", verdicts, "failed passed")
	run(Options{}, "insert_overwrite_via_select", "insert_into_via_select")
	run(current, "delete_current_partition")
	r.expect("rows of the deleted partition", count("ds = "+today), "0")
	run(Options{Condition: "id > 1"}, "delete_from")

	for _, step := range must(d.Alter(table, next, home))(r.T) {
		r.exec(step.SQL)
	}
	_, live = r.verdicts(next, nil)
	verdicts, _ = r.verdicts(next, live)
	r.expect("the next version, with an old partition", verdicts, "passed failed")
	verdicts, _ = r.verdicts(schema.Draft(rules.Table{Columns: live}), live)
	r.expect("a draft", verdicts, "passed")

	run(Options{}, "truncate_table")
	r.expect("rows after truncating", count("1 = 1"), "0")
	run(Options{Location: r.TempDir(), FileFormat: "PARQUET"}, "drop_table", "create_external_table")
	r.expect("statements that were not run", fmt.Sprint(unused), "[]")
}

func TestSparkParsesHive(t *testing.T) {
	spark := sparktest.New(t)
	const stored = liveVisits + "properties: {format: TEXTFILE, bucket: {by: [id], count: 4}}"
	table, _ := withEveryType(t, hive, parse(t, stored))
	next, _ := withEveryType(t, hive, parse(t, stored, nextVersion...))
	options := Options{Schema: "absent", Partitions: map[string]string{"ds": "'2024-05-17'"}, TableProperties: map[string]string{"team": "data"}, RowFormat: "ROW FORMAT DELIMITED"}.WithExamples(table)
	// Spark's grammar lacks CASCADE, by which Hive carries a change to the existing partitions.
	statements := lists.Map(must(hive.Alter(table, next, "absent"))(t), func(s Step) string { return strings.TrimSuffix(s.SQL, " CASCADE") })
	for _, statement := range hive.Statements() {
		options.Condition = when(statement.Name == "erase_personal_data", "id = 2")
		statements = append(statements, must(hive.SQL(table, statement.Name, options))(t))
	}
	for _, statement := range statements {
		// EXPLAIN fails on what does not parse, and only reports what does not resolve.
		if plan := fmt.Sprint(spark.Query("EXPLAIN " + statement)); strings.Contains(plan, "PARSE_SYNTAX_ERROR") {
			t.Errorf("%s\n%s", statement, plan)
		}
	}
}
