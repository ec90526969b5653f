package ddl

import (
	"fmt"
	"strings"
	"testing"

	"dqstudio/rules/schema"
)

func parse(t *testing.T, text string, changes ...string) schema.Table {
	t.Helper()
	table, problems := schema.ParseYAML(strings.NewReplacer(changes...).Replace(text))
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return table
}

func oneLine(sql string) string { return strings.Join(strings.Fields(sql), " ") }

const visits = `
table: visits
schema: s
columns:
- {name: ds, type: varchar(10), partition: true, encode: raw}
- {name: n, type: tinyint, default: 0, encode: raw, jsonpath: $.n}
- {name: 'a"b', type: varchar(9), pii: NAME, encode: raw, comment: 'x|y\'}
pii: {NAME: {transform_on_delete: "'gone'"}}
anonymisation: {partition: {ds: "'old'"}}
`

func TestStatements(t *testing.T) {
	day := map[string]string{"DS": "'d'"}
	for _, test := range []struct {
		dialect   *Dialect
		statement string
		options   Options
		want      string
	}{
		{redshift, "create_table", Options{}, `"n" SMALLINT DEFAULT 0 ENCODE RAW, "a""b" VARCHAR(9)`},
		{hive, "create_table", Options{}, `COMMENT 'x|y\\' )`},
		{presto, "delete_current_partition", Options{}, "give a value for the partition ds"},
		{presto, "delete_current_partition", Options{IgnoredPartitions: []string{"ds"}, Condition: "1 = 1"}, "would reach every row"},
		{presto, "delete_current_partition", Options{Partitions: map[string]string{"day": "1"}}, "has no partition day"},
		{trino, "delete_current_partition", Options{Partitions: day, Condition: "n = 1 or n = 2"}, `WHERE "ds" = 'd' AND (n = 1 or n = 2)`},
		{presto, "delete_from", Options{Using: "other"}, "cannot join"},
		{presto, "retention", Options{}, "has no retention policy"},
		{presto, "erase_personal_data", Options{}, "give the condition"},
		{presto, "anonymisation", Options{Partitions: day}, `UPDATE "s"."visits" SET "a""b" = 'gone' WHERE "ds" = 'old'`},
		{presto, "select", Options{Schema: "c.s", Columns: []string{"N"}, Transforms: map[string]string{"n": "-{c}"}}, `SELECT -"n" AS "n" FROM "c"."s"."visits"`},
		{presto, "insert_into_via_select", Options{Query: "SELECT 1;", Set: map[string]string{"n": "0"}}, `0 AS "n", "a""b" FROM (SELECT 1) AS vw`},
		{hive, "delete_current_partition", Options{Partitions: day, Suffix: "_x"}, "ALTER TABLE `s`.`visits_x` DROP"},
		{redshift, "delete_external_current_partition", Options{Partitions: day, Suffix: "_x"}, `"visits_x" DROP`},
		{redshift, "update_current_partition", Options{Partitions: day, Suffix: "_x", Set: map[string]string{"n": "0"}}, `"visits_x" SET "n" = 0 WHERE`},
		{redshift, "delete_upsert", Options{}, "give the columns of the primary key"},
		{redshift, "drop_staging_table", Options{Partitions: map[string]string{"ds": "DATE('{{ ds }}')"}}, `"stg_{{ ds_nodash }}_visits"`},
		{redshift, "jsonpaths", Options{}, `{"jsonpaths": ["$.n"]}`},
		{redshift, "unload_via_select", Options{Query: "SELECT 'a'", Location: "s3://b/it's", AccessKey: "A", SecretKey: "S"},
			`SELECT \'a\' ') TO 's3://b/it''s' WITH CREDENTIALS 'aws_access_key_id=A;aws_secret_access_key=S';`},
	} {
		got, err := test.dialect.SQL(parse(t, visits), test.statement, test.options)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(oneLine(got), test.want) {
			t.Errorf("%s %s gives\n%s\nwant %s", test.dialect.Name, test.statement, got, test.want)
		}
	}
}

