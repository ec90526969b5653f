package pipeline_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/pipeline"
)

const (
	legacyHead = "dataFlowId: x\ndataFlowGroup: g\ntargetFormat: delta\ntargetDetails: {table: t}\n"
	standard   = legacyHead + "dataFlowType: standard\nsourceSystem: s\nsourceType: delta\nsourceViewName: v_raw\nsourceDetails: {database: b, table: raw, cdfEnabled: false}\n"
	rawView    = "v_raw: {mode: stream, sourceType: delta, sourceDetails: {database: b, table: raw, cdfEnabled: false}}"
)

func flowSpec(staging, flows string) string {
	return legacyHead + "dataFlowType: flow\nflowGroups: [{flowGroupId: a, stagingTables: {" + staging + "}, flows: {" + flows + "}}]\n"
}

func TestMigrationHasNoneOfTheFrameworksFaults(t *testing.T) {
	flow := func(details, more string) string {
		return "f_north: {flowType: append_view, flowDetails: {targetTable: t, sourceView: v_raw" + details + "}, views: {" + rawView + "}" + more + "}"
	}
	for name, c := range map[string]struct {
		legacy string
		want   []string
	}{
		"quarantine is inside data_quality": {
			standard + "mode: stream\ndataQualityExpectationsEnabled: true\ndataQualityExpectationsPath: e.json\nquarantineMode: flag",
			[]string{`"data_quality":{"expectations_path":"e.json","quarantine":{"mode":"flag"}}`},
		},
		"flow names are pinned":          {flowSpec("", flow("", "")), []string{`{"view":"v_raw","flow":"f_north"}`}},
		"expectations stay switched off": {standard + "mode: stream\ndataQualityExpectationsPath: e.json", []string{`"enabled":false`}},
		"a batch is a materialized view": {standard + "mode: batch", []string{`"table_type":"mv"`}},
		"a flow that is off stays off":   {flowSpec("", flow("", ", enabled: false")), []string{`"enabled":false`}},
		"what has no place is reported":  {flowSpec("", flow(", column_prefix: p", "")), []string{"not_carried_over", "column_prefix"}},
		"append_sql is warned of":        {flowSpec("", "f_a: {flowType: append_sql, flowDetails: {targetTable: t, sqlStatement: SELECT 1}}"), []string{"append_sql"}},
		"the input is the flow's own view": {
			flowSpec("", "f_a: {flowType: append_view, flowDetails: {targetTable: t, sourceView: v_top}, views: {v_top: {mode: stream, sourceType: sql, sourceDetails: {sqlStatement: SELECT * FROM live.v_raw}}, "+rawView+"}}"),
			[]string{`{"view":"v_top","flow":"f_a"}`, `"name":"v_top","node_type":"transformation"`},
		},
		"a join's keys are renamed": {
			flowSpec("", "f_a: {flowType: append_view, flowDetails: {targetTable: t, sourceView: v_j}, views: {v_j: {mode: stream, sourceType: deltaJoin, sourceDetails: {"+
				"sources: [{database: d, table: a, alias: a, cdfEnabled: false, joinMode: stream}], joins: [{joinType: left, condition: c}]}}}}"),
			[]string{`"join_mode"`, `"join_type"`, "!joinMode"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			migrated, report := pipeline.Migration{Folder: pipeline.Files{}}.Migrate(parse(c.legacy))
			if err := report.Err(); err != nil {
				t.Fatal(err)
			}
			holds(t, compact(migrated...)+fmt.Sprintf("%#v", report.Warnings), c.want...)
		})
	}
}

func TestAnUnpinnedMigrationWarnsOfTheRefresh(t *testing.T) {
	_, report := pipeline.Migration{Folder: pipeline.Files{}, Unpinned: true}.Migrate(parse(standard + "mode: stream"))
	holds(t, fmt.Sprint(report.Warnings), "reload")
}

func TestATemplateGivesASpecForEachSet(t *testing.T) {
	body := strings.NewReplacer("dataFlowId: x", `dataFlowId: "load_${param.name}"`, "{table: t}", `{table: "${param.name}", partitionColumns: "${param.by}"}`).Replace(standard + "mode: stream")
	migration := pipeline.Migration{Folder: pipeline.Files{"templates/load.yaml": "template:\n  " + strings.ReplaceAll(body, "\n", "\n  ")}}
	migrated, _ := migration.Migrate(parse("template: load\nparameterSets: [{name: a, by: [day]}, {name: b, by: [city]}]"))
	holds(t, compact(migrated...), `"load_a"`, `"load_b"`, `"partition_columns":["city"]`)
	_, report := migration.Migrate(parse("template: load\nparameterSets: [{name: a}]"))
	holds(t, fmt.Sprint(report.Errors), "by")
}

