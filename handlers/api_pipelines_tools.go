package handlers

import (
	"context"
	"encoding/json"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/pipeline"
)

// SpecReport is what became of a spec that is not saved.
type SpecReport struct {
	Valid bool `json:"valid"`
	pipeline.Report
	Specs []json.RawMessage `json:"specs,omitempty" doc:"The lowered or migrated specs, unless there is an error."`
}

type specRequest struct {
	Unpinned bool `query:"no_pin_flows" doc:"In a migration, leave the flows' names out."`
	Body     PipelineFiles
}

func (a api) addSpecTools() {
	add := func(name, summary string, process func(rules.Value, *specRequest) ([]rules.Value, pipeline.Report)) {
		serve(a, endpoint{"POST /pipelines/" + name, rules.MayView, name + "-pipeline", summary}, func(_ context.Context, _ rules.Caller, in *specRequest) (*answer[SpecReport], error) {
			flow := pipeline.Dataflow{Files: in.Body.Files}
			if err := flow.CheckFiles(); err != nil {
				return nil, err
			}
			document, err := pipeline.Parse(flow.SpecFile(), flow.Files[flow.SpecFile()])
			if err != nil {
				return &answer[SpecReport]{SpecReport{Report: pipeline.Unreadable(err)}}, nil
			}
			specs, report := process(document, in)
			result := SpecReport{Valid: len(report.Errors) == 0, Report: report}
			if result.Valid {
				result.Specs = lists.Map(specs, func(spec rules.Value) json.RawMessage { return pipeline.JSON(spec) })
			}
			return &answer[SpecReport]{result}, nil
		})
	}
	add("validate", "Check a spec of any type", func(document rules.Value, in *specRequest) ([]rules.Value, pipeline.Report) {
		return nil, pipeline.Validate(document, in.Body.Files)
	})
	add("lower", "Turn a nodespec into flow specs", func(document rules.Value, in *specRequest) ([]rules.Value, pipeline.Report) {
		return pipeline.Lower(document, in.Body.Files)
	})
	add("migrate", "Turn a legacy spec into nodespecs", func(document rules.Value, in *specRequest) ([]rules.Value, pipeline.Report) {
		return pipeline.Migration{Folder: in.Body.Files, Unpinned: in.Unpinned}.Migrate(document)
	})
}

// TargetAt names a target of a version of a pipeline.
type TargetAt struct {
	AtVersion
	Target string `path:"target" doc:"The node's name."`
}

// TallyResource is a count of rows, to poll until it has ended.
type TallyResource struct {
	StartedRun
	Error  string          `json:"error,omitempty"`
	Counts *pipeline.Tally `json:"counts,omitempty"`
}

// TableExpectations is a table's live rules as an expectations file.
type TableExpectations struct {
	File    json.RawMessage  `json:"file"`
	LeftOut []pipeline.Unfit `json:"left_out" nullable:"false"`
}

func (a api) addExpectations() {
	serve(a, endpoint{"POST /pipelines/{id}/targets/{target}/rules", rules.MayAuthor, "import-expectations", "Save a target's expectations as draft rules"}, a.importExpectations)
	serve(a, endpoint{"POST /pipelines/{id}/targets/{target}/counts", rules.MayRead, "count-expectations", "Count the rows that a target's expectations would keep, drop or quarantine"}, a.countExpectations)
	serve(a, endpoint{"GET /pipeline-counts/{id}", rules.MayRead, "get-counts", "Get such a count"}, a.getTally)
	serve(a, endpoint{"GET /expectations", rules.MayView, "export-expectations", "Get a table's live rules as an expectations file"}, a.exportExpectations)
}

func (a api) importExpectations(ctx context.Context, caller rules.Caller, in *TargetAt) (*answer[List[RuleResource]], error) {
	_, version, err := a.Reviews.Version(ctx, caller, rules.KindPipeline, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	saved, err := a.Pipelines.ImportExpectations(ctx, caller, version, in.Target)
	return wholeList(saved, a.ruleResource), err
}

func (a api) countExpectations(ctx context.Context, caller rules.Caller, in *TargetAt) (*answer[TallyResource], error) {
	_, version, err := a.Reviews.Version(ctx, caller, rules.KindPipeline, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	run, err := a.Pipelines.Count(ctx, caller, version, in.Target)
	if err != nil {
		return nil, err
	}
	return a.getTally(ctx, caller, &ByID{ID: run.ID})
}

func (a api) getTally(ctx context.Context, caller rules.Caller, in *ByID) (*answer[TallyResource], error) {
	run, tally, err := a.Pipelines.Tally(ctx, caller, in.ID)
	resource := TallyResource{StartedRun: startedRun(run), Error: run.Error}
	if run.Status == rules.RunSuccess {
		resource.Counts = &tally
	}
	return &answer[TallyResource]{resource}, err
}

func (a api) exportExpectations(ctx context.Context, caller rules.Caller, in *OfTable) (*answer[TableExpectations], error) {
	table, err := requiredTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	all, leftOut, err := a.Pipelines.ExpectationsOf(ctx, caller, table)
	return &answer[TableExpectations]{TableExpectations{pipeline.JSON(pipeline.ExpectationsFile(all)), append([]pipeline.Unfit{}, leftOut...)}}, err
}
