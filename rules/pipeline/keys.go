package pipeline

import (
	"regexp"
	"slices"

	"dqstudio/rules"
)

// placeholder is a {token} or a ${secret.alias}.
var placeholder = regexp.MustCompile(`\$?\{[\w.-]+\}`)

var specShape = block(
	must("data_flow_id", word), must("data_flow_group", word), may("data_flow_type", oneOf(nodespecType, "nodester")),
	may("data_flow_version", text), may("tags", freeForm), may("features", freeForm), may("nodes", listOf(anything)),
)

func nodeShape(role Role) shape {
	node := block(must("name", word), must("node_type", typeAmong(string(Source), string(Transformation), string(Target))),
		may("output_view_name", word), may("enabled", flag), may("config", freeForm))
	switch role {
	case Source:
		return node.with(must("source_type", typeAmong("delta", "cloud_files", "batch_files", "kafka", "delta_join", "sql", "python")))
	case Transformation:
		return node.with(must("transformation_type", typeAmong("sql", "python")))
	case Target:
		return node.with(may("target_type", typeAmong("delta", "delta_sink", "kafka_sink", "foreach_batch_sink", "custom_python_sink")))
	}
	return mapOf(anything, node.keys...)
}

var (
	mode         = may("mode", oneOf("stream", "batch"))
	functionPath = may("function_path", matching(`\.py$`, "a file that ends in .py"))
	pythonModule = matching(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$`, "a dotted name, such as module.function")
	sqlKeys      = []key{may("sql_path", word), may("sql_statement", word)}
	narrowing    = []key{may("select_exp", texts), may("where_clause", texts)}
	layout       = []key{may("path", text), may("table_properties", mapOf(text)), may("partition_columns", texts), may("cluster_by_columns", texts), may("cluster_by_auto", flag)}
	history      = []key{may("track_history_column_list", texts), may("track_history_except_column_list", texts)}
)

func shaping(schemaPath shape) []key {
	transform := block(functionPath, may("python_module", pythonModule), may("module", pythonModule), may("tokens", freeForm))
	return slices.Concat(narrowing, []key{may("schema_path", schemaPath), may("python_transform", transform.where(func(c checker, v rules.Value) {
		if !has(v, "function_path") && !has(v, "python_module") && !has(v, "module") {
			c.fail("missing_key", "needs function_path or python_module")
		}
	}))})
}

var (
	jsonShaping  = shaping(matching(`\.json$`, "a file that ends in .json"))
	deltaShaping = shaping(matching(`\.(json|ddl)$`, "a file that ends in .json or .ddl"))
)

// viewShapes holds the config of each type of source and transformation.
var viewShapes = map[string]shape{
	"delta": block(mode, must("table", word), may("database", text), may("table_path", text), may("cdf_enabled", flag),
		may("cdf_change_type_override", listOf(oneOf("insert", "update_postimage", "delete"))),
		may("starting_version_from_dlt_setup", flag), may("reader_options", freeForm)).with(deltaShaping...).where(func(c checker, v rules.Value) {
		if cdf := v.Get("cdf_enabled"); v.Get("starting_version_from_dlt_setup").IsTrue() && cdf.IsSet() && !cdf.IsTrue() {
			c.in("cdf_enabled", cdf).fail("conflicting_keys", "cannot be false with starting_version_from_dlt_setup")
		}
	}),
	"cloud_files": block(mode, must("path", word), must("reader_options",
		mapOf(text, must("cloudFiles.format", oneOf("avro", "binaryFile", "csv", "json", "orc", "parquet", "text", "xml"))))).with(jsonShaping...),
	"batch_files": block(mode, must("path", word), must("reader_options", freeForm), may("format", oneOf("csv", "json", "parquet", "text", "xml"))).with(jsonShaping...),
	"kafka":       block(mode, must("reader_options", mapOf(anything, must("kafka.bootstrap.servers", word)))).with(jsonShaping...),
	"delta_join": block(mode,
		must("sources", someOf(block(must("database", word), must("table", word), must("alias", word), must("cdf_enabled", flag),
			must("join_mode", oneOf("stream", "static")), may("table_path", text), may("reader_options", freeForm)).with(deltaShaping...))),
		must("joins", someOf(block(must("join_type", oneOf("left", "inner")), must("condition", word))))).with(narrowing...),
	"sql":    block(mode).with(sqlKeys...).where(exactlyOne("sql_path", "sql_statement")),
	"python": block(mode, functionPath, may("python_module", pythonModule), may("tokens", freeForm)).where(exactlyOne("function_path", "python_module")),
}

var inputFlows = may("input_flows", listOf(shape{
	kinds: []rules.ValueKind{rules.TextValue, rules.MapValue}, called: "a node's name, or a view with a flow",
	keys: []key{must("view", word), may("flow", word)},
}))

var cdcShape = block(must("keys", someOf(word)), must("sequence_by", word), must("scd_type", oneOf("1", "2")), may("apply_as_deletes", text),
	may("where", text), may("ignore_null_updates", flag), may("except_column_list", texts)).with(history...)

var snapshotShape = mapOf(anything, must("keys", someOf(word)), must("snapshot_type", oneOf("periodic", "historical")),
	must("scd_type", shape{kinds: []rules.ValueKind{rules.TextValue, rules.IntValue}, called: "1 or 2", choices: []string{"1", "2"}}),
	may("source_type", oneOf("file", "table")), may("source", freeForm)).with(history...).where(checkSnapshotSource)

var snapshotSource = mapOf(anything, may("reader_options", freeForm), may("select_exp", texts),
	may("deduplicate_mode", oneOf("off", "full_row", "keys_only")), may("recursive_file_lookup", flag))

func checkSnapshotSource(c checker, v rules.Value) {
	kind := v.Get("snapshot_type").Text
	for _, name := range []string{"source_type", "source"} {
		if kind == "periodic" && has(v, name) {
			c.in(name, v.Get(name)).fail("conflicting_keys", "cannot be given for a periodic snapshot, which reads input_flows")
		} else if kind == "historical" && !has(v, name) {
			c.in(name, v).fail("missing_key", "is required for a historical snapshot")
		}
	}
	needs := map[string][]key{"file": {must("path", word), must("format", word)}, "table": {must("table", word)}}
	if source := v.Get("source"); source.Kind == rules.MapValue {
		c.in("source", source).check(snapshotSource.with(needs[v.Get("source_type").Text]...), source)
	}
}

var migrationShape = block(must("enabled", flag), must("catalog_type", oneOf("hms", "uc")), may("auto_starting_versions_enabled", flag),
	must("source", block(must("database", word), must("table", word), may("except_columns", texts)).with(narrowing...)))

func oneLayout(c checker, v rules.Value) { c.notBoth(v, "partition_columns", "cluster_by_columns") }

var qualityShape = block(must("expectations_path", word), may("enabled", flag), may("quarantine", block(must("mode", oneOf("flag", "table")),
	may("target", block(may("target_format", oneOf("delta")), may("table", word), may("database", text)).with(layout...).where(oneLayout))).where(func(c checker, v rules.Value) {
	if v.Get("mode").Text == "table" && !has(v, "target") {
		c.in("target", v).fail("missing_key", "is required for the mode table; {} takes the default name")
	}
})))

var tableShape = block(must("table", word), may("database", text), may("table_type", typeAmong("st", "mv")), inputFlows, may("schema_path", text),
	may("comment", text), may("spark_conf", freeForm), may("row_filter", text), may("config_flags", listOf(oneOf("disable_operational_metadata"))),
	may("data_quality", qualityShape)).with(layout...)

var streamingShape = tableShape.with(may("once", flag), may("cdc_settings", cdcShape), may("cdc_snapshot_settings", snapshotShape), may("table_migration", migrationShape)).
	where(func(c checker, v rules.Value) {
		oneLayout(c, v)
		c.notBoth(v, "cdc_settings", "cdc_snapshot_settings")
	})

var materializedShape = tableShape.with(sqlKeys...).with(may("private", flag), may("source_view", anything),
	may("refresh_policy", oneOf("auto", "incremental", "incremental_strict", "full"))).where(func(c checker, v rules.Value) {
	oneLayout(c, v)
	c.notBoth(v, "sql_path", "sql_statement")
	if has(v, "source_view") {
		c.in("source_view", v.Get("source_view")).fail("inline_source_view", "is not taken: make it a source node, and name that in input_flows")
	}
})

func sinkShape(kind string) shape {
	sink := block(may("name", word), inputFlows)
	switch kind {
	case "foreach_batch_sink":
		return sink.with(may("sink_options", freeForm), may("sink_type", oneOf("basic_sql", "python_function")), may("sink_config", freeForm))
	case "delta_sink":
		return sink.with(may("sink_options", freeForm.where(func(c checker, v rules.Value) {
			if !has(v, "tableName") && !has(v, "table_name") && !has(v, "path") {
				c.fail("missing_key", "needs tableName or path")
			}
		})))
	}
	return sink.with(may("sink_options", freeForm))
}

// configShape is anything for a node whose type is unknown, which is reported already.
func (n *Node) configShape() shape {
	switch known, isView := viewShapes[n.Type]; {
	case n.Role != Target && isView:
		return known
	case n.Role != Target:
		return freeForm
	case n.IsSink():
		return sinkShape(n.Type)
	case n.IsMaterialized():
		return materializedShape
	}
	return streamingShape
}
