package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/views"
)

func (s *Server) search(c echo.Context) error {
	ctx, caller := who(c)
	page := views.SearchPage{Text: strings.TrimSpace(c.QueryParam("q"))}
	tables, err := s.Tables.List(ctx, caller, studio.TableFilter{Text: page.Text, Paging: aFew})
	if err != nil {
		return err
	}
	page.Tables = tables.Page
	kinds := append([]rules.Kind{rules.KindRule}, s.Reviews.OtherKinds()...)
	found, err := s.Reviews.Search(ctx, caller, kinds, rules.Search{Text: page.Text, Paging: aFew})
	if err != nil {
		return err
	}
	for i, hits := range found {
		if kinds[i] == rules.KindRule {
			page.Rules = rules.Page[rules.RuleSummary]{Items: lists.Map(hits.Items, s.Rules.Summarize), Next: hits.Next}
		} else if len(hits.Items) > 0 {
			page.Others = append(page.Others, views.DocumentHits{Kind: kinds[i], Page: hits})
		}
	}
	if isHtmx(c) {
		return s.render(c, views.SearchHits(page))
	}
	return s.render(c, views.Search(page))
}
