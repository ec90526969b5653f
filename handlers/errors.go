package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"dqstudio/internal/telemetry"
	"dqstudio/rules"
	"dqstudio/views"
)

const problemJSON = "application/problem+json"

// statusClientGone is logged by proxies for a request that its sender gave up.
const statusClientGone = 499

// ProblemDetails is an error as RFC 9457 has it.
type ProblemDetails struct {
	Status int             `json:"status"`
	Title  string          `json:"title"`
	Detail string          `json:"detail"`
	Errors []rules.Problem `json:"errors,omitempty" doc:"Each thing that is wrong, with its field and line where there is one."`
	// Current and Changes belong to a stale change.
	Current *RuleResource `json:"current,omitempty" doc:"The rule as it now stands, after a stale change."`
	Changes string        `json:"changes,omitempty" doc:"The page that shows what the other person changed."`
}

func (p *ProblemDetails) Error() string { return p.Detail }

// GetStatus tells huma which status to send.
func (p *ProblemDetails) GetStatus() int { return p.Status }

// ContentType tells huma which type to send, whatever was asked for.
func (p *ProblemDetails) ContentType(string) string { return problemJSON }

func newProblem(status int, detail string) *ProblemDetails {
	return &ProblemDetails{Status: status, Title: http.StatusText(status), Detail: detail}
}

var statuses = []struct {
	kind   error
	status int
	// title heads the page that reports it.
	title string
}{
	{rules.ErrNotSignedIn, http.StatusUnauthorized, "Not signed in"},
	{rules.ErrForbidden, http.StatusForbidden, "Not allowed"},
	{rules.ErrNotFound, http.StatusNotFound, "Not found"},
	{rules.ErrConflict, http.StatusConflict, "That has changed"},
	{rules.ErrTooLarge, http.StatusRequestEntityTooLarge, "Too large"},
	{rules.ErrInvalid, http.StatusUnprocessableEntity, "That cannot be done"},
	{rules.ErrUnavailable, http.StatusServiceUnavailable, "Not available"},
	{rules.ErrBusy, http.StatusTooManyRequests, "The studio is busy"},
}

// problemOf is the one place where an error gets its status. What is not fit to show is logged.
func (s *Server) problemOf(ctx context.Context, err error) *ProblemDetails {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return newProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("This request may hold at most %d MiB.", tooLarge.Limit>>20))
	} else if errors.Is(err, errSlowBody) {
		return newProblem(http.StatusRequestTimeout, "The request arrived too slowly, so it was given up. Check the connection, and try again.")
	} else if rules.IsDiskFull(err) {
		err = rules.ErrDiskFull
	}
	for _, known := range statuses {
		if !errors.Is(err, known.kind) {
			continue
		}
		problem := newProblem(known.status, err.Error())
		if detailed, ok := errors.AsType[*rules.Error](err); ok {
			problem.Errors = detailed.Problems
		}
		if stale, ok := errors.AsType[*rules.StaleError](err); ok {
			if stale.Now.Kind == rules.KindRule {
				problem.Current = new(s.ruleResource(stale.Now))
			}
			problem.Changes = views.WithQuery(views.DocumentURL(stale.Now), "from", strconv.Itoa(min(max(stale.Seen, 0), stale.Now.LastNumber)))
		}
		return problem
	}
	if ctx.Err() != nil {
		return newProblem(statusClientGone, "The request was cancelled.")
	}
	slog.ErrorContext(ctx, "a request failed", "error", err)
	return newProblem(http.StatusInternalServerError, "Something went wrong on our side. The studio's log has the cause, under "+telemetry.RequestID(ctx)+".")
}

func (s *Server) handleError(err error, c echo.Context) {
	problem := s.problemOf(c.Request().Context(), err)
	if c.Response().Committed {
		return
	}
	if err := s.sendProblem(c, problem); err != nil {
		slog.Debug("an error could not be sent", "error", err)
	}
}

func (s *Server) sendProblem(c echo.Context, problem *ProblemDetails) error {
	status := problem.Status
	switch {
	case isAPI(c):
		if status == http.StatusUnauthorized {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
		}
	case isHtmx(c):
		// A form that needs correcting is a page's ordinary business, not a failure for the browser to log.
		switch status {
		case http.StatusUnprocessableEntity, http.StatusConflict:
			status = http.StatusOK
		case http.StatusUnauthorized:
			problem.Detail = "You have been signed out. Sign in again in another tab, then retry: what you typed is still here."
		}
	case status == http.StatusUnauthorized && s.needs[c.Request().Method+" "+c.Path()] != anyone && c.Request().Method == http.MethodGet:
		return c.Redirect(http.StatusSeeOther, views.WithQuery(signInPath, "next", c.Request().URL.RequestURI()))
	default:
		return s.renderProblem(c, problem)
	}
	body, err := json.Marshal(problem)
	if err != nil {
		return err
	}
	return c.Blob(status, problemJSON, body)
}

func (s *Server) renderProblem(c echo.Context, problem *ProblemDetails) error {
	title := "Something went wrong"
	for _, known := range statuses {
		if known.status == problem.Status {
			title = known.title
		}
	}
	page := views.Failure(title, problem.Detail)
	if problem.Status != http.StatusServiceUnavailable {
		return s.renderStatus(c, problem.Status, page)
	} else if c.Request().Method == http.MethodGet {
		return s.renderStarting(c, title, problem.Detail+" The page reloads by itself.")
	}
	return s.renderBare(c, problem.Status, page) // a page with its frame would ask the store, and wait again
}

// adviseRetry says when to come back, in every answer that asks for that.
func adviseRetry(response *echo.Response) {
	if response.Status == http.StatusTooManyRequests || response.Status == http.StatusServiceUnavailable {
		response.Header().Set(echo.HeaderRetryAfter, "5")
	}
}

// aboutData returns the text of an error that belongs in a part of a page, such as a table that has
// gone. Any other error it returns as it is.
func aboutData(err error) (string, error) {
	if known, ok := errors.AsType[*rules.Error](err); ok && !errors.Is(err, rules.ErrForbidden) {
		return known.Message, nil
	}
	return "", err
}

// renderPart sends a part of a page that loads by itself or, if its data cannot be had, the reason.
func (s *Server) renderPart(c echo.Context, part templ.Component, err error) error {
	trouble, err := aboutData(err)
	if err != nil {
		return err
	} else if trouble != "" {
		part = views.Trouble(trouble)
	}
	return s.render(c, part)
}