// essence is what a flow spec must not lose: each table's settings, and where each flow writes what.
func essence(spec rules.Value) map[string]string {
	found := map[string]string{}
	settings := func(table string, details, rest rules.Value) {
		found[table] = compact(details.Get("partitionColumns"), details.Get("tableProperties"), rest.Get("cdcSettings"), rest.Get("dataQualityExpectationsPath"), rest.Get("quarantineMode")) +
			fmt.Sprint(rest.Get("dataQualityExpectationsEnabled").IsTrue())
	}
	settings(spec.Get("targetDetails").Get("table").Text, spec.Get("targetDetails"), spec)
	for _, group := range spec.Get("flowGroups").Items {
		for _, table := range group.Get("stagingTables").Fields {
			settings(table.Key, table.Value, table.Value)
		}
		for _, flow := range group.Get("flows").Fields {
			details := flow.Value.Get("flowDetails")
			view := flow.Value.Get("views").Get(details.Get("sourceView").Text)
			found[flow.Key] = compact(flow.Value.Get("flowType"), details.Get("targetTable"), details.Get("sourceView"), details.Get("sqlStatement"), view.Get("mode"), view.Get("sourceDetails"))
		}
	}
	return found
}

// drawFlowSpec makes a chain of tables, each fed by the one before and by sources of its own.
func drawFlowSpec(t *rapid.T) string {
	maybe := func(text string) string { return rapid.SampledFrom([]string{"", text}).Draw(t, "maybe") }
	var staging, flows []string
	var head string
	last := rapid.IntRange(0, 3).Draw(t, "staging tables")
	for i := 0; i <= last; i++ {
		table, kind := fmt.Sprint("t", i), "append_view"
		details := maybe("partitionColumns: [day], ") + maybe(`tableProperties: {delta.appendOnly: "true"}, `)
		settings := maybe(`cdcSettings: {keys: [id], sequence_by: at, scd_type: "2"}, `)
		if settings != "" {
			kind = "merge"
		}
		settings += maybe("dataQualityExpectationsPath: " + table + ".json, " + maybe("dataQualityExpectationsEnabled: true, "+maybe("quarantineMode: flag, ")))
		add := func(kind, details, views string) {
			name := fmt.Sprintf("f_%s%d", rapid.StringMatching(`[a-z]{1,6}`).Draw(t, "flow"), len(flows))
			flows = append(flows, fmt.Sprintf("%s: {flowType: %s, flowDetails: {targetTable: %s, %s}, views: {%s}}", name, kind, table, details, views))
		}
		if i > 0 {
			add(kind, fmt.Sprint("sourceView: t", i-1), "")
		}
		for range rapid.IntRange(max(0, 1-i), 2).Draw(t, "sources") {
			if view := fmt.Sprint("v_s", len(flows)); kind == "merge" || rapid.Bool().Draw(t, "is a view") {
				add(kind, "sourceView: "+view, view+": {mode: stream, sourceType: delta, sourceDetails: {database: b, table: "+view+", cdfEnabled: false"+maybe(", whereClause: [a > 0]")+"}}")
			} else {
				add("append_sql", "sqlStatement: SELECT * FROM STREAM(b."+view+")", "")
			}
		}
		head = fmt.Sprintf("%stargetDetails: {%stable: %s}", settings, details, table)
		if i < last {
			staging = append(staging, fmt.Sprintf("%s: {%s%stype: ST}", table, details, settings))
		}
	}
	return fmt.Sprintf("{dataFlowId: x, dataFlowGroup: g, dataFlowType: flow, targetFormat: delta, %s, flowGroups: [{flowGroupId: a, stagingTables: {%s}, flows: {%s}}]}",
		head, strings.Join(staging, ", "), strings.Join(rapid.Permutation(flows).Draw(t, "order"), ", "))
}

func TestMigratingAndLoweringKeepsTablesFlowsAndSettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		legacy := parse(drawFlowSpec(t))
		migrated, _ := pipeline.Migration{Folder: pipeline.Files{}}.Migrate(legacy)
		lowered, report := pipeline.Lower(parse(string(pipeline.Format("x.yaml", migrated[0]))), pipeline.Files{})
		if err := report.Err(); err != nil || len(lowered) != 1 {
			t.Fatalf("%v, and %d specs, from %s", err, len(lowered), compact(migrated...))
		}
		if got, want := essence(lowered[0]), essence(legacy); !maps.Equal(got, want) {
			t.Fatalf("got  %v\nwant %v", got, want)
		}
	})
}

func TestAnotherSpecsFlowGroupIsKeptAndReported(t *testing.T) {
	legacy := pipeline.Open(pipeline.Dataflow{Files: pipeline.Files{
		specFile: flowSpec("", "f_a: {flowType: append_sql, flowDetails: {targetTable: t, sqlStatement: SELECT 1}}"), "dataflowspec/z_flow.yaml": "dataFlowId: other",
	}})
	holds(t, fmt.Sprint(must(legacy.WithMigrated(0)).Paths(), legacy.Report.Losses()), "z_flow.yaml]", "left out")
}
