package fuzz

import (
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/draft"
	contracts "dqstudio/rules/contract/formats"
	"dqstudio/rules/contract/observakit"
	"dqstudio/rules/contract/odcs"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/pipeline"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/ddl"
	schemas "dqstudio/rules/schema/formats"
)

// Import then export loses nothing.
func FuzzChecksFile(f *testing.F) {
	onText(f, []string{
		"- &a {name: a, filter: n > 0, check: {function: is_in_range, for_each_column: [n, x], arguments: {min_limit: 1.5e+3, max_limit: 2024-01-31 10:00:00Z}}}\n- <<: *a\n  1: |\n    é\n",
		`[{"criticality": "warn", "check": {"function": "is_in_list", "arguments": {"column": "s", "allowed": ["a", 1, null, {"__decimal__": "1.5"}]}}}]`,
		`- {a: ["b; c"], d: "“e”", "\u00a0f": 1}`,
		"- check: {function: has_valid_json_schema, arguments: {column: s, schema: a INT}}\n  user_metadata: {tolerance: 5%}",
	}, func(t *testing.T, text string) {
		list, err := dqx.Parse("", []byte(text))
		if refused(t, err) {
			return
		}
		for _, rule := range list {
			if len(check.Validate(rule)) == 0 && check.Sentence(rule).String() == "" {
				t.Errorf("%s has no sentence", rule)
			}
		}
		again, err := dqx.Parse("checks.yml", dqx.YAML(list))
		if err != nil || !slices.EqualFunc(list, again, func(a, b rules.Rule) bool { return a.Equal(b.Value) }) {
			t.Errorf("it is written as\n%s\nwhich does not read back: %v", dqx.YAML(list), err)
		}
	})
}

// isSound demands that a contract does not differ from itself, and that a valid one can be converted.
func isSound(t *testing.T, text string) {
	file, err := contracts.Read("c.yml", strings.NewReader(text), contracts.Options{})
	if refused(t, err) {
		return
	}
	for _, entry := range file.Entries {
		c := entry.Contract()
		if changes := contract.Diff(c, entry.Contract()); len(changes) > 0 && c.Problems.Err() == nil {
			t.Errorf("it differs from itself: %v", changes)
		} else if c.Problems.Err() != nil {
			return
		}
	}
	checks, _ := file.Rules(contract.RuleOptions{})
	if _, err := dqx.Parse("checks.yml", []byte(checks)); err != nil {
		t.Errorf("its rules cannot be read: %v\n%s", err, checks)
	}
	for _, format := range []contract.Format{contract.ODCS, contract.ObservaKit} {
		if written, _, err := file.Export(format); !refused(t, err) {
			if _, err := dqx.ParseDocuments([]byte(written)); err != nil {
				t.Errorf("as %s it cannot be read: %v\n%s", format, err, written)
			}
		}
	}
}

func FuzzContract(f *testing.F) {
	onText(f, []string{
		`contract: {id: a, table: s.t, columns: [{name: n, type: "decimal(5,2)", nullable: no, unique: true, min: 0, allowed_values: [1, 2]}], volume: {min_rows: 1},
  freshness: {column: day, fail_after: 2h}, rules: [{sql: SELECT count(*) FROM s.t, assert: "0 <= result < 5 or not result in (7, None)"}]}`,
		`{apiVersion: v3.1.0, kind: DataContract, id: a, version: 1.0.0, status: active, slaProperties: [{property: latency, value: 4, unit: d, element: t.day}],
  schema: [{name: t, quality: [{metric: rowCount, mustBeBetween: [1, 9]}, {type: sql, query: "SELECT 1 FROM {object}", mustBe: 1}], properties: [
    {name: s, logicalType: string, primaryKey: true, logicalTypeOptions: {pattern: ^a, maxLength: 3}, relationships: [{to: u.id}], quality: [{metric: nullValues, mustBeLessThan: 5, unit: percent}]},
    {name: xs, logicalType: array, items: {logicalType: object, properties: [{name: k, required: true}]}}]}]}`,
	}, isSound)
}

