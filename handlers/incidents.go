package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) listIncidents(c echo.Context) error {
	ctx, caller := who(c)
	filter, err := IncidentQuery{
		Status: rules.IncidentStatus(c.QueryParam("status")), Severity: rules.Criticality(c.QueryParam("severity")), Table: c.QueryParam("table"),
		Document: c.QueryParam("document"), Owner: c.QueryParam("owner"), Mine: c.QueryParam("mine") == "true",
	}.parse(caller, paging(c))
	if err != nil {
		return err
	}
	page, err := s.Incidents.List(ctx, caller, filter)
	if err != nil {
		return err
	}
	var tables []rules.TableName
	if !isHtmx(c) {
		tables = s.Tables.Choices(ctx, caller, rules.MaySeeRuns)
	}
	return s.render(c, views.Incidents(page, tables, c.QueryParams()))
}

func (s *Server) showIncident(c echo.Context) error {
	ctx, caller := who(c)
	incident, err := s.Incidents.Get(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	return s.render(c, views.Incident(incident, s.Incidents.MayHandle(caller, incident)))
}

func (s *Server) handleIncident(c echo.Context) error {
	ctx, caller := who(c)
	body := HandlingBody{For: c.FormValue("for"), Owner: c.FormValue("owner"), Note: c.FormValue("note")}
	if _, err := s.takeOnIncident(ctx, caller, c.Param("id"), studio.IncidentAction(c.FormValue("action")), body); err != nil {
		return err
	}
	return s.done(c, "", "")
}

func (s *Server) retryIncident(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Incidents.Retry(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	return s.renderRun(c, run)
}
