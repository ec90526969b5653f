package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

// Preparing serves a Databricks App until its store is open. trouble returns why the last try to open
// it failed, or nil during the first.
func Preparing(platform *studio.Platform, trouble func() error) http.Handler {
	s := &Server{Studio: &studio.Studio{Platform: platform}, echo: echo.New()}
	s.echo.HTTPErrorHandler = func(err error, c echo.Context) {
		problem := s.problemOf(c.Request().Context(), err)
		if isAPI(c) || isHtmx(c) {
			_ = s.sendProblem(c, problem) // nobody is left to tell
		} else {
			_ = s.renderBare(c, problem.Status, views.Failure(problem.Title, problem.Detail))
		}
	}
	s.echo.Use(s.guard)
	s.echo.Match([]string{http.MethodGet, http.MethodHead}, healthPath, showHealth)
	s.echo.GET(assetPath, serveAsset)
	s.echo.Any("/*", func(c echo.Context) error { return s.showPreparing(c, trouble()) })
	return s
}

func (s *Server) showPreparing(c echo.Context, trouble error) error {
	const title = "The studio is starting"
	ctx := c.Request().Context()
	if isAPI(c) || isHtmx(c) {
		return s.sendProblem(c, newProblem(http.StatusServiceUnavailable, title+". Try again shortly."))
	} else if trouble == nil {
		return s.renderStarting(c, title, "It is opening its tables, which waits for the SQL warehouse. The page reloads by itself.")
	}
	caller, err := s.Platform.FirstAdmin(ctx)
	if err != nil {
		return err
	} else if !caller.CanSomewhere(rules.MayAdminister) {
		return s.renderStarting(c, "The studio is not set up yet", "A member of the group "+s.Platform.AdminGroup+" can see here what it lacks.")
	}
	checks, err := s.Platform.Checks(ctx, caller)
	if err != nil {
		return err
	}
	return s.renderBare(c, http.StatusServiceUnavailable, views.FirstSetup(trouble.Error(), checks))
}
