package handlers

import (
	"regexp"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showInsights(c echo.Context) error {
	ctx, caller := who(c)
	insights, err := s.Insights.Get(ctx, caller, studio.InsightFilter{Domain: c.QueryParam("domain"), Owner: c.QueryParam("owner"), Days: numberValue(c, "days")})
	if err != nil {
		return err
	}
	return s.render(c, views.Insights(insights, c.QueryParams()))
}

func (s *Server) showCoverage(c echo.Context) error {
	ctx, caller := who(c)
	coverage, err := s.Insights.Coverage(ctx, caller, c.QueryParam("of") == "columns", rules.Paging{Limit: 25, Cursor: c.QueryParam("cursor")})
	if err != nil {
		return err
	}
	return s.render(c, views.Coverage(coverage, c.QueryParams()))
}

// chartedRuns is how many of a table's runs its charts show.
const chartedRuns = 60

func (s *Server) showTrends(c echo.Context) (err error) {
	ctx, caller := who(c)
	var page views.TrendsPage
	if page.Name, err = tableInPath(c); err != nil {
		return err
	}
	if page.Watch, err = s.Tables.Watch(ctx, caller, page.Name); err != nil {
		return err
	}
	runs, err := s.Runs.List(ctx, caller, rules.RunFilter{Table: page.Name, Paging: rules.Paging{Limit: chartedRuns}})
	if err != nil {
		return err
	}
	page.Runs = runs.Items
	if page.Metrics, err = s.Insights.Metrics(ctx, caller, runs.Items); err != nil {
		return err
	}
	if page.Incidents, err = s.Incidents.List(ctx, caller, rules.IncidentFilter{Table: page.Name, Paging: aFew}); err != nil {
		return err
	}
	if caller.Can(rules.MayApprove, page.Name.Scope()) {
		page.Table, _ = s.Tables.Describe(ctx, caller, page.Name) // the page around this says what is wrong with it
	}
	return s.render(c, views.Trends(page))
}

// metricLine is "avg(amount) as mean_amount", and then perhaps "on sales.*".
var metricLine = regexp.MustCompile(`(?i)^(.*)\s+as\s+([^\s()]+)(?:\s+on\s+(.+))?$`)
