package schema

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
)

func parse(t *testing.T, text string) Table {
	t.Helper()
	table, problems := ParseYAML(text)
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return table
}

func TestTypesAreReadInAnySpelling(t *testing.T) {
	for written, want := range map[string]string{
		"VARCHAR ( 40 )": "varchar(40)", "string": "varchar", "Double  Precision": "double", "numeric(5)": "decimal(5,0)",
		`ROW("a b" INT, c ARRAY(TEXT))`: "row<`a b`: integer, c: array<varchar>>", "struct<a:map<string,long>>": "row<a: map<varchar, bigint>>",
		"": "give a type", "varchr": "write varchar", "char": "needs a length", "decimal": "1 to 38 digits", "decimal(2,3)": "1 to 38 digits",
		"array": "say what the array holds", "map<int>": "say what the map holds", "int(3)": "as in integer", "date date": "cannot follow",
		"row<a: int, A: int>": "a name of its own", "varchar(x)": "whole number", strings.Repeat("array<", 1000): "at most 32 deep",
	} {
		parsed, err := ParseType(written)
		if err == nil && parsed.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, %v, want %s", written, parsed, err, want)
		}
	}
}

func drawType(t *rapid.T, depth int) Type {
	parsed, err := ParseType(rapid.SampledFrom(TypeExamples).Draw(t, "type"))
	if err != nil {
		t.Fatal(err)
	}
	if depth < 3 && parsed.Element != nil {
		parsed.Element = new(drawType(t, depth+1))
	} else if depth < 3 && parsed.Kind == Row {
		parsed.Fields = []Field{{rapid.StringN(1, 6, -1).Draw(t, "field"), drawType(t, depth+1)}}
	}
	return parsed
}

func TestYAMLReadsBackUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.Map(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"no", "007", "1.10", "null", "'x'", "2024-05-17", "a: b"})), strings.TrimSpace)
		table := Table{Name: "t" + text.Draw(t, "name"), Comment: text.Draw(t, "comment"), Classes: []PIIClass{{Name: "ON", TransformOnDelete: text.Draw(t, "sql")}},
			Properties: []Property{{Kind: Bucket, Columns: []string{"c0"}, Count: 4}, {Kind: Format, Value: "ORC"}}, Retention: &Policy{}, ManualAnonymisation: true}
		for i := range rapid.IntRange(1, 4).Draw(t, "columns") {
			table.Columns = append(table.Columns, Column{Name: fmt.Sprint("c", i), Type: drawType(t, 0), PII: "ON", Default: text.Draw(t, "default"), Partition: i == 1})
		}
		read, problems := ParseYAML(YAML(table))
		if problems.Err() != nil || YAML(read) != YAML(table) || len(Diff(table, read)) > 0 {
			t.Fatalf("%s\nreads back as\n%s\n%v", YAML(table), YAML(read), problems)
		}
	})
}

func TestFaultsInYAMLNameTheirLine(t *testing.T) {
	const start = "table: t\ncolumns:\n- {name: a, type: int}\n"
	for text, want := range map[string]string{
		start + "- {name: b, type: int, PII: EMAIL}": "line 4: a column has no key PII: write pii",
		start + "- {name: b, type: int, pii: EMAIL}": "line 4: columns.1.pii: the PII class EMAIL is not declared",
		start + "- {name: A, type: int}":             "line 4: columns.1.name: there is already",
		start + "- {name: b, type: decimal(10,2)}":   "one with a comma needs quotes",
		start + "- b": "line 4: a column must be keys and values",
		start + "properties: {format: 'ORC; DROP'}": "line 4: properties.format: give one word",
		start + "properties: {bucket: {by: a}}":     "give a count",
		start + "retention: {days: soon}":           "line 4: days must be a whole number",
		start + "pii: {EMAIL: {drop_on: update}}":   "line 4: pii.0: EMAIL can be dropped on insert or delete",
		start + "---\n" + start:                     "exactly one table",
		"table: t":                                  "a table has 1 to",
	} {
		if _, problems := ParseYAML(text); problems.Err() == nil || !strings.Contains(problems.Err().Error(), want) {
			t.Errorf("%s\ngives %v, want %s", text, problems, want)
		}
	}
}

const visits = `
table: visits
columns:
- {name: ds, type: varchar, partition: true}
- {name: id, type: integer, comment: The visit.}
- {name: place, type: 'row<lat: real>'}
- {name: phone, type: varchar(20), pii: PHONE}
pii: {PHONE: {drop_on: delete}}
retention: {days: 45}
properties: {format: ORC}
`

