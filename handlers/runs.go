package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) listRuns(c echo.Context) error {
	ctx, caller := who(c)
	runs, err := s.Runs.List(ctx, caller, rules.RunFilter{Paging: paging(c)})
	if err != nil {
		return err
	}
	return s.render(c, views.Runs(views.RunsPage{Page: runs, Query: c.QueryParams(), Runnable: s.Tables.Names(ctx, caller, rules.MayRun)}))
}

func (s *Server) startRun(c echo.Context) error {
	table, err := requiredTable("table_fqn", c.FormValue("table_fqn"))
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	run, err := s.Runs.RunLive(ctx, caller, table, 0)
	if err != nil {
		return err
	}
	return s.done(c, views.RunURL(run.ID), "")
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

func (s *Server) renderRun(c echo.Context, run rules.Run) error {
	_, caller := who(c)
	return s.render(c, views.RunPanel(run, s.Runs.MayCancel(caller, run)))
}

func (s *Server) showRun(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Runs.Get(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	return s.render(c, views.Run(run, s.Runs.MayCancel(caller, run)))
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
