package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// The legacy types of spec.
const (
	standardType = "standard"
	flowType     = "flow"
)

// typeOf is a spec's type. One that names none is a nodespec if it looks like one.
func typeOf(document rules.Value) string {
	switch written := snakeHeader(document).Get("data_flow_type").Text; {
	case written == standardType, written == flowType, written == materializedView:
		return written
	case written == nodespecType, written == "nodester", has(document, "nodes"), !has(document, "targetDetails") && !has(document, "targetFormat"):
		return nodespecType
	}
	return standardType
}

// IsLegacy reports whether a spec has to be migrated before it can be lowered.
func IsLegacy(document rules.Value) bool {
	return isTemplated(document) || document.Kind == rules.MapValue && typeOf(document) != nodespecType
}

// Migration turns legacy specs into nodespecs.
type Migration struct {
	Folder Folder
	// Unpinned leaves the flows' names out, so that lowering gives them new ones.
	Unpinned bool
}

// Migrate returns the nodespec of a spec, or one for each of a template's parameter sets. The report's
// warnings say what could not be carried over, and its errors what is wrong with the spec or the result.
func (m Migration) Migrate(document rules.Value) (specs []rules.Value, report Report) {
	documents := []rules.Value{document}
	if isTemplated(document) {
		documents = expandTemplate(document, m.Folder, &report)
	}
	for _, legacy := range documents {
		spec := (&migrator{Migration: m, report: &report, named: map[string]*draft{}}).migrate(legacy)
		_, found := Read(spec, m.Folder)
		found.Warnings = slices.DeleteFunc(found.Warnings, func(f Finding) bool { return f.Code == "inline_source" && IsLegacy(legacy) })
		report.Add(found)
		specs = append(specs, spec)
	}
	report.Add(Report{})
	return specs, report
}

// Validate checks a spec of any type. A legacy one is held to what its nodespec must be.
func Validate(document rules.Value, folder Folder) Report {
	if !IsLegacy(document) {
		_, report := Read(document, folder)
		return report
	}
	_, report := Migration{Folder: folder}.Migrate(document)
	report.Warnings = slices.DeleteFunc(report.Warnings, func(f Finding) bool { return f.Code == changedCode })
	return report
}

// The codes of what a migration cannot keep: a key that has no place, and behaviour that differs.
const (
	droppedCode = "not_carried_over"
	changedCode = "changed_by_migration"
)

// draft is a node that is being put together.
type draft struct {
	name     string
	role     Role
	kind     string
	config   rules.Value
	inputs   []Input
	disabled bool
	line     int
}

type migrator struct {
	Migration
	report *Report
	nodes  []*draft
	named  map[string]*draft
}

var (
	headerKeys  = []string{"data_flow_id", "data_flow_group", "data_flow_type", "data_flow_version", "tags", "features"}
	qualityKeys = []string{"dataQualityExpectationsEnabled", "dataQualityExpectationsPath", "quarantineMode", "quarantineTargetDetails"}
	settingKeys = append([]string{"cdcSettings", "cdcApplyChanges", "cdcSnapshotSettings", "tableMigrationDetails"}, qualityKeys...)
)

func (m *migrator) migrate(legacy rules.Value) rules.Value {
	kind := typeOf(legacy)
	switch legacy = snakeHeader(legacy); kind {
	case nodespecType:
		return modernized(legacy)
	case standardType:
		m.standard(legacy)
	case flowType:
		m.flowSpec(legacy)
	default:
		m.materializedViews(legacy)
	}
	spec := object(pair("data_flow_id", legacy.Get("data_flow_id")), pair("data_flow_group", legacy.Get("data_flow_group")), textPair("data_flow_type", nodespecType),
		pair("data_flow_version", unlessEmpty(legacy.Get("data_flow_version"))), pair("tags", unlessEmpty(legacy.Get("tags"))),
		pair("features", unlessEmpty(legacy.Get("features"))), pair("nodes", rules.List(lists.Map(m.nodes, m.written)...)))
	spec.Line = legacy.Line
	if m.Unpinned && slices.ContainsFunc(m.nodes, func(d *draft) bool {
		return slices.ContainsFunc(d.inputs, func(input Input) bool { return input.Flow != "" })
	}) {
		m.report.warn(place{line: legacy.Line}, "flows_renamed", "the flows get new names, so a pipeline that has run will reload every table in full")
	}
	return spec
}

