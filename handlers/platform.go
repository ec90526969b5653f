package handlers

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

// requestLimit ends a request before the platform's proxy would, at two minutes and without a word.
const requestLimit = 100 * time.Second

var errTooSlow = rules.Errorf(rules.ErrBusy, "Databricks took longer than a page can wait. For a large table, start a run, which goes on in the background.")

// behindPlatform serves a request that a Databricks App's proxy has forwarded.
func (s *Server) behindPlatform(c echo.Context, next echo.HandlerFunc) error {
	request := c.Request()
	ctx, cancel := context.WithTimeoutCause(request.Context(), requestLimit, errTooSlow)
	defer cancel()
	c.SetRequest(request.WithContext(s.Platform.WithToken(ctx, request.Header.Get("X-Forwarded-Access-Token"))))
	err := next(c)
	if err == nil || request.Context().Err() != nil {
		return err
	} else if ctx.Err() != nil {
		err = errTooSlow
	}
	// The error is still to be rendered when the limit's context has ended.
	c.SetRequest(c.Request().WithContext(context.WithoutCancel(c.Request().Context())))
	switch isPage := request.Method == http.MethodGet && !isAPI(c) && !isHtmx(c); {
	case isPage && errors.Is(err, rules.ErrWarehouseStarting):
		return s.renderStarting(c, "The SQL warehouse is starting", "This can take a few minutes. The page reloads by itself.")
	case isPage && errors.Is(err, rules.ErrNotSignedIn):
		// The platform signs people in, so there is no page of ours to send them to.
		return s.renderBare(c, http.StatusUnauthorized, views.Failure("Not signed in", err.Error()))
	case isPage && errors.Is(err, errTooSlow):
		// Unlike other such pages it does not reload, which would set the warehouse to the same work for ever.
		return s.renderBare(c, http.StatusServiceUnavailable, views.Failure("Not available", err.Error()))
	}
	return err
}

func (s *Server) renderStarting(c echo.Context, title, message string) error {
	c.Response().Header().Set("Refresh", "5")
	return s.renderBare(c, http.StatusServiceUnavailable, views.Starting(title, message))
}

func (s *Server) addPlatformPages(get pageRoute) {
	get("/warehouse", anyone, s.showWarehouseState)
	get("/admin/setup", rules.MayAdminister, s.showSetup)
	get("/admin/setup/checks", rules.MayAdminister, s.showSetupChecks)
	get("/admin/setup/grants", rules.MayAdminister, s.showSetupGrants)
	get("/admin/groups", rules.MayAdminister, s.suggestGroups)
}

func (s *Server) showWarehouseState(c echo.Context) error {
	return c.JSON(http.StatusOK, map[string]bool{"starting": s.Platform.WarehouseStarting(c.Request().Context())})
}

func (s *Server) showSetup(c echo.Context) error { return s.render(c, views.Setup()) }

func (s *Server) showSetupChecks(c echo.Context) error {
	checks, err := s.Platform.Checks(who(c))
	return s.renderPart(c, views.SetupChecks(checks), err)
}

func (s *Server) showSetupGrants(c echo.Context) error {
	report, err := s.Tables.GrantsForLiveRules(who(c))
	return s.renderPart(c, views.SetupGrants(report), err)
}

func (s *Server) suggestGroups(c echo.Context) error {
	ctx, caller := who(c)
	groups, err := s.Platform.Groups(ctx, caller, c.QueryParam("q"))
	if err != nil {
		return err
	}
	return s.render(c, views.Options(groups))
}
