package pipeline

import (
	"cmp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

const nodespecType = "nodespec"

// MaxNodes bounds a spec. Every transformation's flow carries every source, so the work grows faster than the nodes.
const MaxNodes = 1000

// Role is a node's part in the graph.
type Role string

// The roles.
const (
	Source         Role = "source"
	Transformation Role = "transformation"
	Target         Role = "target"
)

// Spec is a nodespec, read as far as it could be.
type Spec struct {
	ID, Group string
	Nodes     []*Node
	// header holds the keys other than nodes.
	header rules.Value
	byName map[string]*Node
}

// Node is a source, a transformation or a target.
type Node struct {
	Name string
	Role Role
	// Type is its source_type, transformation_type or target_type.
	Type   string
	Line   int
	Config rules.Value
	Inputs []Input
	// Written is all of the node as the spec has it.
	Written rules.Value

	// Upstream lists the nodes of the spec that it reads.
	Upstream []*Node
	// sql is its SQL, from the spec or from a file. sqlKnown is false if that file is not at hand.
	sql      string
	sqlKnown bool
	// internal is the streaming target whose table a delta source reads.
	internal *Node
	// namesake marks a source that only shares its table's name with a target that it feeds.
	namesake bool
}

// Input is an item of input_flows. Flow is "" unless the name is pinned.
type Input struct {
	Node, Flow string
	Line       int
}

func (n *Node) place() place { return place{n.Name, n.Line} }

// Node finds a node by its name.
func (s *Spec) Node(name string) *Node { return s.byName[name] }

// IsSink reports whether a target is anything but a Delta table.
func (n *Node) IsSink() bool { return n.Role == Target && n.Type != "delta" }

// IsMaterialized reports whether a target is a materialized view.
func (n *Node) IsMaterialized() bool {
	return n.Role == Target && n.Config.Get("table_type").Text == "mv"
}

func (n *Node) isStreaming() bool { return n.Role == Target && !n.IsMaterialized() }

func (n *Node) isEnabled() bool { return orElse(n.Written.Get("enabled"), rules.Bool(true)).IsTrue() }

// Table is the table that a target writes or a delta source reads, or a sink's name.
func (n *Node) Table() string {
	if n.IsSink() {
		return cmp.Or(n.Config.Get("name").Text, n.Name)
	}
	return n.Config.Get("table").Text
}

// Database is the schema of a node's table, as it is written, or "".
func (n *Node) Database() string { return n.Config.Get("database").Text }

// viewName is what a source or a transformation is called in SQL, after "live.".
func (n *Node) viewName() string {
	return cmp.Or(n.Written.Get("output_view_name").Text, "v_"+strings.TrimPrefix(n.Name, "v_"))
}

func (s *Spec) nodesWhere(keep func(*Node) bool) (found []*Node) {
	for _, n := range s.Nodes {
		if keep(n) {
			found = append(found, n)
		}
	}
	return found
}

func (s *Spec) inRole(role Role) []*Node {
	return s.nodesWhere(func(n *Node) bool { return n.Role == role })
}

var camelHeader = map[string]string{"dataFlowId": "data_flow_id", "dataFlowGroup": "data_flow_group", "dataFlowType": "data_flow_type", "dataFlowVersion": "data_flow_version"}

func snakeHeader(document rules.Value) rules.Value {
	for camel, snake := range camelHeader {
		document = renamed(document, camel, snake)
	}
	return document
}

// Read checks a nodespec. It returns a graph even if there are errors, so that they can be shown on it.
func Read(document rules.Value, folder Folder) (*Spec, Report) {
	var report Report
	top := checker{report: &report, place: place{line: document.Line}}
	if has(document, "flowGroups") && !has(document, "nodes") {
		report.fail(top.place, "lowered_spec", "this is a flow spec that was lowered from a nodespec: give the nodespec itself")
		report.Add(Report{})
		return &Spec{}, report
	}
	document = top.check(specShape, snakeHeader(document))
	spec := &Spec{ID: document.Get("data_flow_id").Text, Group: document.Get("data_flow_group").Text, header: without(document, "nodes"), byName: map[string]*Node{}}
	written := document.Get("nodes")
	switch {
	case len(written.Items) > MaxNodes:
		report.fail(top.at(written), "too_large", "a spec may have at most %d nodes, and this one has %d", MaxNodes, len(written.Items))
	case len(written.Items) == 0:
		report.fail(top.at(written), "no_nodes", "the spec has no nodes")
	default:
		for _, item := range written.Items {
			spec.add(readNode(item, &report), &report)
		}
		spec.link(folder)
		spec.checkGraph(&report)
		spec.checkFiles(folder, &report)
	}
	report.Add(Report{})
	return spec, report
}

func readNode(written rules.Value, report *Report) *Node {
	n := &Node{Name: written.Get("name").Text, Role: Role(written.Get("node_type").Text), Line: written.Line, Written: written}
	n.Type, n.Config = written.Get(string(n.Role)+"_type").Text, renamed(written.Get("config"), "input", "input_flows")
	if n.Role == Target {
		n.Type = cmp.Or(n.Type, "delta")
	}
	c := checker{report: report, place: n.place()}
	c.check(nodeShape(n.Role), written)
	if written.Kind == rules.MapValue && (n.Config.Kind == rules.MapValue || n.Config.Kind == rules.Absent) {
		c.in("config", n.Config).check(n.configShape(), orElse(n.Config, rules.Map()))
	}
	if n.Role == Target {
		n.Inputs = lists.Map(n.Config.Get("input_flows").Items, func(item rules.Value) Input {
			return Input{cmp.Or(item.Get("view").Text, item.Text), item.Get("flow").Text, cmp.Or(item.Line, n.Line)}
		})
	}
	return n
}

func (s *Spec) add(n *Node, report *Report) {
	if first := s.byName[n.Name]; first != nil {
		report.fail(n.place(), "duplicate_node", "the node on line %d has this name too", first.Line)
	} else if n.Name != "" {
		s.Nodes, s.byName[n.Name] = append(s.Nodes, n), n
	}
}
