package handlers

import (
	"cmp"
	"context"
	"net/http"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/pipeline"
)

// PipelineResource is a pipeline, showing its newest version.
type PipelineResource struct {
	Reviewed
	DataFlowID string   `json:"data_flow_id"`
	Tables     []string `json:"tables" doc:"Those that it writes."`
}

func pipelineResource(d rules.Document) PipelineResource {
	return PipelineResource{reviewed(d), d.Current.Title, lists.Map(d.Current.Tables, rules.TableName.String)}
}

// PipelineFiles is a dataflow's folder.
type PipelineFiles struct {
	_     struct{}       `additionalProperties:"true"`
	Files pipeline.Files `json:"files" doc:"Each file's text by its path, such as dataflowspec/orders_main.yaml or dml/orders.sql."`
}

// PipelineText is a dataflow, and where its tables are in the studio.
type PipelineText struct {
	_ struct{} `additionalProperties:"true"`
	PipelineFiles
	Schema string            `json:"schema,omitempty" doc:"catalog.schema, for the tables whose spec names none."`
	Tokens map[string]string `json:"tokens,omitempty" doc:"Values of the {tokens} in tables' names and expectations."`
}

// PipelineDetails is a pipeline with its files, and what its open change does to the live version.
type PipelineDetails struct {
	PipelineResource
	PipelineText
	Warnings []pipeline.Finding  `json:"warnings" nullable:"false"`
	Changes  pipeline.Difference `json:"changes"`
}

// PipelineEdit is the body that adds a version.
type PipelineEdit struct {
	_ struct{} `additionalProperties:"true"`
	PipelineText
	Version int    `json:"version,omitempty" doc:"The version that was edited."`
	Submit  bool   `json:"submit,omitempty"`
	Comment string `json:"comment,omitempty"`
}

func (a api) addPipelines() {
	serve(a, endpoint{"GET /pipelines", rules.MayView, "list-pipelines", "List pipelines"}, a.listPipelines)
	serveAs(a, http.StatusCreated, endpoint{"POST /pipelines", rules.MayAuthor, "create-pipeline", "Save a new pipeline"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body PipelineEdit }) (*answer[PipelineDetails], error) {
			return a.savePipeline(ctx, caller, "", in.Body)
		})
	serve(a, endpoint{"PUT /pipelines/{id}", rules.MayAuthor, "edit-pipeline", "Save a new version"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			Body PipelineEdit
		}) (*answer[PipelineDetails], error) {
			return a.savePipeline(ctx, caller, in.ID, in.Body)
		})
	serve(a, endpoint{"GET /pipelines/{id}", rules.MayView, "get-pipeline", "Get a pipeline"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*answer[PipelineDetails], error) {
			return a.pipelineDetails(a.Reviews.GetOf(ctx, caller, rules.KindPipeline, in.ID))
		})
	serve(a, endpoint{"GET /pipelines/{id}/export", rules.MayView, "export-pipeline", "Download a pipeline's folder as a zip"}, a.exportPipeline)
	addSteps(a, rules.KindPipeline, plainly(pipelineResource))
	a.addSpecTools()
	a.addExpectations()
	serve(a, endpoint{"GET /lineage", rules.MayView, "get-lineage", "List what is upstream and downstream of a table"}, a.getLineage)
}

func (a api) listPipelines(ctx context.Context, caller rules.Caller, in *struct {
	Paging
	ByStatus
	Text string `query:"q"`
}) (*answer[List[PipelineResource]], error) {
	page, err := a.Reviews.List(ctx, caller, rules.KindPipeline, rules.DocumentFilter{Status: in.Status, Text: in.Text, Paging: in.parse()})
	return listOf(page, pipelineResource), err
}

func (a api) pipelineDetails(d rules.Document, err error) (*answer[PipelineDetails], error) {
	if err != nil {
		return nil, err
	}
	read := a.Pipelines.Read(d.Current)
	live, _ := d.Live()
	text := PipelineText{PipelineFiles: PipelineFiles{Files: read.Files}, Schema: read.Schema, Tokens: read.Tokens}
	return &answer[PipelineDetails]{PipelineDetails{pipelineResource(d), text, read.Report.Warnings, a.Pipelines.Difference(live, d.Current)}}, nil
}

func (a api) savePipeline(ctx context.Context, caller rules.Caller, id string, edit PipelineEdit) (*answer[PipelineDetails], error) {
	flow := pipeline.Dataflow{Files: edit.Files, Schema: cmp.Or(edit.Schema, defaultPipelineSchema), Tokens: edit.Tokens}
	submission := studio.Submission{Submit: edit.Submit, Comment: edit.Comment}
	return a.pipelineDetails(a.Pipelines.Save(ctx, caller, studio.Target{ID: id, Seen: edit.Version}, flow, rules.SourceAPI, submission))
}

func (a api) exportPipeline(ctx context.Context, caller rules.Caller, in *struct {
	AtVersion
	Lowered bool `query:"lowered" doc:"With flow specs in place of the nodespec."`
}) (*download, error) {
	_, version, err := a.Reviews.Version(ctx, caller, rules.KindPipeline, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	return pipelineDownload(a.Pipelines.Read(version), in.Lowered)
}
