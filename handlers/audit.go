package handlers

import (
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showAudit(c echo.Context) error {
	filter, zone := rules.AuditFilter{Text: c.QueryParam("q"), Subject: rules.Subject(c.QueryParam("subject")), Paging: paging(c)}, s.zone(c)
	if day, err := time.ParseInLocation(time.DateOnly, c.QueryParam("from"), zone); err == nil {
		filter.From = day
	}
	if day, err := time.ParseInLocation(time.DateOnly, c.QueryParam("to"), zone); err == nil {
		filter.To = day.AddDate(0, 0, 1)
	}
	ctx, caller := who(c)
	entries, err := s.Access.Audit(ctx, caller, filter)
	if err != nil {
		return err
	}
	return s.render(c, views.Audit(entries, c.QueryParams()))
}
