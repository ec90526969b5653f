package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

// showNewRuns also answers the search for tables, in this form and in a schedule's.
func (s *Server) showNewRuns(c echo.Context) error {
	chosen, err := scopeInForm(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	offered, err := s.Runs.Runnable(ctx, caller, c.QueryParam("q"))
	if err != nil {
		return err
	}
	return s.render(c, views.NewRuns(chosen, offered, c.QueryParam("q") != ""))
}

// startRun runs all that is live on one table, or one document on all its tables.
func (s *Server) startRun(c echo.Context) error {
	if id := c.FormValue("document"); id != "" {
		return s.runScope(c, rules.RunScope{Documents: []string{id}}, 0)
	}
	table, err := requiredTable("table_fqn", c.FormValue("table_fqn"))
	if err != nil {
		return err
	}
	return s.runScope(c, rules.RunScope{Places: []rules.TableName{table}}, 0)
}

func (s *Server) startRuns(c echo.Context) error {
	scope, err := scopeInForm(c)
	if err != nil {
		return err
	}
	sample, err := sampleInForm(c)
	if err != nil {
		return err
	}
	return s.runScope(c, scope, sample)
}

func (s *Server) runScope(c echo.Context, scope rules.RunScope, sample int64) error {
	ctx, caller := who(c)
	runs, err := s.Runs.RunScope(ctx, caller, scope, sample)
	return s.goToRuns(c, runs, err)
}

func (s *Server) goToRuns(c echo.Context, started []rules.Run, err error) error {
	if err != nil {
		return err
	} else if len(started) == 1 {
		return s.done(c, views.RunURL(started[0].ID), "")
	}
	return s.done(c, views.WithQuery("/runs", "batch", started[0].BatchID), "")
}

// scopeInForm reads what views.scopeFields asks for.
func scopeInForm(c echo.Context) (scope rules.RunScope, err error) {
	scope.Labels, scope.Domains = commaList(c.FormValue("labels")), commaList(c.FormValue("domains"))
	for _, text := range values(c, "tables") {
		place, err := parsePlace("tables", text, len(rules.SplitName(text)))
		if err != nil {
			return scope, err
		}
		scope.Places = append(scope.Places, place)
	}
	return scope, nil
}

// parsePlace reads the name of a catalog, a schema or a table, which have 1, 2 and 3 parts in full.
func parsePlace(field, text string, depth int) (rules.TableName, error) {
	parts := rules.SplitName(strings.TrimSpace(text))
	switch {
	case depth > 2 || strings.HasPrefix(text, rules.CrossTableCatalog+"/"):
		return requiredTable(field, text)
	case len(parts) == 0 || len(parts) > depth:
		return rules.TableName{}, rules.InvalidField(field, "%q is not the name of a catalog or of catalog.schema.", text)
	case depth == 1:
		return rules.TableName{Catalog: parts[0]}, nil
	case len(parts) == 1:
		return rules.TableName{Catalog: rules.DefaultCatalog, Schema: parts[0]}, nil
	}
	return rules.TableName{Catalog: parts[0], Schema: parts[1]}, nil
}

func sampleInForm(c echo.Context) (int64, error) {
	if c.FormValue("rows") != "sample" {
		return 0, nil
	}
	if sample, ok := wholeNumber(c.FormValue("sample")); ok && sample > 0 {
		return sample, nil
	}
	return 0, rules.InvalidField("sample", "Give the number of rows in the sample.")
}