// written is a draft as a node, less the keys that a node has no place for.
func (m *migrator) written(d *draft) rules.Value {
	config := d.config.With("input_flows", unlessEmpty(rules.List(lists.Map(d.inputs, func(input Input) rules.Value {
		if m.Unpinned || input.Flow == "" {
			return rules.Value{Kind: rules.TextValue, Text: input.Node, Line: input.Line}
		}
		return rules.Value{Kind: rules.MapValue, Fields: []rules.Field{textPair("view", input.Node), textPair("flow", input.Flow)}, Line: input.Line}
	})...)))
	var found Report
	config = checker{report: &found, place: place{d.name, d.line}}.check((&Node{Role: d.role, Type: d.kind, Config: config}).configShape(), config)
	for _, unknown := range found.Errors {
		if name, _, _ := strings.Cut(unknown.Message, " is not a key"); unknown.Code == unknownKey {
			m.report.warn(place{d.name, unknown.Line}, droppedCode, "%s is misspelt or has no place in a nodespec, and is left out", name)
		}
	}
	node := object(textPair("name", d.name), textPair("node_type", string(d.role)))
	if d.role != Target || d.kind != "delta" {
		node = node.With(string(d.role)+"_type", rules.Text(d.kind))
	}
	if d.disabled {
		node = node.With("enabled", rules.Bool(false))
	}
	node.Line = d.line
	return node.With("config", config)
}

func (m *migrator) add(d *draft) *draft {
	m.nodes, m.named[d.name] = append(m.nodes, d), d
	return d
}

// require reports the keys that a legacy block lacks.
func (m *migrator) require(v rules.Value, node string, names ...string) {
	for _, name := range names {
		if !v.Get(name).IsSet() {
			m.report.fail(place{node, v.Line}, "missing_key", "%s is required", name)
		}
	}
}

// flag reads a legacy block's true or false, and refuses anything else.
func (m *migrator) flag(v rules.Value, node, name string, otherwise bool) bool {
	value := orElse(v.Get(name), rules.Bool(otherwise))
	return checker{report: m.report, place: place{node, v.Line}}.in(name, value).check(flag, value).IsTrue()
}

// dropOthers reports a legacy block's keys that are not among those that have been carried over.
func (m *migrator) dropOthers(v rules.Value, node string, carried ...[]string) {
	for _, field := range without(v, slices.Concat(carried...)...).Fields {
		m.report.warn(place{node, cmp.Or(field.Value.Line, v.Line)}, droppedCode, "%s is misspelt or has no place in a nodespec, and is left out", field.Key)
	}
}

// source adds a view's node. view has sourceType and sourceDetails.
func (m *migrator) source(name string, view rules.Value, mode string) *draft {
	m.require(view, name, "sourceType", "sourceDetails")
	d := &draft{name: name, role: Source, kind: toNodespec.word(view.Get("sourceType").Text), line: cmp.Or(view.Get("sourceType").Line, view.Line)}
	d.config = merged(object(textPair("mode", mode)), toNodespec.keys(view.Get("sourceDetails")))
	if d.kind == "sql" || d.kind == "python" {
		m.report.warn(place{name, d.line}, "inline_source", "a %s view hides what it reads: prefer a plain source, followed by a transformation", d.kind)
	}
	return m.add(d)
}

// target makes the node of a table or a sink. holder has its settings.
func (m *migrator) target(format string, details, holder rules.Value) *draft {
	d := &draft{role: Target, kind: cmp.Or(format, "delta"), line: cmp.Or(details.Line, holder.Line)}
	if d.kind == "delta" {
		d.name, d.config = "target_"+details.Get("table").Text, toNodespec.keys(without(details, "type"))
		if strings.EqualFold(details.Get("type").Text, "mv") {
			d.config = d.config.With("table_type", rules.Text("mv"))
		}
	} else {
		d.name, d.config = "target_"+details.Get("name").Text, renamed(renamed(renamed(details, "type", "sink_type"), "config", "sink_config"), "sinkOptions", "sink_options")
	}
	d.config = merged(d.config, object(
		pair("cdc_settings", unlessEmpty(orElse(holder.Get("cdcSettings"), holder.Get("cdcApplyChanges")))),
		pair("cdc_snapshot_settings", unlessEmpty(toNodespec.keys(holder.Get("cdcSnapshotSettings")))), pair("data_quality", m.quality(holder, d.name)),
		pair("table_migration", unlessEmpty(renamed(toNodespec.keys(holder.Get("tableMigrationDetails")), "sourceDetails", "source")))))
	if has(d.config, "cdc_snapshot_settings") {
		m.report.warn(place{d.name, d.line}, changedCode, "a legacy snapshot never has operational metadata, and a nodespec's has unless features.operationalMetadataEnabled is false")
	}
	return d
}

