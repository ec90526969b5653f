package pipeline

import (
	"fmt"
	"slices"

	"dqstudio/rules/dqx"
)

// Mark is how a node differs from the one of its name in an earlier version.
type Mark string

// The marks. A node that is the same has none.
const (
	Added   Mark = "added"
	Removed Mark = "removed"
	Changed Mark = "changed"
)

// Difference is what a new version of a pipeline changes.
type Difference struct {
	Nodes   map[string]Mark `json:"nodes"`
	Renames []Rename        `json:"renamed_flows" nullable:"false"`
}

// Rename is a flow that goes on under another name. It loses its checkpoint, so its table needs a full refresh.
type Rename struct {
	Table  string `json:"table"`
	Input  string `json:"input"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Text is a node as YAML, whatever its spec is written in.
func (n *Node) Text() string { return dqx.DocumentYAML(without(n.Written, "name")) }

// Header is a spec's keys other than its nodes, as YAML.
func (s *Spec) Header() string { return dqx.DocumentYAML(s.header) }

func (p Pipeline) says(n *Node) string {
	expectations, _ := n.Expectations(p.Files)
	return fmt.Sprint(dqx.PythonJSON(n.Written), n.sql, expectations)
}

// Compare takes two pipelines that have no errors.
func Compare(before, after Pipeline) Difference {
	difference := Difference{map[string]Mark{}, renames(before.streamingFlows(), after.streamingFlows())}
	for _, n := range before.Nodes {
		difference.Nodes[n.Name] = Removed
	}
	for _, n := range after.Nodes {
		if old := before.Node(n.Name); old == nil {
			difference.Nodes[n.Name] = Added
		} else if difference.Nodes[n.Name] = Changed; before.says(old) == after.says(n) {
			delete(difference.Nodes, n.Name)
		}
	}
	return difference
}

func (f Flow) inputName() string {
	if f.Input == nil {
		return ""
	}
	return f.Input.Name
}

// renames pairs each flow that has gone with a new one into its table: of the same input if there is
// one, and else of any, since its input may have been renamed too.
func renames(before, after []Flow) []Rename {
	found := []Rename{}
	gone, arrived := lacking(before, after), lacking(after, before)
	for _, sameInput := range []bool{true, false} {
		gone = slices.DeleteFunc(gone, func(old Flow) bool {
			i := slices.IndexFunc(arrived, func(f Flow) bool {
				return f.Target.Table() == old.Target.Table() && (!sameInput || f.inputName() == old.inputName())
			})
			if i >= 0 {
				found = append(found, Rename{old.Target.Table(), arrived[i].inputName(), old.Name, arrived[i].Name})
				arrived = slices.Delete(arrived, i, i+1)
			}
			return i >= 0
		})
	}
	return found
}

func lacking(flows, others []Flow) []Flow {
	type key struct{ table, name string }
	known := map[key]bool{}
	for _, f := range others {
		known[key{f.Target.Table(), f.Name}] = true
	}
	return slices.DeleteFunc(slices.Clone(flows), func(f Flow) bool { return known[key{f.Target.Table(), f.Name}] })
}
