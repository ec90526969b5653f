package pipeline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
)

// FlowGroupFiles lists the files whose groups a legacy flow spec's migration takes in.
func FlowGroupFiles(document rules.Value, folder Folder) []string {
	return slices.DeleteFunc(folder.List(SpecFolder), func(name string) bool {
		if !isFlowGroupFile(name) || typeOf(document) != flowType {
			return true
		}
		content, _ := folder.Read(name)
		file, _ := Parse(name, content) // the migration reports it
		id := file.Get("dataFlowId").Text
		return id != "" && id != snakeHeader(document).Get("data_flow_id").Text
	})
}

// flowGroups returns a flow spec's own groups, then those of its *_flow files.
func (m *migrator) flowGroups(legacy rules.Value) []rules.Value {
	groups, own, all := slices.Clone(legacy.Get("flowGroups").Items), FlowGroupFiles(legacy, m.Folder), m.Folder.List(SpecFolder)
	for _, name := range own {
		content, _ := m.Folder.Read(name)
		file, err := Parse(name, content)
		if err != nil {
			m.report.Errors = append(m.report.Errors, Finding{Code: "syntax", Message: err.Error(), File: name})
			continue
		}
		groups = append(groups, orElse(file.Get("flowGroups"), rules.List(without(file, "dataFlowId"))).Items...)
	}
	isAlone := len(slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !IsSpecFile(name) })) <= 1
	for _, name := range all {
		if isAlone && isFlowGroupFile(name) && !slices.Contains(own, name) {
			m.report.Warnings = append(m.report.Warnings, Finding{Code: droppedCode, Message: "its dataFlowId is not this spec's, so its flows are left out", File: name})
		}
	}
	return groups
}

func (m *migrator) flowSpec(legacy rules.Value) {
	m.require(legacy, "", "targetFormat", "targetDetails")
	m.dropOthers(legacy, "", headerKeys, settingKeys, []string{"targetFormat", "targetDetails", "flowGroups"})
	groups := m.flowGroups(legacy)
	f := flowMigrator{m, m.target(legacy.Get("targetFormat").Text, legacy.Get("targetDetails"), legacy), map[string]*draft{}, map[string]rules.Value{}}
	for _, group := range groups {
		m.require(group, "", "flowGroupId", "flows")
		m.dropOthers(group, "", []string{"flowGroupId", "stagingTables", "flows"})
		for _, table := range group.Get("stagingTables").Fields {
			details := merged(object(textPair("table", table.Key)), without(table.Value, settingKeys...))
			f.staging[table.Key] = m.target("delta", details, table.Value)
		}
		for _, flow := range group.Get("flows").Fields {
			for _, view := range flow.Value.Get("views").Fields {
				f.views[view.Key] = view.Value
			}
		}
	}
	for _, group := range groups {
		for _, table := range group.Get("stagingTables").Fields {
			f.place(f.staging[table.Key])
		}
		for _, flow := range group.Get("flows").Fields {
			f.flow(flow.Key, flow.Value)
		}
	}
	f.place(f.main)
	// The last streaming target that nothing reads is the main one.
	if after := m.nodes[slices.Index(m.nodes, f.main)+1:]; slices.ContainsFunc(after, f.isUnread) {
		m.nodes = append(slices.DeleteFunc(m.nodes, func(d *draft) bool { return d == f.main }), f.main)
	}
}

type flowMigrator struct {
	*migrator
	main    *draft
	staging map[string]*draft
	// views holds those of every flow, since a flow may read one that a later flow defines.
	views map[string]rules.Value
}

func (d *draft) table() string { return cmp.Or(d.config.Get("table").Text, d.config.Get("name").Text) }

func (f flowMigrator) isUnread(target *draft) bool {
	return target.role == Target && !slices.ContainsFunc(f.nodes, func(d *draft) bool { return d.role == Source && d.table() == target.table() })
}

func (f flowMigrator) place(d *draft) {
	if f.named[d.name] != d {
		f.add(d)
	}
}

func lastPart(name string) string { return name[strings.LastIndex(name, ".")+1:] }

func (f flowMigrator) flow(name string, flow rules.Value) {
	details := flow.Get("flowDetails")
	f.require(flow, name, "flowType", "flowDetails")
	f.require(details, name, "targetTable")
	f.dropOthers(flow, name, []string{"flowType", "flowDetails", "enabled", "views"})
	f.dropOthers(details, name, []string{"targetTable", "sourceView", "sqlPath", "sqlStatement", "once"})
	input := f.input(name, flow)
	target := cmp.Or(f.staging[lastPart(details.Get("targetTable").Text)], f.main)
	if written := details.Get("targetTable").Text; written != "" && lastPart(written) != lastPart(target.table()) {
		f.report.fail(place{name, details.Line}, "unknown_target", "targetTable %s is neither the spec's target nor a staging table", written)
	}
	f.place(target)
	if input != "" {
		target = f.targetFor(target, name, flow)
		target.inputs = append(target.inputs, Input{input, name, flow.Line})
	} else if target.config.Get("cdc_snapshot_settings").Get("snapshot_type").Text == "historical" {
		target.disabled = !f.flag(flow, name, "enabled", true)
		f.report.warn(place{name, flow.Line}, changedCode, "a historical snapshot's flow has no input, so its name cannot be pinned")
	} else {
		f.report.fail(place{name, flow.Line}, "missing_key", "the flow reads nothing: it needs a sourceView, or SQL")
	}
}