func TestADateWithoutQuotesIsNotWorkedOut(t *testing.T) {
	const table = "table: t\ncolumns: [{name: ds, type: date, partition: true, value: 2024-05-17}, {name: since, type: date, default: 2020-01-01}]\nretention: {partition: {ds: 2023-01-31}}"
	for _, test := range []struct {
		dialect                *Dialect
		statement, given, want string
	}{
		{databricks, "delete_current_partition", "", "`ds` = '2024-05-17'"},
		{trino, "delete_current_partition", "2024-06-01", `"ds" = DATE '2024-06-01'`},
		{trino, "delete_current_partition", "current_date", `"ds" = current_date`},
		{postgres, "retention", "", `"ds" = '2023-01-31'`},
		{postgres, "create_table", "", `DEFAULT '2020-01-01'`},
		{postgres, "delete_current_partition", "17/05/2024", "write a date as 2024-01-31"},
	} {
		got, err := test.dialect.SQL(parse(t, table), test.statement, Options{Partitions: map[string]string{"ds": test.given}})
		if !strings.Contains(fmt.Sprint(got, err), test.want) {
			t.Errorf("%s %s gives %s %v, want %s", test.dialect.Name, test.statement, got, err, test.want)
		}
	}
}

func TestEveryPrinterIsListed(t *testing.T) {
	for _, d := range Dialects {
		listed := len(d.Statements())
		for _, spell := range d.statements {
			if spell != nil {
				listed--
			}
		}
		if listed != 0 {
			t.Errorf("%s has statements that the catalogue lacks", d.Name)
		}
	}
}

func TestMarkdownEscapesPipesAndNamesWhatItLeavesOut(t *testing.T) {
	modules := []schema.Module{{Name: "m", Tables: []schema.Table{parse(t, visits), parse(t, visits, "tinyint", "time")}}, {Name: "__init__"}}
	text, problems := hive.Markdown(modules, true)
	if !strings.HasPrefix(text, "# m\n") || !strings.Contains(text, `| NAME | x\|y\ |`) || strings.Contains(text, "init") || len(problems) != 1 {
		t.Errorf("got %s %v", text, problems)
	}
}

func TestAlter(t *testing.T) {
	for _, test := range []struct {
		dialect        *Dialect
		from, to, want string
	}{
		{presto, "", "", ""},
		{redshift, "tinyint", "smallint", ""},
		{presto, "tinyint", "bigint", `-- Widens n from tinyint to bigint. ALTER TABLE "s"."visits" ALTER COLUMN "n" SET DATA TYPE BIGINT;`},
		{presto, "table: visits", "table: calls", `ALTER TABLE "s"."visits" RENAME TO "s"."calls";`},
		{presto, "partition: true,", "", "-- BY HAND: The partitions change from (ds varchar(10)) to (none)"},
		{presto, "name: ds,", "name: day,", "-- DESTRUCTIVE: BY HAND: The partitions change"},
		{presto, "varchar(10)", "varchar(8)", "-- DESTRUCTIVE: BY HAND: The partitions change"},
		{postgres, "tinyint", "double", "-- Changes n from tinyint to double, which holds every value."},
		{postgres, "tinyint", "'decimal(4,2)'", "-- DESTRUCTIVE: Changes n"},
		{databricks, "tinyint", "varchar", "-- BY HAND: Databricks cannot change n"},
		{presto, "schema: s", "properties: {format: ORC}", "-- BY HAND: The format changes"},
		{postgres, "schema: s", "schema: other", `BY HAND: Move "s"."visits" to "other"."visits"`},
		{hive, "name: n,", "name: m,", "-- DESTRUCTIVE: Drops n."},
		{redshift, "varchar(9)", "varchar(4)", `-- DESTRUCTIVE: Changes a"b from varchar(9) to varchar(4)`},
		{redshift, "tinyint", "bigint", "-- BY HAND: Redshift cannot change n"},
		{redshift, "schema: s", "properties: {distribution_key: n}", `ALTER DISTSTYLE KEY DISTKEY "n";`},
		{databricks, "tinyint", "date", "-- DESTRUCTIVE: BY HAND: Databricks cannot change n"},
	} {
		steps, err := test.dialect.Alter(parse(t, visits), parse(t, visits, test.from, test.to), "")
		if got := oneLine(Script(steps)); err != nil || !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("on %s, %q for %q gives %s %v, want %s", test.dialect.Name, test.to, test.from, got, err, test.want)
		}
	}
}

func TestACommentInAConditionEndsWithItsLine(t *testing.T) {
	p := newPrinter(hive, parse(t, visits), Options{Condition: "n = 1 -- why"})
	if sql := p.statements["erase_personal_data"](p); !strings.Contains(sql, "-- why\n") {
		t.Errorf("got %s", sql)
	}
}
