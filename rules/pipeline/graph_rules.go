package pipeline

import (
	"slices"
	"strings"

	"dqstudio/rules/lists"
)

func (s *Spec) checkGraph(report *Report) {
	top, targets := place{line: s.header.Line}, s.inRole(Target)
	ownSQL := func(n *Node) bool {
		return n.IsMaterialized() && (has(n.Config, "sql_path") || has(n.Config, "sql_statement"))
	}
	all := func(test func(*Node) bool) bool {
		return !slices.ContainsFunc(targets, func(n *Node) bool { return !test(n) })
	}
	if len(targets) == 0 {
		report.fail(top, "no_target", "the spec has no target")
	}
	if len(s.inRole(Source)) == 0 && (len(targets) == 0 || !all(ownSQL) && !all((*Node).isSnapshot)) {
		report.fail(top, "no_source", "the spec has no source")
	}
	if loop := s.cycle(); loop != nil {
		report.fail(loop[0].place(), "cycle", "it reads itself: %s", strings.Join(lists.Map(loop, func(n *Node) string { return n.Name }), " → "))
	}
	views := map[string]*Node{}
	for _, n := range s.Nodes {
		if n.Role == Target {
			s.checkInputs(n, ownSQL(n), report)
		} else if first := views[strings.ToLower(n.viewName())]; first != nil {
			report.fail(n.place(), "duplicate_view", "its view %s is also that of %s: set output_view_name", n.viewName(), first.Name)
		} else {
			views[strings.ToLower(n.viewName())] = n
			s.checkView(n, report)
		}
		for _, name := range n.namesBy(liveName) {
			if !n.isUpstream(name) && !placeholder.MatchString(name) {
				report.warn(n.place(), "unknown_view", "its SQL reads live.%s, which this spec does not define", name)
			}
		}
		if tables := n.written(); len(tables) > 1 && strings.EqualFold(tables[0], tables[1]) {
			report.fail(n.place(), "duplicate_table", "its quarantine table is its own table")
		}
		if !n.isEnabled() && !n.isStreaming() {
			report.warn(n.place().at(n.Written.Get("enabled")), "enabled_ignored", "only a streaming target can be disabled, so this node still runs")
		}
	}
	s.checkStreaming(report)
	s.checkTables(report)
	if len(report.Errors) == 0 {
		s.checkLowered(report)
	}
}

func (n *Node) isSnapshot() bool { return has(n.Config, "cdc_snapshot_settings") }

func (s *Spec) checkInputs(n *Node, ownSQL bool, report *Report) {
	for _, input := range n.Inputs {
		switch from, here := s.byName[input.Node], (place{n.Name, input.Line}); {
		case from == nil:
			report.fail(here, "unknown_input", "there is no node called %q", input.Node)
		case from.IsSink():
			report.fail(here, "unreadable_input", "%s is a sink, which cannot be read", from.Name)
		case from.IsMaterialized() && n.isStreaming() && !n.isSnapshot():
			report.warn(here, "streams_from_view", "%s is a materialized view, which cannot be read as a stream", from.Name)
		}
	}
	switch {
	case n.IsMaterialized() && len(n.Inputs) > 1:
		report.fail(place{n.Name, n.Inputs[1].Line}, "several_inputs", "a materialized view takes one input: join these in a transformation")
	case n.IsMaterialized() && len(n.Inputs) == 0 && !ownSQL && !has(n.Config, "source_view"):
		report.fail(n.place(), "missing_key", "a materialized view needs input_flows, sql_path or sql_statement")
	case n.isStreaming() && len(n.Inputs) == 0 && !n.isSnapshot():
		report.warn(n.place(), "target_without_inputs", "nothing is written to it, since it has no input_flows")
	case len(n.Inputs) == 0 && n.Config.Get("cdc_snapshot_settings").Get("snapshot_type").Text == "periodic":
		report.fail(n.place(), "missing_key", "a periodic snapshot needs input_flows")
	}
}

// isAssumedInternal reports whether a source that names a schema is taken for a target that names none.
func (n *Node) isAssumedInternal() bool {
	return n.internal != nil && n.internal.Database() == "" && n.Database() != "" && !strings.EqualFold(n.Database(), "live")
}

