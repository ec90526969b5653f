package pipeline

import (
	"fmt"
	"slices"

	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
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
	return fmt.Sprint(dqx.PythonJSON(n.Written), expectations, lists.Map(n.Files(), func(name string) string { return p.Files[name] }))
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

// renames pairs each earlier flow with one into the same table: the same in all, or else of its input,
// or else of its name, or else any that is left, since its input may have been renamed with it.
func renames(before, after []Flow) []Rename {
	found := []Rename{}
	for _, same := range []struct{ input, name bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		before = slices.DeleteFunc(before, func(old Flow) bool {
			i := slices.IndexFunc(after, func(f Flow) bool {
				return (!same.name || f.Name == old.Name) && (!same.input || f.inputName() == old.inputName()) && f.Target.Table() == old.Target.Table()
			})
			if i < 0 {
				return false
			} else if after[i].Name != old.Name {
				found = append(found, Rename{old.Target.Table(), after[i].inputName(), old.Name, after[i].Name})
			}
			after = slices.Delete(after, i, i+1)
			return true
		})
	}
	return found
}
