package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

func showHealth(c echo.Context) error {
	return c.JSON(http.StatusOK, map[string]string{"status": "ok"})
}

func (s *Server) showReadiness(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), 5*time.Second)
	defer cancel()
	if err := s.Monitoring.Ready(ctx); err != nil {
		slog.WarnContext(ctx, "the state does not answer", "error", err)
		return c.JSON(http.StatusServiceUnavailable, map[string]string{"status": "the state does not answer"})
	}
	return showHealth(c)
}