func FuzzDBT(f *testing.F) {
	onText(f, []string{
		`models: [{name: m, config: {contract: {enforced: true}}, versions: [{v: 1, columns: [{include: all, exclude: [b]}]}, {v: 2}], columns: [
  {name: a, data_type: int, tags: [contract], constraints: [{type: foreign_key, to: ref('m'), to_columns: [a]}], tests: [unique, {relationships: {to: "source('s', 't')", field: id, where: a > 0, error_if: ">5"}}]},
  {name: b, data_type: text, constraints: [{type: check, expression: b <> ''}]}]}]`,
		`{"metadata": {"dbt_schema_version": "v12"}, "nodes": {"model.m": {"resource_type": "model", "name": "m", "schema": "s", "contract": {"enforced": true}, "columns": {"a": {"data_type": "int", "constraints": [{"type": "not_null"}]}}},
  "test.u": {"resource_type": "test", "tags": ["contract"], "attached_node": "model.m", "column_name": "a", "test_metadata": {"name": "accepted_values", "kwargs": {"values": [1]}}}}}`,
	}, isSound)
}

func FuzzKit(f *testing.F) {
	onText(f, []string{`contracts: {schedule_minutes: "${N:-5}", mode: warn}
freshness: {tables: [{table: t, timestamp_column: at}]}
alerts: {default_channel: email, email: {to: [a@example.com]}, routing: [{channel: webhook, url: "${HOOK}", match: {alert_type: contract}}]}`}, func(t *testing.T, text string) {
		kit, err := observakit.ReadKit([]byte(text), func(string) string { return "" })
		if refused(t, err) {
			return
		}
		for _, route := range kit.Alerting.Routes {
			if !slices.ContainsFunc(kit.Alerting.Channels, func(c rules.Channel) bool { return c.Name == route.Channel }) {
				t.Errorf("a route leads to %s, which is no channel", route.Channel)
			}
		}
	})
}

// A dictionary, here with tabs between its cells, gives a valid contract.
func FuzzDictionary(f *testing.F) {
	headings := lists.Map(strings.Fields("table column type nullable key values min max length pattern references pii"), func(name string) rules.Column { return rules.Column{Name: name} })
	onText(f, []string{"s.t\tid\tBIGINT\tno\tPK\t1 to 9\n\tcode\ttext\tY\t\ta = x; b = y\t\t\t3\t^a\tu(id)\tyes\nu\tday\tdate\t\t\t\t2024-01-31"}, func(t *testing.T, text string) {
		rows := rules.Rows{Columns: headings}
		for line := range strings.Lines(strings.ToValidUTF8(text, "")) {
			cells := strings.Split(line+strings.Repeat("\t", len(headings)), "\t")
			rows.Rows = append(rows.Rows, rules.Row{Cells: lists.Map(cells, func(text string) rules.Cell { return rules.Cell{Text: text} })})
		}
		drafted, err := draft.FromDictionary("t", rows, draft.Guess(headings))
		if refused(t, err) {
			return
		}
		document, _ := odcs.Write(drafted)
		if read, err := contracts.ReadOne("", dqx.DocumentYAML(document), contracts.Options{}); err != nil || read.Problems.Err() != nil {
			t.Errorf("its contract is invalid: %v %v\n%s", err, read.Problems.Err(), dqx.DocumentYAML(document))
		}
	})
}

