package handlers

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/contract/observakit"
	"dqstudio/rules/lists"
)

// forObservaKit signs a request in by its X-API-Key, and words errors as ObservaKit does.
func (s *Server) forObservaKit(handle func(context.Context, rules.Caller, echo.Context) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, caller, err := s.keyHolder(c)
		if err == nil {
			err = handle(ctx, caller, c)
		}
		if err != nil {
			problem := s.problemOf(ctx, err)
			return c.JSON(problem.Status, map[string]string{"detail": problem.Detail})
		}
		return nil
	}
}

// keyHolder takes only the forwarded user in a Databricks App, where the studio's own tokens are off.
func (s *Server) keyHolder(c echo.Context) (context.Context, rules.Caller, error) {
	ctx, header := c.Request().Context(), c.Request().Header
	if s.Platform != nil {
		caller, err := s.identify(c)
		return ctx, caller, err
	}
	return s.Contracts.KeyHolder(ctx, strings.TrimSpace(cmp.Or(header.Get("X-API-Key"), strings.TrimPrefix(header.Get(echo.HeaderAuthorization), "Bearer "))))
}

func (s *Server) validateContracts(ctx context.Context, caller rules.Caller, c echo.Context) error {
	results, anyLive, err := s.Contracts.Validate(ctx, caller, c.QueryParam("contract_id"))
	if err != nil {
		return err
	} else if !anyLive {
		return c.JSON(http.StatusOK, map[string]string{"message": "There are no live contracts. Approve one, or start the studio with --contracts DIR."})
	}
	return c.JSON(http.StatusOK, struct {
		Validated int                 `json:"contracts_validated"`
		Results   []observakit.Result `json:"results"`
	}{len(results), lists.Map(results, observakit.Result.Fresh)})
}

func (s *Server) listContractResults(ctx context.Context, caller rules.Caller, c echo.Context) (err error) {
	const most = 1000
	limit := 50
	if c.QueryParams().Has("limit") {
		if limit, err = strconv.Atoi(c.QueryParam("limit")); err != nil || limit < 0 {
			return rules.Errorf(rules.ErrInvalid, "limit must be a whole number, 0 or more.")
		}
	}
	results, err := s.Contracts.Results(ctx, caller, c.QueryParam("contract_id"), c.QueryParam("table_name"), min(limit, most))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, results)
}
