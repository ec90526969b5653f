package handlers

import (
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) listRuns(c echo.Context) error {
	ctx, caller := who(c)
	query := RunQuery{
		Table: c.QueryParam("table"), Status: rules.RunStatus(c.QueryParam("status")), Type: rules.RunType(c.QueryParam("type")), Schema: c.QueryParam("schema"),
		Batch: c.QueryParam("batch"), Schedule: c.QueryParam("schedule"), Document: c.QueryParam("document"), Mine: c.QueryParam("mine") == "true",
	}
	filter, err := query.parse(caller, paging(c))
	if err != nil {
		return err
	}
	if from, to := c.QueryParam("from"), c.QueryParam("to"); from+to != "" {
		zone := s.zone(c)
		filter.From, _ = time.ParseInLocation(time.DateOnly, from, zone) // a day that is half typed is no filter yet
		if day, err := time.ParseInLocation(time.DateOnly, to, zone); err == nil {
			filter.To = day.AddDate(0, 0, 1)
		}
	}
	page := views.RunsPage{Query: c.QueryParams()}
	if page.Page, err = s.Runs.List(ctx, caller, filter); err != nil {
		return err
	}
	if !isHtmx(c) {
		page.Tables = s.Tables.Choices(ctx, caller, rules.MaySeeRuns)
	}
	return s.render(c, views.Runs(page))
}

// dryRun tries rules on every row, and answers with the run's panel.
func (s *Server) dryRun(c echo.Context, table rules.TableName, list []rules.Rule) error {
	ctx, caller := who(c)
	run, err := s.Rules.DryRun(ctx, caller, table, list, 0)
	if err != nil {
		return err
	}
	return s.renderRun(c, run)
}

// renderRun sends a run's panel or, once a recorded run has ended, has its whole page loaded again.
func (s *Server) renderRun(c echo.Context, run rules.Run) error {
	_, caller := who(c)
	if run.IsRecorded() && run.Status != rules.RunRunning && isHtmx(c) {
		return s.done(c, "", "")
	}
	return s.render(c, views.RunPanel(run, s.Runs.MayCancel(caller, run)))
}

const examplesShown = 10

func (s *Server) showRun(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Runs.Get(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	page := views.RunPage{Run: run, MayCancel: s.Runs.MayCancel(caller, run)}
	if !run.IsRecorded() {
		return s.render(c, views.Run(page))
	}
	if page.Comments, err = s.Runs.Comments(ctx, run); err != nil {
		return err
	}
	if run.Outcome != nil {
		first, err := s.Quarantine.Page(ctx, run, studio.RowFilter{}, rules.Paging{Limit: examplesShown})
		if page.RowsTrouble, err = aboutData(err); err != nil {
			return err
		}
		run.Outcome.Examples = first.Rows
	}
	return s.render(c, views.Run(page))
}

// showRunProgress redraws only the bar until the run ends, so that Cancel stays under the pointer.
func (s *Server) showRunProgress(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Runs.Get(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	} else if run.Status == rules.RunRunning {
		return s.render(c, views.RunProgress(run))
	}
	c.Response().Header().Set("HX-Retarget", "#run-"+run.ID)
	c.Response().Header().Set("HX-Reswap", "outerHTML")
	return s.renderRun(c, run)
}

func (s *Server) cancelRun(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Runs.Cancel(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	return s.renderRun(c, run)
}

func (s *Server) cancelBatch(c echo.Context) error {
	ctx, caller := who(c)
	cancelled, err := s.Runs.CancelBatch(ctx, caller, c.FormValue("batch"))
	if err != nil {
		return err
	}
	return s.done(c, "", "Cancelled "+views.Counted(cancelled, "run")+".")
}

func (s *Server) commentOnRun(c echo.Context) error {
	ctx, caller := who(c)
	comment, err := s.Runs.Comment(ctx, caller, c.Param("id"), c.FormValue("body"))
	if err != nil {
		return err
	}
	return s.render(c, views.RunComment(comment))
}
