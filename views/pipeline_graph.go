package views

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules/pipeline"
)

var roleIcons = map[pipeline.Role]string{pipeline.Source: "database", pipeline.Transformation: "code", pipeline.Target: "table-2"}

func nodeDetail(n *pipeline.Node) string {
	kind := strings.ReplaceAll(n.Type, "_", " ")
	switch {
	case n.Role == pipeline.Transformation:
		return map[string]string{"sql": "SQL", "python": "Python"}[n.Type]
	case n.Role == pipeline.Source && n.Type == "delta":
		return strings.TrimPrefix(n.Database()+"."+n.Table(), ".")
	case n.Role == pipeline.Source || n.IsSink():
		return kind
	case n.IsMaterialized():
		return "materialized view"
	case n.Config.Get("cdc_settings").IsSet():
		return "table, by CDC"
	case n.Config.Get("cdc_snapshot_settings").IsSet():
		return "table, by snapshots"
	}
	return "streaming table"
}

func pipelineNode(n *pipeline.Node) graphNode {
	node := graphNode{title: n.Name, detail: nodeDetail(n), icon: cmp.Or(roleIcons[n.Role], "circle-question-mark"), line: n.Line}
	node.about = n.Name + ": " + node.detail
	if n.Role == pipeline.Target {
		node.class, node.about = "target", node.about+" "+n.Table()
		if !strings.HasSuffix(n.Name, n.Table()) {
			node.detail = n.Table()
		}
	}
	return node
}

// pipelineGraph draws a pipeline with its problems and, if there is an earlier version, what differs from that.
func pipelineGraph(before, after pipeline.Pipeline, marks map[string]pipeline.Mark) (g graph) {
	places, nodes := map[string]int{}, slices.Clone(after.Nodes)
	for _, n := range before.Nodes {
		if marks[n.Name] == pipeline.Removed {
			nodes = append(nodes, n)
		}
	}
	for i, n := range nodes {
		node := pipelineNode(n)
		node.note = string(marks[n.Name])
		node.class += " " + node.note
		places[n.Name], g.nodes = i, append(g.nodes, node)
	}
	flag := func(findings []pipeline.Finding, noun, tone string) {
		counts := map[string]int{}
		for _, finding := range findings {
			if i, ok := places[finding.Node]; ok {
				counts[finding.Node]++
				node := &g.nodes[i]
				node.about += "\n" + capitalized(finding.Message)
				if marks[finding.Node] == "" {
					node.note, node.class = Counted(counts[finding.Node], noun), node.class+" "+tone
				}
			}
		}
	}
	flag(after.Report.Warnings, "warning", "warn")
	flag(after.Report.Errors, "error", "bad")

	was, is := edgesOf(before, places), edgesOf(after, places)
	for _, edge := range is {
		if len(before.Nodes) > 0 && !slices.Contains(was, edge) {
			edge.tone = string(pipeline.Added)
		}
		g.edges = append(g.edges, edge)
	}
	for _, edge := range was {
		if !slices.Contains(is, edge) {
			g.edges = append(g.edges, graphEdge{edge.from, edge.to, string(pipeline.Removed)})
		}
	}
	return g
}

func edgesOf(p pipeline.Pipeline, places map[string]int) (edges []graphEdge) {
	for _, n := range p.Nodes {
		for _, read := range n.Upstream {
			edges = append(edges, graphEdge{from: places[read.Name], to: places[n.Name]})
		}
	}
	return edges
}
