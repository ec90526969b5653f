package pipeline

import (
	"cmp"
	"slices"
	"strconv"
)

// The types of flow.
const (
	appendView       = "append_view"
	appendSQL        = "append_sql"
	mergeFlow        = "merge"
	materializedView = "materialized_view"
)

// Flow writes one input to a target. The engine knows it by its name, and reloads everything if that changes.
type Flow struct {
	Name, Type string
	// Input is nil for a historical snapshot.
	Input, Target *Node
	// sourceView is the view or table that it reads, and views are those that it needs.
	sourceView string
	views      []*Node
	line       int
}

// Flows lists the flows of a spec that has no errors: the streaming ones, then the materialized views'.
func (s *Spec) Flows() []Flow {
	flows := s.streamingFlows()
	for _, target := range s.nodesWhere(func(n *Node) bool { return n.IsMaterialized() && len(n.Inputs) > 0 }) {
		flows = append(flows, s.materializedFlow(target))
	}
	return flows
}

func (s *Spec) streamingFlows() (flows []Flow) {
	main, others, _ := s.streamingOrder()
	if main == nil {
		return nil
	}
	var tables []string
	groups := map[string][]*Node{}
	for _, target := range append(others, main) {
		if groups[target.Table()] == nil {
			tables = append(tables, target.Table())
		}
		groups[target.Table()] = append(groups[target.Table()], target)
	}
	numbered := func(name string) string { return "f_" + name + "_" + strconv.Itoa(len(flows)) }
	for _, table := range tables {
		for _, target := range groups[table] {
			if len(target.Inputs) == 0 && target.isSnapshot() {
				flows = append(flows, Flow{Name: numbered(target.Name), Type: mergeFlow, Target: target, line: target.Line})
			}
			for _, input := range target.Inputs {
				flows = append(flows, s.streamingFlow(cmp.Or(input.Flow, numbered(input.Node)), input, target))
			}
		}
	}
	return flows
}

func (s *Spec) streamingFlow(name string, input Input, target *Node) Flow {
	from := s.byName[input.Node]
	flow := Flow{Name: name, Type: appendView, Input: from, Target: target, line: input.Line}
	if has(target.Config, "cdc_settings") || target.isSnapshot() {
		flow.Type = mergeFlow
	}
	switch {
	case flow.Type == appendView && from.Role == Source && from.Type == "sql":
		flow.Type = appendSQL
	case from.Role == Target, from.internal != nil && !from.isShaped():
		flow.sourceView = from.Table()
	default:
		flow.sourceView, flow.views = from.viewName(), s.viewsFor(from)
	}
	return flow
}

func (s *Spec) materializedFlow(target *Node) Flow {
	input := target.Inputs[0]
	from := s.byName[input.Node]
	return Flow{cmp.Or(input.Flow, "f_"+target.Table()), materializedView, from, target, from.viewName(), s.viewsFor(from), input.Line}
}

// isShaped reports whether a source does more than read its table.
func (n *Node) isShaped() bool {
	return n.Config.Get("cdf_enabled").IsTrue() || slices.ContainsFunc(
		[]string{"python_transform", "select_exp", "where_clause", "reader_options", "cdf_change_type_override"},
		func(name string) bool { return unlessEmpty(n.Config.Get(name)).IsSet() })
}

// viewsFor lists an input's own view and those that it reads. A transformation gets every source.
func (s *Spec) viewsFor(input *Node) []*Node {
	views, listed := []*Node{input}, map[*Node]bool{input: true}
	add := func(nodes []*Node) {
		for _, n := range nodes {
			if n.Role != Target && !listed[n] {
				views, listed[n] = append(views, n), true
			}
		}
	}
	if input.Role == Transformation {
		add(s.inRole(Source))
	}
	for i := 0; i < len(views) && input.Role != Target; i++ {
		add(views[i].Upstream)
		if views[i].Role == Transformation && !views[i].sqlKnown {
			// Its SQL is not at hand, so it may read any transformation that nothing else is known to.
			add(s.nodesWhere(func(n *Node) bool { return n.Role == Transformation && !s.isInput(n) }))
		}
	}
	return views
}

func (s *Spec) isInput(n *Node) bool {
	return slices.ContainsFunc(s.Nodes, func(target *Node) bool { return target.Role == Target && slices.Contains(target.Upstream, n) })
}
