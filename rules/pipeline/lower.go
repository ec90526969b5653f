package pipeline

import (
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Lower returns the flow specs of a spec that has no errors: one for all its streaming targets, then
// one for each materialized view.
func (s *Spec) Lower() (specs []rules.Value) {
	if main, others, _ := s.streamingOrder(); main != nil {
		specs = append(specs, s.lowerStreaming(main, others))
	}
	for _, target := range s.nodesWhere((*Node).IsMaterialized) {
		specs = append(specs, s.lowerMaterialized(target))
	}
	return specs
}

// OneOrList is how several specs are printed: one as it is, and more as a list.
func OneOrList(specs []rules.Value) rules.Value {
	if len(specs) == 1 {
		return specs[0]
	}
	return rules.List(specs...)
}

func (s *Spec) identity() rules.Value {
	features := orElse(s.header.Get("features"), rules.Map())
	if !has(features, "operationalMetadataEnabled") {
		features = features.With("operationalMetadataEnabled", rules.Bool(true))
	}
	return object(textPair("dataFlowId", s.ID), textPair("dataFlowGroup", s.Group), textPair("dataFlowType", nodespecType), pair("features", features))
}

func flowGroups(flows []rules.Field, staging rules.Value) rules.Value {
	return rules.List(object(textPair("flowGroupId", "nodespec_main"), pair("stagingTables", unlessEmpty(staging)), pair("flows", rules.Map(flows...))))
}

func (s *Spec) lowerStreaming(main *Node, others []*Node) rules.Value {
	staging := rules.Map()
	for _, other := range others {
		if table := other.Table(); table != main.Table() && !has(staging, table) {
			staging.Fields = append(staging.Fields, pair(table, merged(object(textPair("type", "ST")), merged(other.details(), other.settings()))))
		}
	}
	var flows []rules.Field
	carried := map[*Node]bool{}
	for _, flow := range s.streamingFlows() {
		views := rules.Map()
		for _, n := range flow.views {
			if !carried[n] {
				carried[n], views.Fields = true, append(views.Fields, pair(n.viewName(), s.view(n, true)))
			}
		}
		flows = append(flows, pair(flow.Name, object(textPair("flowType", flow.Type), pair("flowDetails", flow.details()),
			pair("enabled", rules.Bool(flow.Target.isEnabled())), pair("views", unlessEmpty(views)))))
	}
	spec := merged(s.identity(), object(pair("dataFlowVersion", unlessEmpty(s.header.Get("data_flow_version"))), pair("tags", orElse(s.header.Get("tags"), rules.Map())),
		textPair("targetFormat", main.Type), pair("targetDetails", main.targetDetails("st")), pair("dataQualityExpectationsEnabled", rules.Bool(false))))
	return merged(spec, main.settings()).With("flowGroups", flowGroups(flows, staging))
}

func (f Flow) details() rules.Value {
	details := object(textPair("targetTable", f.Target.Table()), pair("sourceView", unlessEmpty(rules.Text(f.sourceView))))
	if f.Type == appendSQL {
		details = merged(details, toFlow.keys(without(f.Input.Config, "mode")))
	}
	if f.Target.Config.Get("once").IsTrue() {
		details = details.With("once", rules.Bool(true))
	}
	return details
}

func (s *Spec) lowerMaterialized(target *Node) rules.Value {
	details := target.targetDetails("mv")
	var flows []rules.Field
	if len(target.Inputs) > 0 {
		flow, views := s.materializedFlow(target), rules.Map()
		for _, n := range flow.views {
			views.Fields = append(views.Fields, pair(n.viewName(), s.view(n, false).With("mode", rules.Text("batch"))))
		}
		details = details.With("sourceView", rules.Text(flow.sourceView))
		flows = append(flows, pair(flow.Name, object(textPair("flowType", flow.Type), pair("flowDetails", object(textPair("targetTable", target.Table()))), pair("views", views))))
	}
	spec := merged(s.identity(), object(textPair("targetFormat", "delta"), pair("targetDetails", details), pair("localPath", rules.Null()),
		pair("dataQualityExpectationsEnabled", rules.Bool(false))))
	return merged(spec, target.settings()).With("flowGroups", flowGroups(flows, rules.Value{}))
}

// details are a table's own options.
func (n *Node) details() rules.Value {
	return toFlow.keys(without(n.Config, "input_flows", "table", "table_type", "once", "cdc_settings", "cdc_snapshot_settings", "data_quality", "table_migration"))
}

func (n *Node) targetDetails(tableType string) rules.Value {
	if n.IsSink() {
		return object(textPair("name", n.Table()), pair("type", n.Config.Get("sink_type")), pair("sinkOptions", n.sinkOptions()), pair("config", toFlow.keys(n.Config.Get("sink_config"))))
	}
	return merged(object(textPair("table", n.Table()), textPair("type", tableType)), n.details())
}

// settings are a target's keys for change data, quality and migration.
func (n *Node) settings() rules.Value {
	quality := n.Config.Get("data_quality")
	var enabled rules.Value
	if on, _ := n.Quality(); quality.IsSet() {
		enabled = rules.Bool(on)
	}
	return object(
		pair("cdcSettings", n.Config.Get("cdc_settings")), pair("cdcSnapshotSettings", toFlow.keys(n.Config.Get("cdc_snapshot_settings"))),
		pair("dataQualityExpectationsEnabled", enabled), pair("dataQualityExpectationsPath", quality.Get("expectations_path")),
		pair("quarantineMode", quality.Get("quarantine").Get("mode")), pair("quarantineTargetDetails", toFlow.keys(quality.Get("quarantine").Get("target"))),
		pair("tableMigrationDetails", renamed(toFlow.keys(n.Config.Get("table_migration")), "source", "sourceDetails")),
	)
}

// view is a node as a flow reads it. Only the streaming spec has internal sources.
func (s *Spec) view(n *Node, streaming bool) rules.Value {
	mode, kind, details := n.mode(), toFlow.word(n.Type), toFlow.keys(without(n.Config, "mode"))
	live := func(table string) rules.Value { return object(textPair("database", "live"), textPair("table", table)) }
	switch sources := s.inRole(Source); {
	case n.Role == Target:
		kind, details = "delta", live(n.Table()).With("cdfEnabled", rules.Bool(false))
	case n.Role == Transformation && n.Type == "sql":
		mode = "batch"
	case n.Role == Transformation && len(sources) > 0:
		mode, kind, details = sources[0].mode(), "delta", live(sources[0].viewName()).With("pythonTransform", renamed(details, "pythonModule", "module"))
	case n.Role == Source:
		if n.Type == "delta" && !has(details, "cdfEnabled") {
			details = details.With("cdfEnabled", rules.Bool(false))
		}
		if n.internal != nil && streaming {
			details = details.With("database", rules.Text("live"))
		}
		details = withModule(details)
		if n.Type == "delta_join" {
			details = details.With("sources", rules.List(lists.Map(details.Get("sources").Items, withModule)...))
		}
	}
	return object(textPair("mode", mode), textPair("sourceType", kind), pair("sourceDetails", details))
}

// withModule spells a source's python_transform as the engine reads it.
func withModule(details rules.Value) rules.Value {
	return details.With("pythonTransform", renamed(details.Get("pythonTransform"), "pythonModule", "module"))
}

func (n *Node) mode() string {
	if written := n.Config.Get("mode").Text; written != "" {
		return written
	} else if n.Type == "batch_files" {
		return "batch"
	}
	return "stream"
}

// Lower checks a nodespec and, if it has no errors, lowers it.
func Lower(document rules.Value, folder Folder) (specs []rules.Value, report Report) {
	if IsLegacy(document) {
		report.fail(place{line: document.Line}, "legacy_spec", "only a nodespec is lowered: migrate this spec first")
		return nil, report
	}
	spec, report := Read(document, folder)
	if len(report.Errors) > 0 {
		return nil, report
	}
	return spec.Lower(), report
}

func (n *Node) sinkOptions() rules.Value {
	if n.Type == "delta_sink" {
		return renamed(n.Config.Get("sink_options"), "table_name", "tableName")
	}
	return n.Config.Get("sink_options")
}
