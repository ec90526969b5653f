package handlers

import (
	"cmp"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/pipeline"
	"dqstudio/views"
)

const defaultPipelineSchema = rules.DefaultCatalog + "." + rules.DefaultSchema

// startingSchema is one in which the caller may save a pipeline.
func startingSchema(caller rules.Caller) string {
	scopes := caller.Scopes(rules.MayAuthor)
	if len(scopes) == 0 || caller.Can(rules.MayAuthor, rules.Scope{Catalog: rules.DefaultCatalog, Schema: rules.DefaultSchema}) {
		return defaultPipelineSchema
	}
	return rules.JoinName(scopes[0].Catalog, cmp.Or(scopes[0].Schema, rules.DefaultSchema))
}

func (s *Server) newPipeline(c echo.Context) error {
	flow := pipeline.Dataflow{Files: pipeline.StarterFiles(c.QueryParam("template")), Schema: startingSchema(callerOf(c.Request().Context()))}
	if len(flow.Files) == 0 {
		flow.Files[path.Join(pipeline.SpecFolder, "pipeline_main.yaml")] = ""
	}
	return s.render(c, views.PipelineEditor(s.pipelineForm(rules.Document{}, 0, flow)))
}

func (s *Server) editPipeline(c echo.Context) error {
	d, err := s.documentInPath(c, rules.KindPipeline)
	if err != nil {
		return err
	}
	return s.render(c, views.PipelineEditor(s.pipelineForm(d, d.Current.Number, pipeline.FromBody(d.Current.Body))))
}

func (s *Server) pipelineForm(edited rules.Document, seen int, flow pipeline.Dataflow) views.PipelineForm {
	form := views.PipelineForm{Pipeline: pipeline.Open(flow), Edited: edited, Seen: seen}
	if live, ok := edited.Live(); ok && len(form.Report.Errors) == 0 {
		form.Renames = pipeline.Compare(s.Pipelines.Read(live), form.Pipeline).Renames
	}
	return form
}

// typedDataflow reads the editor's form, with any files that are being uploaded.
func typedDataflow(c echo.Context) (flow pipeline.Dataflow, err error) {
	var uploads []pipeline.Upload
	for _, header := range chosenFiles(c, "upload") {
		content, err := readUpload(header)
		if err != nil {
			return flow, err
		}
		uploads = append(uploads, pipeline.Upload{Name: header.Filename, Content: content})
	}
	flow = pipeline.Dataflow{Files: pipeline.Files{}, Schema: strings.TrimSpace(c.FormValue("schema")), Tokens: map[string]string{}}
	paths, contents := values(c, "path"), values(c, "content")
	for i := range min(len(paths), len(contents)) {
		flow.Files[paths[i]] = contents[i]
	}
	for field := range c.Request().Form {
		if name, ok := strings.CutPrefix(field, views.TokenFieldPrefix); ok {
			flow.Tokens[name] = strings.TrimSpace(c.FormValue(field))
		}
	}
	return flow.With(uploads)
}

// typedPipeline is the editor's form, with the pipeline that it edits, if any.
func (s *Server) typedPipeline(c echo.Context) (flow pipeline.Dataflow, edited rules.Document, err error) {
	if flow, err = typedDataflow(c); err == nil && c.FormValue("id") != "" {
		ctx, caller := who(c)
		edited, err = s.Reviews.GetOf(ctx, caller, rules.KindPipeline, c.FormValue("id"))
	}
	return flow, edited, err
}

func (s *Server) previewPipeline(c echo.Context) error {
	flow, edited, err := s.typedPipeline(c)
	if err != nil {
		return err
	}
	return s.render(c, views.PipelinePreview(s.pipelineForm(edited, 0, flow)))
}

func (s *Server) changePipelineFiles(c echo.Context) error {
	flow, edited, err := s.typedPipeline(c)
	if err != nil {
		return err
	}
	var notes []pipeline.Finding
	switch query := c.QueryParams(); {
	case query.Has("template"):
		flow.Files = pipeline.StarterFiles(query.Get("template"))
	case query.Has("remove"):
		delete(flow.Files, query.Get("remove"))
	case query.Has("add") && path.Ext(query.Get("add")) == "": // a folder of expectations
		flow.Files[path.Join(query.Get("add"), "main_expectations.yaml")] = ""
	case query.Has("add"):
		flow.Files[query.Get("add")] += ""
	case query.Has("migrate"):
		legacy := pipeline.Open(flow)
		flow, err = legacy.WithMigrated(numberValue(c, "migrate"))
		notes = legacy.Report.Losses()
	}
	// The schema may still be wrong here: saving checks that.
	if err = cmp.Or(err, flow.CheckFiles()); err != nil {
		return err
	}
	form := s.pipelineForm(edited, numberValue(c, "version"), flow)
	form.Notes = notes
	return s.render(c, views.PipelineFormPart(form))
}

func (s *Server) savePipeline(c echo.Context) error {
	flow, err := typedDataflow(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	target := studio.Target{ID: c.FormValue("id"), Seen: numberValue(c, "version")}
	d, err := s.Pipelines.Save(ctx, caller, target, flow, rules.SourceEditor, submission(c))
	if err != nil {
		return err
	} else if d.Status == rules.StatusPending {
		return s.done(c, views.DocumentURL(d), "Submitted for review.")
	}
	return s.done(c, views.DocumentURL(d), "Saved as a draft.")
}
