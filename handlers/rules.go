package handlers

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

// RuleFilter is how the catalogue, its export and the API narrow the rules.
type RuleFilter struct {
	Table  string `query:"table" doc:"A table's name, or __sql_check__/NAME."`
	Text   string `query:"q" doc:"Words in the rule's name, sentence, columns or description."`
	Domain string `query:"domain"`
	Owner  string `query:"owner" doc:"The rule's owner, else its table's."`
	Label  string `query:"label" doc:"key, or key=value."`
	Source string `query:"source" enum:"ui,sql,import,api,profiler,description,library"`
	Cross  bool   `query:"cross" doc:"Only cross-table rules."`
}

func (f RuleFilter) parse() (rules.DocumentFilter, error) {
	table, err := optionalTable("table", f.Table)
	return rules.DocumentFilter{
		Table: table, Text: f.Text, Source: rules.Source(f.Source), CrossTable: f.Cross,
		Domain: strings.TrimSpace(f.Domain), Owner: strings.TrimSpace(f.Owner), Label: strings.TrimSpace(f.Label),
	}, err
}

func ruleFilterInQuery(c echo.Context) (rules.DocumentFilter, error) {
	var given RuleFilter
	if err := (&echo.DefaultBinder{}).BindQueryParams(c, &given); err != nil {
		return rules.DocumentFilter{}, rules.Errorf(rules.ErrInvalid, "The filters in the address cannot be read.")
	}
	given.Table = strings.TrimRight(given.Table, ". ") // it may be half typed
	return given.parse()
}

func (s *Server) listRules(c echo.Context) error {
	filter, err := ruleFilterInQuery(c)
	if err != nil {
		return err
	}
	filter.Status, filter.Paging = rules.Status(c.QueryParam("status")), paging(c)
	ctx, caller := who(c)
	page := views.RulesPage{Query: c.QueryParams(), Tables: s.Tables.Choices(ctx, caller, rules.MayView)}
	if page.Page, err = s.Rules.List(ctx, caller, filter); err != nil {
		return err
	}
	s.Rules.Flag(ctx, page.Items)
	if page.Known, page.Labels, err = s.ownersAndLabels(c); err != nil {
		return err
	}
	return s.render(c, views.Rules(page))
}

// ownersAndLabels returns what forms offer for an owner, a domain or a label.
func (s *Server) ownersAndLabels(c echo.Context) ([]rules.Ownership, []rules.LabelDefinition, error) {
	ctx, caller := who(c)
	ctx = studio.Recent(ctx)
	known, err := s.Tables.Ownerships(ctx, caller)
	if err != nil {
		return nil, nil, err
	}
	settings, err := s.Settings.Get(ctx)
	return known, settings.Labels, err
}

func (s *Server) exportRules(c echo.Context) error {
	filter, err := ruleFilterInQuery(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	export, err := s.Rules.Export(ctx, caller, filter, studio.ExportFormat(cmp.Or(c.QueryParam("format"), "yaml")))
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, attachment(export.Filename))
	return c.Blob(http.StatusOK, export.ContentType, export.Content)
}
