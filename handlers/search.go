package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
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
	if page.Rules, err = s.Rules.List(ctx, caller, rules.DocumentFilter{Text: page.Text, Paging: aFew}); err != nil {
		return err
	}
	if page.Others, err = s.otherHits(c, page.Text); err != nil {
		return err
	}
	if isHtmx(c) {
		return s.render(c, views.SearchHits(page))
	}
	return s.render(c, views.Search(page))
}

// otherHits searches every kind of document but rules.
func (s *Server) otherHits(c echo.Context, text string) (hits []views.DocumentHits, err error) {
	ctx, caller := who(c)
	for _, kind := range s.Reviews.OtherKinds() {
		page, err := s.Reviews.List(ctx, caller, kind, rules.DocumentFilter{Text: text, Paging: aFew})
		if err != nil {
			return nil, err
		} else if len(page.Items) > 0 {
			hits = append(hits, views.DocumentHits{Kind: kind, Page: page})
		}
	}
	return hits, nil
}