func (s *Spec) checkView(n *Node, report *Report) {
	if n.Role == Source && (n.Type == "sql" || n.Type == "python") {
		report.warn(n.place(), "inline_source", "a %s source hides what it reads: prefer a plain source, followed by a transformation", n.Type)
	}
	if n.namesake && n.Database() == "" {
		report.warn(n.place(), "reads_own_target", "it has the table of a target that it feeds: give it its database")
	}
	if n.isAssumedInternal() {
		report.warn(n.place(), "assumed_internal", "it is read as the table of %s, which names no database. If %s is another table, give that target its database", n.internal.Name, qualified(n.Config))
	}
	if n.Role != Transformation || n.Type != "python" || !slices.ContainsFunc(s.Nodes, func(other *Node) bool { return slices.Contains(other.Upstream, n) }) {
		return
	}
	if sources := s.inRole(Source); len(sources) == 0 {
		report.warn(n.place(), "python_without_upstream", "there is no source for it to read")
	} else if len(sources) > 1 {
		report.warn(n.place(), "ambiguous_python_upstream", "there are several sources, and it reads the first, %s", sources[0].Name)
	}
}

func (s *Spec) checkStreaming(report *Report) {
	main, others, terminals := s.streamingOrder()
	if main == nil && len(others) > 0 {
		report.fail(others[0].place(), "no_terminal_target", "every streaming target is read by something, so none can be the main one")
		return
	} else if len(terminals) > 1 {
		report.warn(main.place(), "multiple_terminal_targets", "%d streaming targets feed no other. This one, the last, is the main target", len(terminals))
	}
	for _, other := range others {
		if other.Table() == main.Table() {
			continue
		} else if other.IsSink() {
			report.fail(other.place(), "sink_not_main", "only the main target can be a sink, and that is %s: put this one last, or in a spec of its own", main.Name)
		} else if migration := other.Config.Get("table_migration"); migration.IsSet() {
			report.fail(other.place().at(migration), "migration_on_staging", "only the main target can have table_migration, and that is %s", main.Name)
		}
	}
}

// checkTables looks at targets that share a table, of which only one describes it.
func (s *Spec) checkTables(report *Report) {
	main, others, _ := s.streamingOrder()
	described := map[string]*Node{}
	for _, n := range slices.Concat([]*Node{main}, others, s.nodesWhere((*Node).IsMaterialized)) {
		if n == nil || n.Table() == "" {
			continue
		}
		switch first := described[strings.ToLower(n.Table())]; {
		case first == nil:
			described[strings.ToLower(n.Table())] = n
		case n.IsMaterialized() || n.Table() != first.Table() || n.Type != first.Type || n.Database() != "" && n.Database() != first.Database():
			report.fail(n.place(), "duplicate_table", "%s is also written by %s, and a pipeline knows a table by this name alone", n.Table(), first.Name)
		case slices.ContainsFunc([]string{"cdc_settings", "cdc_snapshot_settings", "data_quality"}, func(key string) bool {
			return has(n.Config, key) && !n.Config.Get(key).Equal(first.Config.Get(key))
		}):
			report.fail(n.place(), "shared_table", "%s is described by %s, so that node needs the same CDC and quality settings", n.Table(), first.Name)
		case !merged(first.Config, without(n.Config, "input_flows", "once")).Equal(first.Config):
			report.warn(n.place(), "shared_table", "%s is described by %s, so this node's own settings for it are not used", n.Table(), first.Name)
		}
	}
}

// checkLowered finds what the flow spec would lack, or have twice.
func (s *Spec) checkLowered(report *Report) {
	flows, defined := map[string]Flow{}, map[*Node]bool{}
	all := s.Flows()
	for _, flow := range all {
		if first, taken := flows[flow.Name]; taken {
			report.fail(place{flow.Target.Name, flow.line}, "duplicate_flow", "the flow %s also leads to %s", flow.Name, first.Target.Name)
		}
		flows[flow.Name] = flow
		if from := flow.Input; from != nil && from.isAssumedInternal() && slices.ContainsFunc(all, func(other Flow) bool {
			return other.Target == flow.Target && other.sourceView == flow.sourceView && qualified(other.Input.Config) != qualified(from.Config)
		}) {
			report.fail(from.place(), "assumed_internal", "%s would get the rows of %s twice, and none of %s: give %[2]s its database", flow.Target.Name, from.internal.Name, qualified(from.Config))
		}
		for _, view := range flow.views {
			defined[view] = true
		}
	}
	used := map[*Node]bool{}
	for _, n := range s.Nodes {
		for _, upstream := range n.Upstream {
			used[upstream] = true
			isInput := slices.ContainsFunc(n.Inputs, func(input Input) bool { return input.Node == upstream.Name })
			if upstream.Role != Target && !defined[upstream] && !isInput && (n.Role == Target || n.Role == Source && n.Type == "sql") {
				report.warn(n.place(), "undefined_view", "its SQL reads live.%s, which no flow defines: move the SQL to a transformation", upstream.viewName())
			}
		}
	}
	for _, n := range s.Nodes {
		if n.Role != Target && !used[n] && !defined[n] {
			report.warn(n.place(), "unused_node", "nothing reads it, so it is left out of the flow spec")
		}
	}
}