func TestChangesAreClassified(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"integer", "bigint"}:                              "type_widened false",
		{"varchar(20)", "varchar(10)"}:                     "type_narrowed true",
		{"varchar(20)", "ipaddress"}:                       "type_changed true",
		{"lat: real", "lat: double, lon: double"}:          "type_widened false",
		{"lat: real", "lon: real"}:                         "type_changed true",
		{"name: id", "name: key"}:                          "column_removed true, column_added false",
		{"The visit.", "Its number."}:                      "description_changed false",
		{", partition: true", ""}:                          "guarantee_changed true",
		{"drop_on: delete", "transform_on_delete: \"''\""}: "guarantee_changed true",
		{"45", "30"}:                                       "guarantee_changed true",
		{"ORC", "PARQUET"}:                                 "description_changed false",
		{"table: visits", "table: calls"}:                  "table_moved true",
	} {
		changes := Diff(parse(t, visits), parse(t, strings.Replace(visits, change[0], change[1], 1)))
		if got := strings.Join(lists.Map(changes, func(c rules.Change) string { return fmt.Sprint(c.Kind, " ", c.Breaking) }), ", "); got != want {
			t.Errorf("%q gives %v, want %s", change, changes, want)
		}
	}
}

func TestOfferedRules(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"", ""}:                               "has_valid_schema sql_expression",
		{"type: varchar,", "type: date,"}:      "has_valid_schema is_older_than_n_days",
		{"drop_on: delete", "drop_on: insert"}: "has_valid_schema sql_expression is_null",
		{"{days: 45}", "{}"}:                   "has_valid_schema",
		{"{days: 45}", `{partition: {ds: "'{{ macros.ds_add(ds, -30) }}'"}}`}: "has_valid_schema sql_expression",
	} {
		offered := Rules(parse(t, strings.Replace(visits, change[0], change[1], 1)), rules.Spark, nil)
		if got := strings.Join(lists.Map(offered, rules.Rule.Function), " "); got != want {
			t.Errorf("%q gives %s, want %s", change, got, want)
		}
		for _, rule := range offered {
			if problems := check.Validate(rule); len(problems) > 0 {
				t.Errorf("%s: %v", rule.Name(), problems)
			}
		}
	}
}

func TestWhatASchemaDoesNotDeclareComesFromTheLiveTable(t *testing.T) {
	table := parse(t, "table: t\ncolumns: [{name: id, type: tinyint}, {name: at, type: timestamp}, {name: n, type: bigint}, {name: new, type: json}]")
	live := []rules.Column{
		{Name: "at", Type: rules.Type{Kind: rules.TypeTimestamp}}, {Name: "id", Type: rules.Type{Kind: rules.TypeSmallInt}, NotNull: true},
		{Name: "n", Type: rules.Type{Kind: rules.TypeInt}}, {Name: "extra", Type: rules.Type{Kind: rules.TypeDate}},
	}
	const want = "at TIMESTAMP, id SMALLINT NOT NULL, n BIGINT, new STRING"
	if got := Rules(table, rules.Postgres, live)[0].Argument("expected_schema").Text; strings.ReplaceAll(got, "`", "") != want {
		t.Errorf("the rule expects %s, want %s", got, want)
	}
	if got := lists.Map(AsLive(table, rules.Postgres, live).Columns, func(c Column) Kind { return c.Type.Kind }); fmt.Sprint(got) != "[timestamp tinyint integer date]" {
		t.Errorf("the live table has %v", got)
	}
}

func TestWhatWouldDoNothingIsWarnedOf(t *testing.T) {
	_, problems := ParseYAML(`{table: t, retention: {days: 3}, pii: {GEO: {transform_on_insert: "lower({quoted_nme})"}},
		columns: [{name: hour, type: integer, partition: true, pii: GEO}, {name: a, type: integer}]}`)
	for _, want := range []string{"no rule can check it", "hour is a partition", "{quoted_nme}"} {
		if !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("%q is not in %v", want, problems)
		}
	}
}

func TestMovingANestedFieldIsNoWidening(t *testing.T) {
	from, _ := ParseType("array<row<a: integer, b: integer>>")
	for written, want := range map[string]bool{"array<row<a: bigint, b: integer, c: date>>": true, "array<row<b: integer, a: integer>>": false} {
		if to, _ := ParseType(written); Widens(from, to) != want {
			t.Errorf("%s: want %v", written, want)
		}
	}
}

func TestWhichConversionsKeepEveryValue(t *testing.T) {
	for change, want := range map[string]bool{
		"integer to double": true, "bigint to double": false, "integer to real": false, "integer to decimal(12,2)": true, "integer to decimal(11,2)": false,
		"decimal(9,0) to integer": true, "decimal(10,0) to integer": false, "decimal(5,1) to bigint": false, "date to timestamp": true, "timestamp to date": false,
		"bigint to varchar": true, "bigint to varchar(19)": false, "varchar to varchar(9)": false, "varchar to integer": false, "varbinary to varchar": false,
		"array<integer> to array<double>": true, "array<double> to array<integer>": false, "row<a: date> to row<a: timestamp, b: date>": true,
	} {
		before, after, _ := strings.Cut(change, " to ")
		from, _ := ParseType(before)
		to, _ := ParseType(after)
		if Survives(from, to) != want {
			t.Errorf("%s: want %t", change, want)
		}
	}
}
