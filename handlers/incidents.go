package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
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
	if _, err := s.handle(ctx, caller, c.Param("id"), studio.IncidentAction(c.FormValue("action")), body); err != nil {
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

func (s *Server) showInbox(c echo.Context) error {
	ctx, caller := who(c)
	notices, err := s.Inbox.List(ctx, caller, false, paging(c))
	if err != nil {
		return err
	}
	choices, err := s.Inbox.Choices(ctx, caller)
	if err != nil {
		return err
	}
	return s.render(c, views.Inbox(views.InboxPage{Page: notices, Query: c.QueryParams(), Mailed: choices.Mailed, CanMail: s.Alerts.CanMail()}))
}

func (s *Server) showUnread(c echo.Context) error {
	ctx, caller := who(c)
	unread, err := s.Inbox.List(ctx, caller, true, rules.Paging{Limit: 100})
	if err != nil {
		return err
	}
	return s.render(c, views.Unread(len(unread.Items)))
}

func (s *Server) markRead(c echo.Context) error {
	if err := s.Inbox.MarkRead(who(c)); err != nil {
		return err
	}
	return s.done(c, "", "")
}

func (s *Server) chooseMail(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Inbox.Choose(ctx, caller, lists.Map(values(c, "email"), func(topic string) rules.Topic { return rules.Topic(topic) })); err != nil {
		return err
	}
	return s.done(c, "", "Your choices are saved.")
}
