package handlers

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showRule(c echo.Context) error {
	review, err := s.reviewPage(c, rules.KindRule)
	if errors.Is(err, rules.ErrNotFound) { // A link that knows only the id leads to any document.
		ctx, caller := who(c)
		if d, ofAnyKind := s.Reviews.Get(ctx, caller, c.Param("id")); ofAnyKind == nil && d.Kind != rules.KindRule {
			return c.Redirect(http.StatusSeeOther, strings.TrimSuffix(views.DocumentURL(d)+"?"+c.QueryParams().Encode(), "?"))
		}
	}
	if err != nil {
		return err
	}
	shown := []rules.RuleSummary{s.Rules.SummarizeVersion(review.Document, review.After)}
	if review.After.ID == review.Document.Current.ID {
		s.Rules.Flag(c.Request().Context(), shown)
	}
	page := views.RulePage{ReviewPage: review, Shown: shown[0]}
	if review.Before.Number > 0 {
		page.Earlier = s.Rules.SummarizeVersion(review.Document, review.Before)
	}
	return s.render(c, views.Rule(page))
}

func (s *Server) showRuleSQL(c echo.Context) error {
	ctx, caller := who(c)
	review, err := s.Reviews.ReviewOf(ctx, caller, rules.KindRule, c.Param("id"), spanInQuery(c))
	if err != nil {
		return err
	}
	if err := caller.RequireOnAll(rules.MayRead, review.After.Tables); err != nil && caller.Can(rules.MayRead, review.After.Tables.Home()) {
		return s.render(c, views.Trouble(err.Error()))
	}
	rule := s.Rules.SummarizeVersion(review.Document, review.After).Rule
	statements, err := s.Rules.Statements(ctx, caller, review.After.Table, []rules.Rule{rule})
	return s.renderPart(c, views.Statements(statements), err)
}