// keepsItsTables demands that each table of a file survives YAML, and that no dialect fails on it.
func keepsItsTables(t *testing.T, filename, text string) {
	for _, table := range schemas.Read([]schemas.File{{Path: filename, Data: []byte(text)}})[0].Tables {
		again, problems := schema.ParseYAML(schema.YAML(table))
		if problems.Err() != nil || len(again.Columns) != len(table.Columns) || len(schema.Diff(again, again)) > 0 {
			t.Fatalf("it is written as\n%s\nwhich does not read back: %v", schema.YAML(table), problems.Err())
		}
		for _, dialect := range ddl.Dialects {
			_, err := dialect.SQL(table, "create_table", ddl.Options{Schema: "s"})
			refused(t, err)
			if steps, err := dialect.Alter(again, again, "s"); !refused(t, err) && len(steps) > 0 {
				t.Errorf("%s alters it into itself: %v", dialect.Name, steps)
			}
		}
	}
}

func FuzzSchemaYAML(f *testing.F) {
	onText(f, []string{`table: t
schema: a.b
columns: [{name: ds, type: date, partition: true, value: 2024-05-17}, {name: e, type: "row<a: varchar(9)>", pii: E, default: x, encode: raw}]
properties: {format: ORC, bucket: {by: e, count: 2}}
pii: {E: {drop_on: insert, transform_on_delete: "f({quoted_name})"}}
retention: {days: 4, partition: {ds: "'x'"}}`}, func(t *testing.T, text string) { keepsItsTables(t, "t.yml", text) })
}

func FuzzPythonClasses(f *testing.F) {
	onText(f, []string{`import dbsa as d; from dbsa import *
E = DataType(drop_on=PII.INSERT); O = {"comment": 'a\x41' r"\n" + "b"}
class A(d.Table):
    """Doc."""
    _format = Format(format='ORC')
    _retention = PartitionRetentionPolicy(ds_ago=4 * 7)
    ds = Partition(Varchar(length=0x10), **dict(O))
class B(A):
	n: Decimal = Column(precision=10, scale=2, pii=E)
	r = Array(data_type=Row(columns=[Integer(name="k")]))
	def f(self): return [x for x in f"{1}"]
`}, func(t *testing.T, text string) { keepsItsTables(t, "t.py", text) })
}

// A spec without errors is lowered, has no changes from itself, and survives being stored.
func FuzzPipeline(f *testing.F) {
	onText(f, []string{`{data_flow_id: a, data_flow_group: g, data_flow_type: nodespec, nodes: [
  {name: v_a, node_type: source, source_type: delta, config: {database: "{b}", table: r, cdf_enabled: true}},
  {name: v_b, node_type: transformation, transformation_type: sql, config: {sql_statement: "SELECT * FROM STREAM(live.v_a), o"}},
  {name: t, node_type: target, config: {table: t, input_flows: [{view: v_b, flow: f}], cdc_settings: {keys: [id], sequence_by: at, scd_type: "1"}}},
  {name: m, node_type: target, config: {table: m, table_type: mv, input_flows: [t]}}]}`,
		`{dataFlowId: a, dataFlowGroup: g, dataFlowType: standard, sourceType: delta, sourceViewName: v_a, mode: stream,
  sourceDetails: {database: b, table: r, cdfEnabled: true}, targetFormat: delta, targetDetails: {table: t}}`,
	}, func(t *testing.T, text string) {
		const file = pipeline.SpecFolder + "/a_main.yaml"
		document, err := pipeline.Parse(file, text)
		if refused(t, err) {
			return
		}
		migrated, report := pipeline.Migration{Folder: pipeline.Files{}}.Migrate(document)
		for _, spec := range migrated {
			if report.Err() != nil {
				return
			}
			flow := pipeline.Dataflow{Files: pipeline.Files{file: string(pipeline.Format(file, spec))}, Schema: "a.b"}
			p := pipeline.Open(pipeline.FromBody(flow.Body()))
			if p.Report.Err() != nil || len(p.Lower()) == 0 {
				t.Fatalf("once stored it is not lowered: %v", p.Report.Err())
			}
			if difference := pipeline.Compare(p, p); len(difference.Nodes)+len(difference.Renames) > 0 {
				t.Errorf("it differs from itself: %v", difference)
			}
			p.Links()
		}
	})
}