func (m *migrator) quality(holder rules.Value, node string) rules.Value {
	path, mode := holder.Get("dataQualityExpectationsPath"), holder.Get("quarantineMode")
	quarantines := mode.Text != "" && mode.Text != "off" && mode.Kind != rules.BoolValue // YAML reads a bare off as false
	enabled := m.flag(holder, node, "dataQualityExpectationsEnabled", false)
	if path.Text == "" {
		if quarantines || enabled {
			m.report.warn(place{node, holder.Line}, droppedCode, "the quality settings name no expectations, and are left out")
		}
		return rules.Value{}
	}
	quality := object(pair("expectations_path", path))
	if !enabled {
		quality = quality.With("enabled", rules.Bool(false))
	}
	if target := toNodespec.keys(holder.Get("quarantineTargetDetails")); quarantines && mode.Text == "table" {
		quality = quality.With("quarantine", object(pair("mode", mode), pair("target", orElse(target, rules.Map()))))
	} else if quarantines {
		quality = quality.With("quarantine", object(pair("mode", mode), pair("target", unlessEmpty(target))))
	}
	return quality
}

func (m *migrator) standard(legacy rules.Value) {
	m.require(legacy, "", "targetFormat", "targetDetails")
	m.dropOthers(legacy, "", headerKeys, settingKeys, []string{"sourceSystem", "sourceType", "sourceViewName", "sourceDetails", "mode", "targetFormat", "targetDetails"})
	if system := legacy.Get("sourceSystem"); system.IsSet() {
		m.report.warn(place{line: system.Line}, changedCode, "sourceSystem has no place in a nodespec, and is left out: a tag could keep it")
	}
	target := m.target(legacy.Get("targetFormat").Text, legacy.Get("targetDetails"), legacy)
	if legacy.Get("cdcSnapshotSettings").Get("snapshotType").Text != "historical" {
		mode := cmp.Or(legacy.Get("mode").Text, "stream")
		view := m.source(cmp.Or(legacy.Get("sourceViewName").Text, "v_source"), legacy, mode)
		target.inputs = []Input{{view.name, "f_" + view.name, view.line}}
		// In batch, the framework makes a plain target a materialized view.
		if mode == "batch" && target.kind == "delta" && !has(target.config, "cdc_settings") && !has(target.config, "cdc_snapshot_settings") {
			target.config = target.config.With("table_type", rules.Text("mv"))
		}
	}
	m.add(target)
}

func (m *migrator) materializedViews(legacy rules.Value) {
	m.require(legacy, "", "materializedViews")
	m.dropOthers(legacy, "", headerKeys, []string{"materializedViews"})
	for _, field := range legacy.Get("materializedViews").Fields {
		view := field.Value
		details := merged(object(textPair("table", field.Key), textPair("type", "mv"), pair("sqlPath", view.Get("sqlPath")),
			pair("sqlStatement", view.Get("sqlStatement")), pair("refreshPolicy", view.Get("refreshPolicy"))), view.Get("tableDetails"))
		target := m.target("delta", details, view)
		m.dropOthers(view, target.name, settingKeys, []string{"sourceView", "sqlPath", "sqlStatement", "refreshPolicy", "tableDetails"})
		if source := view.Get("sourceView"); source.IsSet() {
			from := m.sharedSource(cmp.Or(source.Get("sourceViewName").Text, "v_source_"+field.Key), source, "batch")
			target.inputs = []Input{{Node: from.name, Line: from.line}} // its flow is called after its table in either form
		}
		m.add(target)
	}
}

// sharedSource adds a view that may have been seen before, and reports one that differs from then.
func (m *migrator) sharedSource(name string, view rules.Value, mode string) *draft {
	earlier := m.named[name]
	if earlier == nil {
		return m.source(name, view, mode)
	}
	if !without(earlier.config, "mode").Equal(merged(rules.Map(), toNodespec.keys(view.Get("sourceDetails")))) {
		m.report.fail(place{name, view.Line}, "duplicate_view", "the view on line %d has this name too, and is not the same", earlier.line)
	}
	return earlier
}

// Losses lists what a migration could not keep, without the lines of the spec that it replaces.
func (r Report) Losses() (losses []Finding) {
	for _, warning := range r.Warnings {
		warning.Line = 0
		if warning.Code == droppedCode || warning.Code == changedCode {
			losses = append(losses, warning)
		}
	}
	return losses
}
