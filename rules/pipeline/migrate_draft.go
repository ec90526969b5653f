package pipeline

import (
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// modernized is a nodespec with the keys of the format's early drafts respelled.
func modernized(spec rules.Value) rules.Value {
	if spec.Get("data_flow_type").Text == "nodester" {
		spec = spec.With("data_flow_type", rules.Text(nodespecType))
	}
	if nodes := spec.Get("nodes"); nodes.Kind == rules.ListValue {
		spec = spec.With("nodes", rules.List(lists.Map(nodes.Items, func(node rules.Value) rules.Value {
			if config := node.Get("config"); config.Kind == rules.MapValue {
				return node.With("config", modernConfig(config))
			}
			return node
		})...))
	}
	return spec
}

func modernConfig(config rules.Value) rules.Value {
	for _, nested := range []string{"source_details", "target_details", "table_details"} {
		config = merged(without(config, nested), config.Get(nested))
	}
	config = renamed(renamed(config, "input", "input_flows"), "table_migration_details", "table_migration")
	config = config.With("table_migration", renamed(config.Get("table_migration"), "source_details", "source"))
	quality := merged(config.Get("data_quality"), object(pair("expectations_path", config.Get("data_quality_expectations_path"))))
	if enabled := config.Get("data_quality_expectations_enabled"); quality.IsSet() && enabled.IsSet() && !enabled.IsTrue() {
		quality = quality.With("enabled", enabled)
	}
	quarantine := merged(config.Get("quarantine"), object(pair("mode", config.Get("quarantine_mode")), pair("target", config.Get("quarantine_target_details"))))
	if mode := quarantine.Get("mode"); mode.Kind == rules.TextValue && mode.Text != "off" {
		quality = quality.With("quarantine", quarantine)
	}
	return without(config, "data_quality_expectations_path", "data_quality_expectations_enabled", "quarantine", "quarantine_mode", "quarantine_target_details").With("data_quality", quality)
}
