package handlers

import (
	"log/slog"
	"regexp"
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/telemetry"
	"dqstudio/rules"
)

var usableRequestID = regexp.MustCompile(`^[\w.:-]{8,100}$`)

// observe gives a request its id, or takes a proxy's, and then counts and logs it. It logs the route's
// pattern, since a path may hold a sign-in link's secret.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, began := c.Request().Header.Get(echo.HeaderXRequestID), time.Now()
		if !usableRequestID.MatchString(id) {
			id = rules.NewID()
		}
		c.Response().Header().Set(echo.HeaderXRequestID, id)
		c.SetRequest(c.Request().WithContext(telemetry.WithRequestID(c.Request().Context(), id)))
		if err := next(c); err != nil {
			c.Error(err)
		}
		ctx, caller := who(c)
		route, took := c.Request().Method+" "+c.Path(), time.Since(began)
		if _, known := s.needs[route]; !known {
			route = "other"
		}
		if caller.Email != "" {
			s.Meter.NoteUse()
		}
		s.Meter.Request(route, c.Response().Status, took)
		slog.InfoContext(ctx, "request", "route", route, "status", c.Response().Status, "ms", took.Milliseconds(), "user", caller.Email)
		return nil
	}
}