// input adds the nodes that a flow reads, and returns the name of the one that it writes out.
func (f flowMigrator) input(name string, flow rules.Value) (input string) {
	details, views := flow.Get("flowDetails"), flow.Get("views")
	for _, view := range views.Fields {
		f.view(view.Key, view.Value, len(views.Fields) > 1)
		input = view.Key
	}
	switch from := details.Get("sourceView").Text; {
	case flow.Get("flowType").Text == appendSQL:
		f.report.warn(place{name, flow.Line}, "inline_source", "an append_sql flow hides what it reads: prefer a plain source, followed by a transformation")
		d := &draft{name: "v_sql_" + name, role: Source, kind: "sql", line: flow.Line,
			config: object(pair("sql_path", details.Get("sqlPath")), pair("sql_statement", details.Get("sqlStatement")))}
		f.transformIfItReadsViews(d, len(views.Fields) > 0)
		return f.add(d).name
	case f.views[from].IsSet():
		return from
	case f.staging[lastPart(from)] != nil:
		return f.stagingSource(f.staging[lastPart(from)], flow.Line)
	case from == "":
		return input
	default:
		return from // reported as an unknown input
	}
}

func (f flowMigrator) view(name string, view rules.Value, amongOthers bool) {
	isNew := f.named[name] == nil
	if d := f.sharedSource(name, view, cmp.Or(view.Get("mode").Text, "stream")); isNew {
		f.dropOthers(view, name, []string{"mode", "sourceType", "sourceDetails"})
		f.transformIfItReadsViews(d, amongOthers)
	}
}

// transformIfItReadsViews makes SQL a transformation, since the views that a source reads would be left out.
func (f flowMigrator) transformIfItReadsViews(d *draft, likely bool) {
	n := &Node{Config: d.config}
	n.sql, n.sqlKnown = d.config.Get("sql_statement").Text, true
	if n.SQLFile() != "" {
		n.sql, n.sqlKnown = f.Folder.Read(n.SQLFile())
	}
	readsViews := slices.ContainsFunc(n.liveNames(), func(name string) bool { return f.views[name].IsSet() })
	if d.kind != "sql" || !readsViews && (n.sqlKnown || !likely) {
		return
	}
	d.role = Transformation
	if d.config.Get("mode").Text != "batch" {
		f.report.warn(place{d.name, d.line}, changedCode, "it becomes a SQL transformation, whose mode is always batch; STREAM(…) in its SQL still streams")
	}
}

func (f flowMigrator) stagingSource(table *draft, line int) string {
	name, config := "v_"+strings.TrimPrefix(table.table(), "v_"), object(textPair("mode", "stream"), textPair("table", table.table()))
	if f.views[name].IsSet() {
		name += "_table"
	}
	if table.config.Get("table_type").Text == "mv" {
		config = config.With("mode", rules.Text("batch")).With("database", rules.Text("live"))
	}
	if f.named[name] == nil {
		f.add(&draft{name: name, role: Source, kind: "delta", config: config, line: line})
	}
	return name
}

// targetFor returns the node that takes a flow. A nodespec says on the target whether its flows run,
// run once, and merge, so a flow that differs in that gets a second node for the same table.
func (f flowMigrator) targetFor(target *draft, name string, flow rules.Value) *draft {
	disabled, once := !f.flag(flow, name, "enabled", true), f.flag(flow.Get("flowDetails"), name, "once", false)
	merges := func(d *draft) bool { return has(d.config, "cdc_settings") || has(d.config, "cdc_snapshot_settings") }
	merge := flow.Get("flowType").Text == mergeFlow
	if merge && !merges(target) {
		f.report.fail(place{name, flow.Line}, "missing_key", "a merge needs cdcSettings or cdcSnapshotSettings on %s", target.table())
	}
	chosen := target
	if appends := !merge && merges(target); appends || len(target.inputs) > 0 {
		if at := slices.IndexFunc(f.nodes, func(d *draft) bool {
			return d.role == Target && d.table() == target.table() && len(d.inputs) > 0 && d.disabled == disabled && has(d.config, "once") == once && merges(d) == (merge && merges(target))
		}); at >= 0 {
			return f.nodes[at]
		}
		chosen = f.sibling(target, appends)
	}
	chosen.disabled = disabled
	if once {
		chosen.config = chosen.config.With("once", rules.Bool(true))
	}
	return chosen
}

// sibling adds a second node for a target's table, where it leaves the first to describe the table.
func (f flowMigrator) sibling(target *draft, appends bool) *draft {
	other := &draft{role: Target, kind: target.kind, line: target.line, config: without(target.config, "once", "table_migration")}
	if appends {
		other.config = without(other.config, "cdc_settings", "cdc_snapshot_settings")
	}
	for n := 2; other.name == "" || f.named[other.name] != nil; n++ {
		other.name = target.name + "_" + strconv.Itoa(n)
	}
	at := slices.Index(f.nodes, target)
	if target != f.main {
		at++
	}
	f.nodes, f.named[other.name] = slices.Insert(f.nodes, at, other), other
	return other
}
