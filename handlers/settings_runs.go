package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) setWatch(c echo.Context) error {
	ctx, caller := who(c)
	name, err := tableInPath(c)
	if err != nil {
		return err
	}
	if err := s.Tables.SetWatch(ctx, caller, name, rules.Watch{WarnOnly: c.FormValue("warn_only") == "true", NewRowsBy: c.FormValue("new_rows_column")}); err != nil {
		return err
	}
	return s.done(c, "", "Saved.")
}

func (s *Server) showMonitoring(c echo.Context) error {
	settings, err := s.Monitoring.Get(c.Request().Context())
	if err != nil {
		return err
	}
	return s.render(c, views.MonitoringForm(settings))
}

func (s *Server) saveMonitoring(c echo.Context) error {
	settings := rules.Monitoring{
		Head: rules.Head{Revision: int64(numberValue(c, "revision"))}, Metrics: []rules.CustomMetric{},
		RetentionDays: numberValue(c, "retention_days"), QuarantineDays: numberValue(c, "quarantine_retention_days"),
	}
	var isNumber bool
	if settings.QuarantineRows, isNumber = wholeNumber(c.FormValue("quarantine_rows")); !isNumber {
		return rules.InvalidField("quarantine_rows", "Give a whole number of rows.")
	}
	for line := range strings.Lines(c.FormValue("custom_metrics")) {
		line = strings.TrimSpace(line)
		if match := metricLine.FindStringSubmatch(line); match != nil {
			settings.Metrics = append(settings.Metrics, rules.CustomMetric{Expression: strings.TrimSpace(match[1]), Name: match[2], Tables: match[3]})
		} else if line != "" {
			settings.Metrics = append(settings.Metrics, rules.CustomMetric{Expression: line})
		}
	}
	ctx, caller := who(c)
	if err := s.Monitoring.Update(ctx, caller, settings); err != nil {
		return err
	}
	return s.done(c, "", "The settings are saved.")
}
