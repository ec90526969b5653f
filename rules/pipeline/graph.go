package pipeline

import (
	"slices"
	"strings"
)

func (n *Node) reads(other *Node) {
	if other != nil && !slices.Contains(n.Upstream, other) {
		n.Upstream = append(n.Upstream, other)
	}
}

// link works out what each node reads.
func (s *Spec) link(folder Folder) {
	live := map[string][]*Node{}
	for _, n := range s.Nodes {
		n.sql, n.sqlKnown = n.Config.Get("sql_statement").Text, true
		if n.SQLFile() != "" {
			n.sql, n.sqlKnown = folder.Read(n.SQLFile())
		}
		name := strings.ToLower(n.liveName())
		live[name] = append(live[name], n)
	}
	sources := s.inRole(Source)
	for _, n := range s.Nodes {
		for _, input := range n.Inputs {
			n.reads(s.byName[input.Node])
		}
		for _, name := range n.liveNames() {
			for _, other := range live[strings.ToLower(name)] {
				n.reads(other)
			}
		}
		if n.Role == Transformation && n.Type == "python" && len(sources) > 0 {
			n.reads(sources[0])
		}
	}
	s.linkTables(sources)
}

// linkTables points each delta source at the targets that write its table.
func (s *Spec) linkTables(sources []*Node) {
	writers := map[string][]*Node{}
	for _, target := range s.nodesWhere(func(n *Node) bool { return n.Role == Target && !n.IsSink() }) {
		writers[target.Table()] = append(writers[target.Table()], target)
	}
	sources = slices.DeleteFunc(slices.Clone(sources), func(n *Node) bool { return n.Type != "delta" || writers[n.Table()] == nil })
	// Those that name another schema come last, so that the path from them to a namesake is known by then.
	for _, sure := range []bool{true, false} {
		for _, source := range sources {
			targets := writers[source.Table()]
			if (source.Database() == "" || source.Database() == targets[0].Database()) != sure {
				continue
			}
			if slices.ContainsFunc(targets, func(target *Node) bool { return s.feeds(source, target, !sure) }) {
				source.namesake = true
			} else if source.Database() == "" || targets[0].Database() == "" || sure {
				for _, target := range targets {
					source.reads(target)
				}
				if targets[0].isStreaming() {
					source.internal = targets[0]
				}
			}
		}
	}
}

// feeds reports whether a source's rows reach a target. With far, that may be through other tables,
// or through SQL that is not at hand.
func (s *Spec) feeds(source, target *Node, far bool) bool {
	seen := map[*Node]bool{}
	var reaches func(n *Node) bool
	reaches = func(n *Node) bool {
		if seen[n] || n != target && n.Role == Target && !far {
			return false
		}
		seen[n] = true
		return n == source || far && !n.sqlKnown || slices.ContainsFunc(n.Upstream, reaches)
	}
	return reaches(target)
}

// cycle returns the nodes of one loop in the order that rows would go round it, or nil.
func (s *Spec) cycle() []*Node {
	var path []*Node
	onPath, done := map[*Node]bool{}, map[*Node]bool{}
	var visit func(n *Node) []*Node
	visit = func(n *Node) []*Node {
		if onPath[n] {
			loop := append(slices.Clone(path[slices.Index(path, n):]), n)
			slices.Reverse(loop)
			return loop
		} else if done[n] {
			return nil
		}
		path, onPath[n] = append(path, n), true
		for _, upstream := range n.Upstream {
			if loop := visit(upstream); loop != nil {
				return loop
			}
		}
		path, onPath[n], done[n] = path[:len(path)-1], false, true
		return nil
	}
	for _, n := range s.Nodes {
		if loop := visit(n); loop != nil {
			return loop
		}
	}
	return nil
}

// streamingOrder returns the main streaming target, the others, and the terminal ones among all.
func (s *Spec) streamingOrder() (main *Node, others, terminals []*Node) {
	streaming := s.nodesWhere((*Node).isStreaming)
	if len(streaming) == 1 {
		return streaming[0], nil, streaming
	}
	named, read := map[string]bool{}, map[string]bool{}
	for _, n := range s.Nodes {
		for _, input := range n.Inputs {
			named[input.Node] = true
		}
		if n.Role == Source && !n.namesake && n.Table() != "" {
			read[n.Table()] = true
		}
	}
	for _, target := range streaming {
		if named[target.Name] || !target.IsSink() && read[target.Table()] {
			others = append(others, target)
		} else {
			terminals = append(terminals, target)
		}
	}
	if len(terminals) == 0 {
		return nil, others, nil
	}
	return terminals[len(terminals)-1], append(others, terminals[:len(terminals)-1]...), terminals
}
