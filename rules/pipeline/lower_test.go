package pipeline_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/pipeline"
)

// specOf puts the first node on line 5, and each on a line of its own.
func specOf(nodes ...string) string {
	return "data_flow_id: x\ndata_flow_group: g\ndata_flow_type: nodespec\nnodes:\n  - " + strings.Join(nodes, "\n  - ") + "\n"
}

func source(name, config string) string {
	return fmt.Sprintf("{name: %s, node_type: source, source_type: delta, config: {%s}}", name, config)
}

func sql(name, statement string) string {
	return fmt.Sprintf("{name: %s, node_type: transformation, transformation_type: sql, config: {sql_statement: %q}}", name, statement)
}

func target(name, config string) string {
	return fmt.Sprintf("{name: %s, node_type: target, config: {table: %[1]s, %s}}", name, config)
}

var raw = source("v_raw", "database: bronze, table: raw")

func parse(text string) rules.Value { return must(pipeline.Parse("x.yaml", text)) }

func compact(specs ...rules.Value) string { return string(must(json.Marshal(specs))) }

// holds checks for parts of a text, and for the absence of those that start with "!".
func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if wanted, absent := strings.CutPrefix(part, "!"); strings.Contains(text, wanted) == absent {
			t.Errorf("%s: not so in %s", part, text)
		}
	}
}

