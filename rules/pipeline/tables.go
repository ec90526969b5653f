package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func qualified(config rules.Value) string {
	return strings.TrimPrefix(config.Get("database").Text+"."+config.Get("table").Text, ".")
}

// TableOf is the studio's table that a target writes or a delta source reads, or the zero name.
func (p Pipeline) TableOf(n *Node) rules.TableName {
	if n.Type != "delta" {
		return rules.TableName{}
	} else if n.Role == Source && n.Database() == "" && len(n.Upstream) > 0 {
		n = n.Upstream[0]
	}
	return p.locate(qualified(n.Config))
}

// written lists a target's tables as the spec has them: its own or its delta sink's, and its quarantine.
func (n *Node) written() (names []string) {
	if n.Role == Target && n.Type == "delta" {
		names = append(names, qualified(n.Config))
	} else if table := n.sinkOptions().Get("tableName").Text; table != "" {
		names = append(names, table)
	}
	if enabled, mode := n.Quality(); enabled && mode == QuarantineTable {
		target := n.Config.Get("data_quality").Get("quarantine").Get("target")
		names = append(names, cmp.Or(target.Get("table").Text, qualified(target.With("table", rules.Text(n.Table()+"_quarantine")))))
	}
	return names
}

// read lists the tables that a node itself names, as the spec has them, other than through another node.
func (n *Node) read() []string {
	if n.Role == Source && n.Type == "delta" {
		return []string{qualified(n.Config)}
	}
	names := append(lists.Map(n.Config.Get("sources").Items, qualified), qualified(n.Config.Get("cdc_snapshot_settings").Get("source")))
	return slices.DeleteFunc(append(names, n.readNames()...), func(name string) bool {
		return name == "" || n.isUpstream(strings.TrimPrefix(strings.ToLower(name), "live."))
	})
}

func (p Pipeline) locateAll(names []string) []rules.TableName {
	return slices.DeleteFunc(lists.Map(names, p.locate), rules.TableName.IsZero)
}

// Links says which tables each target's are built from.
func (p Pipeline) Links() (links []rules.Link) {
	for _, target := range p.inRole(Target) {
		read := rules.NamedTables{}.With(p.locateAll(target.read())...)
		behind, seen := slices.Clone(target.Upstream), map[*Node]bool{}
		for i := 0; i < len(behind); i++ {
			if n := behind[i]; n.Type == "delta" {
				read = read.With(p.TableOf(n))
			} else if !seen[n] {
				read, behind, seen[n] = read.With(p.locateAll(n.read())...), append(behind, n.Upstream...), true
			}
		}
		for _, to := range p.locateAll(target.written()) {
			for _, from := range read {
				if !from.IsZero() && !from.Is(to) {
					links = append(links, rules.Link{From: from, To: to})
				}
			}
		}
	}
	return links
}

// TokenNames lists the tokens that the studio needs values for, to find tables and try expectations.
func (p Pipeline) TokenNames() []string {
	names := slices.Collect(maps.Keys(p.Tokens))
	for _, n := range p.Nodes {
		texts := append(n.written(), n.read()...)
		expectations, _ := n.Expectations(p.Files)
		for _, e := range expectations {
			texts = append(texts, notCode.ReplaceAllString(e.Constraint, ""))
		}
		for _, token := range placeholder.FindAllString(strings.Join(texts, " "), -1) {
			if token[0] != '$' {
				names = append(names, strings.Trim(token, "{}"))
			}
		}
	}
	return lists.Set(names)
}
