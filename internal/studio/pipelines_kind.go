package studio

import (
	"context"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/pipeline"
)

// pipelineKind plugs pipelines into the lifecycle.
type pipelineKind struct {
	// Read returns the pipeline that a version holds.
	Read func(rules.Version) pipeline.Pipeline
}

func newPipelineKind() *pipelineKind {
	return &pipelineKind{byVersion(256, func(body string) pipeline.Pipeline { return pipeline.Open(pipeline.FromBody(body)) })}
}

// prepare opens no table, since a pipeline comes before those that it writes.
func (k *pipelineKind) prepare(_ context.Context, _ rules.Caller, contents []rules.Content) []prepared {
	return lists.Map(contents, func(given rules.Content) prepared {
		content, err := pipeline.Open(pipeline.FromBody(given.Body)).Content()
		return prepared{Content: content, err: err}
	})
}

// mayMove allows any table, since the targets are what is reviewed.
func (k *pipelineKind) mayMove(context.Context, rules.Version, rules.TableName) error { return nil }

func (k *pipelineKind) impact(context.Context, rules.Caller, rules.Version, rules.Version, extent) (rules.Impact, error) {
	return rules.Impact{}, rules.Errorf(rules.ErrInvalid, "A pipeline is not run here. Its page counts the rows that each target's expectations would drop.")
}

// fields has a field for each node, expectation and other file, so that any of them can be commented on.
func (k *pipelineKind) fields(version rules.Version) (fields []rules.FieldChange) {
	add := func(key, label, text string) {
		fields = append(fields, rules.FieldChange{Key: key, Label: label, After: strings.TrimSpace(text)})
	}
	read := k.Read(version)
	add("header", "Spec", read.Header())
	add("schema", "Default schema", read.Schema)
	for _, name := range slices.Sorted(maps.Keys(read.Tokens)) {
		add("token."+name, "{"+name+"}", read.Tokens[name])
	}
	for _, n := range read.Nodes {
		add("node."+n.Name, n.Name, n.Text())
		expectations, _ := n.Expectations(read.Files)
		for _, e := range pipeline.Enabled(expectations) {
			add("expectation."+n.Name+"."+e.Name, n.Name+": "+e.Name, string(e.Action)+": "+e.Constraint)
		}
	}
	for _, path := range read.Paths() {
		if path != read.SpecFile() && !strings.HasPrefix(path, pipeline.ExpectationsFolder+"/") {
			add("file."+path, path, read.Files[path])
		}
	}
	return fields
}
