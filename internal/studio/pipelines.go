package studio

import (
	"cmp"
	"context"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/pipeline"
)

// Pipelines saves pipelines, and joins their targets to the rules. Reviews takes them from there.
type Pipelines struct {
	*pipelineKind
	reviews *Reviews
	rules   *Rules
	runs    *Runs
}

// TallyPath, followed by a slash and a run's id, shows what Count has found.
const TallyPath = "/pipeline-counts"

// Save proposes a version of the target or, if that has no id, a new pipeline.
func (p *Pipelines) Save(ctx context.Context, caller rules.Caller, target Target, flow pipeline.Dataflow, source rules.Source, submission Submission) (rules.Document, error) {
	content, err := pipeline.Open(flow).Content()
	switch {
	case err != nil:
	case target.ID == "":
		target.ID, target.Seen, err = rules.NewID(), 0, p.mustBeNew(ctx, caller, content)
	case target.Seen < 1:
		err = errNoVersion
	}
	if err != nil {
		return rules.Document{}, err
	}
	return Only(p.reviews.propose(ctx, caller, rules.KindPipeline, []proposal{{target, prepared{Content: content}, submission, source}}))
}

// mustBeNew keeps a second import from escaping the comparison with the first, and its warning of renamed flows.
func (p *Pipelines) mustBeNew(ctx context.Context, caller rules.Caller, content rules.Content) error {
	others, err := p.reviews.List(ctx, caller, rules.KindPipeline, rules.DocumentFilter{Text: content.Title})
	for _, other := range others.Items {
		if other.Current.Title == content.Title && slices.ContainsFunc(other.Current.Tables, func(t rules.TableName) bool { return slices.ContainsFunc(content.Tables, t.Is) }) {
			return rules.Errorf(rules.ErrConflict, "The pipeline %s is here already, with the id %s. Edit that one, and upload these files there.", content.Title, other.ID)
		}
	}
	return err
}

// Difference compares two versions. It is empty if there is no earlier one.
func (p *Pipelines) Difference(before, after rules.Version) pipeline.Difference {
	if before.Number == 0 {
		before = after
	}
	return pipeline.Compare(p.Read(before), p.Read(after))
}

// expecting finds a target that has a table and expectations.
func expecting(read pipeline.Pipeline, name string) (*pipeline.Node, error) {
	target, err := read.Target(name)
	switch {
	case err != nil:
	case read.TableOf(target).IsZero():
		err = rules.Errorf(rules.ErrInvalid, "%s has no table here. If its name holds a token, edit the pipeline and give that a value.", name)
	case len(read.Enabled(target)) == 0:
		err = rules.Errorf(rules.ErrInvalid, "%s has no expectations.", name)
	}
	return target, err
}

// ImportExpectations saves a target's expectations as draft rules, but for those that its table has.
func (p *Pipelines) ImportExpectations(ctx context.Context, caller rules.Caller, version rules.Version, name string) ([]rules.Document, error) {
	read := p.Read(version)
	target, err := expecting(read, name)
	if err != nil {
		return nil, err
	}
	table := read.TableOf(target)
	exported, _, err := p.ExpectationsOf(ctx, caller, table)
	if err != nil {
		return nil, err
	}
	list := lists.Map(slices.DeleteFunc(read.Enabled(target), func(e pipeline.Expectation) bool { return slices.Contains(exported, e) }), pipeline.Expectation.Rule)
	entries, err := p.rules.PreviewImport(ctx, caller, table, list)
	var problems rules.Problems
	for _, entry := range entries {
		for _, problem := range entry.Problems.Blocking() {
			problems = append(problems, rules.Problem{Message: entry.Name + ": " + problem.Message})
		}
	}
	if err = cmp.Or(err, problems.Err()); err != nil {
		return nil, err
	}
	return p.rules.Import(ctx, caller, table, list, ImportOptions{})
}

// Count starts to count the rows of a target's table that its expectations would keep, drop or quarantine.
func (p *Pipelines) Count(ctx context.Context, caller rules.Caller, version rules.Version, name string) (rules.Run, error) {
	read := p.Read(version)
	target, err := expecting(read, name)
	if err != nil {
		return rules.Run{}, err
	}
	request, err := p.rules.request(ctx, caller, read.TableOf(target), lists.Map(read.Enabled(target), pipeline.Expectation.CountingRule), extent{})
	if err != nil {
		return rules.Run{}, err
	}
	work := task{Title: "Counting every row", Table: request.Table.Name, ResultPath: TallyPath}
	return startTask(ctx, p.runs, caller, work, func(ctx context.Context, extent extent) (pipeline.Tally, error) {
		request.Examples, request.Progress = 0, extent.progress
		outcome, err := p.rules.run(ctx, request)
		return read.TallyOf(target, outcome.Result), err
	})
}

// Tally returns a run that Count started and, once that is done, what it found.
func (p *Pipelines) Tally(ctx context.Context, caller rules.Caller, runID string) (rules.Run, pipeline.Tally, error) {
	return taskResult[pipeline.Tally](ctx, p.runs, caller, runID)
}

// ExpectationsOf turns a table's live rules into expectations, and lists those that cannot be one.
func (p *Pipelines) ExpectationsOf(ctx context.Context, caller rules.Caller, name rules.TableName) ([]pipeline.Expectation, []pipeline.Unfit, error) {
	table, err := p.rules.tables.Describe(ctx, caller, name)
	if err != nil {
		return nil, nil, err
	}
	live, err := p.rules.liveByTable(ctx, caller, rules.DocumentFilter{Table: name})
	if err != nil || len(live) == 0 {
		return nil, nil, err
	}
	list, err := p.rules.asRun(ctx, name, table, live[0].rules)
	expectations, leftOut := pipeline.ExpectationsOf(table, list)
	return expectations, leftOut, err
}
