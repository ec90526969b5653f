package handlers

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/pipeline"
	"dqstudio/views"
)

func (s *Server) listPipelines(c echo.Context) error {
	ctx, caller := who(c)
	filter := rules.DocumentFilter{Text: c.QueryParam("q"), Status: rules.Status(c.QueryParam("status")), Paging: paging(c)}
	list, err := s.Reviews.List(ctx, caller, rules.KindPipeline, filter)
	if err != nil {
		return err
	}
	return s.render(c, views.Pipelines(list, c.QueryParams()))
}

func (s *Server) showPipeline(c echo.Context) error {
	review, err := s.reviewPage(c, rules.KindPipeline)
	if err != nil {
		return err
	}
	shown := s.Pipelines.Read(review.After)
	page := views.PipelinePage{ReviewPage: review, Shown: shown, Earlier: shown}
	if review.Before.Number > 0 {
		page.Earlier, page.Difference = s.Pipelines.Read(review.Before), s.Pipelines.Difference(review.Before, review.After)
	}
	return s.render(c, views.Pipeline(page))
}

func pipelineDownload(read pipeline.Pipeline, lowered bool) (*download, error) {
	name := pipeline.FileName(read.ID)
	if lowered {
		name += "-lowered"
	}
	content, err := read.Zip(lowered)
	return &download{ContentType: "application/zip", Disposition: attachment(name + ".zip"), Body: content}, err
}

func expectationsDownload(table rules.TableName, all []pipeline.Expectation) (*download, error) {
	if len(all) == 0 { // A pipeline would load an empty file, and check nothing.
		return nil, rules.Errorf(rules.ErrNotFound, "%s has no live rule that can be an expectation.", table)
	}
	name := pipeline.FileName(table.Table) + "_expectations.json"
	return &download{ContentType: "application/json", Disposition: attachment(name), Body: pipeline.JSON(pipeline.ExpectationsFile(all))}, nil
}

func (s *Server) exportPipeline(c echo.Context) error {
	version, err := s.versionInPath(c, rules.KindPipeline)
	if err != nil {
		return err
	}
	file, err := pipelineDownload(s.Pipelines.Read(version), c.QueryParam("lowered") == "true")
	return file.send(c, err)
}

func (s *Server) importExpectations(c echo.Context) error {
	version, err := s.versionInPath(c, rules.KindPipeline)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	saved, err := s.Pipelines.ImportExpectations(ctx, caller, version, c.QueryParam("target"))
	if err != nil {
		return err
	} else if len(saved) == 0 {
		return s.done(c, "", "The table has all of these rules already.")
	}
	return s.done(c, views.TableURL(saved[0].Current.Table), fmt.Sprintf("Saved %s.", views.Counted(len(saved), "draft rule")))
}

func (s *Server) countExpectations(c echo.Context) error {
	version, err := s.versionInPath(c, rules.KindPipeline)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	run, err := s.Pipelines.Count(ctx, caller, version, c.QueryParam("target"))
	return s.renderPart(c, views.RunPanel(run, true), err)
}

func (s *Server) showTally(c echo.Context) error {
	ctx, caller := who(c)
	_, tally, err := s.Pipelines.Tally(ctx, caller, c.Param("id"))
	return s.renderPart(c, views.Tally(tally), err)
}

func (s *Server) showTableExpectations(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	all, leftOut, err := s.Pipelines.ExpectationsOf(ctx, caller, head.Summary.Name)
	if err != nil {
		return err
	} else if c.QueryParam("download") == "true" {
		file, err := expectationsDownload(head.Summary.Name, all)
		return file.send(c, err)
	}
	return s.render(c, views.TableExpectations(head, all, leftOut))
}