func TestLoweringHasNoneOfTheFrameworksFaults(t *testing.T) {
	for name, c := range map[string]struct{ nodes, want []string }{
		"a source that shares its target's name stays a source": {
			[]string{source("v_customer", "database: bronze, table: customer"), target("customer", "input_flows: [v_customer]")},
			[]string{`"sourceView":"v_customer"`, `"database":"bronze"`},
		},
		"a transformation brings those that it reads": {
			[]string{raw, sql("v_a", "SELECT * FROM live.v_raw"), sql("v_b", "SELECT * FROM STREAM(live.v_a)"), target("t", "input: [v_b]")},
			[]string{`"v_a":{`, `"v_b":{`, `"v_raw":{`},
		},
		"an input that is a target is read as its table": {
			[]string{raw, target("staged", "input_flows: [v_raw]"), target("t", "input_flows: [staged]")},
			[]string{`"sourceView":"staged"`, "!v_staged\""},
		},
		"keys are renamed by their position": {
			[]string{
				`{name: v_j, node_type: source, source_type: delta_join, config: {sources: [{database: d, table: a, alias: a, cdf_enabled: false, join_mode: stream}], joins: [{join_type: left, condition: c}]}}`,
				`{name: v_p, node_type: transformation, transformation_type: python, config: {function_path: f.py, tokens: {table_name: x}}}`,
				target("t", "input_flows: [v_p], data_quality: {expectations_path: e.json, quarantine: {mode: table, target: {target_format: delta, partition_columns: [a]}}}"),
			},
			[]string{`"joinMode":"stream"`, `"joinType":"left"`, `"table_name":"x"`, `"partitionColumns":["a"]`, "!target_format"},
		},
		"a periodic snapshot merges into a staging table": {
			[]string{raw, target("staged", `input_flows: [v_raw], cdc_snapshot_settings: {keys: [id], scd_type: "1", snapshot_type: periodic}`), target("t", "input_flows: [staged]")},
			[]string{`"f_v_raw_0":{"flowType":"merge"`},
		},
		"the change feed of a staging table is kept": {
			[]string{raw, target("staged", "input_flows: [v_raw]"), source("v_feed", "table: staged, cdf_enabled: true"), target("t", "input_flows: [v_feed]")},
			[]string{`"sourceView":"v_feed"`, `"cdfEnabled":true`},
		},
		"two targets of one table define it once": {
			[]string{raw, target("t", "input_flows: [v_raw]"), "{name: u, node_type: target, config: {table: t, input_flows: [v_raw]}}"},
			[]string{`"f_v_raw_1"`, "!stagingTables"},
		},
		"a subquery or a column that is called as the target is no cycle": {
			[]string{raw, sql("v_a", "WITH a AS (SELECT 1), t AS (SELECT * FROM live.v_raw) SELECT extract(year FROM t) FROM t"), target("t", "input_flows: [v_a]")},
			[]string{`"sourceView":"v_a"`},
		},
		"batch files are read as a batch": {
			[]string{`{name: v_f, node_type: source, source_type: batch_files, config: {path: p, reader_options: {}}}`, target("t", "input_flows: [v_f]")},
			[]string{`"mode":"batch"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			lowered, report := pipeline.Lower(parse(specOf(c.nodes...)), pipeline.Files{})
			if err := report.Err(); err != nil {
				t.Fatal(err)
			}
			holds(t, compact(lowered...), c.want...)
		})
	}
}

func TestEachFindingNamesItsNodeAndLine(t *testing.T) {
	into := target("t", "input_flows: [v_raw]")
	sink := "{name: s, node_type: target, target_type: kafka_sink, config: {name: s, sink_options: {topic: a, kafka.bootstrap.servers: b}, input_flows: [v_raw]}}"
	for want, nodes := range map[string][]string{
		"missing_key v_raw 5":          {source("v_raw", "database: bronze"), into},
		"unknown_key t 6":              {raw, target("t", "input_flows: [v_raw], partition_by: [a]")},
		"unknown_input t 6":            {raw, target("t", "input_flows: [v_other]")},
		"duplicate_node v_raw 6":       {raw, raw, into},
		"cycle v_a 6":                  {raw, sql("v_a", "SELECT * FROM live.v_b"), sql("v_b", "SELECT * FROM live.v_a"), target("t", "input_flows: [v_b, v_raw]")},
		"several_inputs m 7":           {raw, source("v_more", "table: more"), target("m", "table_type: mv, input_flows: [v_raw, v_more]")},
		"sink_not_main s 6":            {raw, sink, into},
		"duplicate_flow t 7":           {raw, source("v_more", "table: more"), target("t", "input_flows: [{view: v_raw, flow: f_a}, {view: v_more, flow: f_a}]")},
		"duplicate_table u 7":          {raw, into, "{name: u, node_type: target, config: {table: t, table_type: mv, input_flows: [v_raw]}}"},
		"migration_on_staging stage 6": {raw, target("stage", "input_flows: [v_raw], table_migration: {enabled: true, catalog_type: uc, source: {database: a, table: b}}"), target("t", "input_flows: [stage]")},
		"enabled_ignored v_raw 5":      {strings.Replace(raw, "{name", "{enabled: false, name", 1), into},
		"unknown_view v_a 6":           {raw, sql("v_a", "SELECT * FROM live.v_typo"), target("t", "input_flows: [v_a]")},
		"invalid_value t 6":            {raw, target("t", `table_type: "{kind}", input_flows: [v_raw]`)},
		"duplicate_table t 6":          {raw, into, target("T", "input_flows: [v_raw]")},
		"assumed_internal v_crm 7":     {raw, into, source("v_crm", "database: crm, table: t"), target("u", "input_flows: [v_crm]")},
		"inline_source v_raw 5":        {"{name: v_raw, node_type: source, source_type: sql, config: {sql_statement: SELECT 1}}", into},
	} {
		report := pipeline.Validate(parse(specOf(nodes...)), pipeline.Files{})
		all := append(report.Errors, report.Warnings...)
		if !slices.ContainsFunc(all, func(f pipeline.Finding) bool { return fmt.Sprint(f.Code, " ", f.Node, " ", f.Line) == want }) {
			t.Errorf("%s is not among %#v", want, all)
		}
	}
}

func TestTheEarlierTypeNameIsANodespec(t *testing.T) {
	lowered, report := pipeline.Lower(parse(strings.Replace(specOf(raw, target("t", "input: [v_raw]")), "nodespec", "nodester", 1)), pipeline.Files{})
	if len(lowered) != 1 || len(report.Errors) > 0 {
		t.Errorf("got %d specs and %v", len(lowered), report.Errors)
	}
}

func TestAFolderOfExpectationsIsConcatenated(t *testing.T) {
	files := pipeline.Files{
		"expectations/t/a.json":              `{"expect": [{"name": "a", "constraint": "a = 1 OR a = 2"}]}`,
		"expectations/t/c.yaml":              "",
		"expectations/t/b_expectations.yaml": "expect: [{name: b, constraint: b > 0}]",
	}
	spec, _ := pipeline.Read(parse(specOf(raw, target("t", "input_flows: [v_raw], data_quality: {expectations_path: t}"))), files)
	all, report := spec.Node("t").Expectations(files)
	holds(t, fmt.Sprint(all, report.Warnings), "a = 1 OR a = 2", "b > 0", "skips expectations/t/c.yaml")
}

func TestWhatWouldLowerWronglyIsRefused(t *testing.T) {
	for want, nodes := range map[string][]string{
		"twice":         {raw, target("t", "input_flows: [v_raw]"), source("v_crm", "database: crm, table: t"), target("u", "input_flows: [t, v_crm]")},
		"the same CDC":  {raw, target("t", `input_flows: [v_raw], cdc_settings: {keys: [a], sequence_by: b, scd_type: "1"}`), "{name: u, node_type: target, config: {table: t, input_flows: [v_raw]}}"},
		"its own table": {raw, target("t", "input_flows: [v_raw], data_quality: {expectations_path: e, quarantine: {mode: table, target: {table: t}}}")},
	} {
		holds(t, fmt.Sprint(pipeline.Validate(parse(specOf(nodes...)), pipeline.Files{}).Errors), want)
	}
	holds(t, fmt.Sprint(pipeline.Validate(parse(standard+`mode: stream
dataQualityExpectationsEnabled: "true"`), pipeline.Files{}).Errors), "true or false")
}
