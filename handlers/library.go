package handlers

import (
	"cmp"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/library"
	"dqstudio/views"
)

func (s *Server) listTemplates(c echo.Context) error {
	ctx, caller := who(c)
	all, err := s.Library.List(ctx, caller)
	if err != nil {
		return err
	}
	return s.render(c, views.Library(all, c.QueryParam("tables")))
}

func (s *Server) showTemplate(c echo.Context) error {
	ctx, caller := who(c)
	t, err := s.Library.Get(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	uses, err := s.Library.Uses(ctx, caller, t.ID, paging(c))
	if err != nil {
		return err
	}
	return s.render(c, views.Template(t, uses, c.QueryParams()))
}

// showTemplateForm starts from the library's rule, or from a table's if one is named.
func (s *Server) showTemplateForm(c echo.Context) (err error) {
	ctx, caller := who(c)
	form := views.TemplateForm{Rule: rules.NewRule("is_not_null", rules.Field{Key: "column", Value: rules.Text("id")})}
	if id := c.Param("id"); id != "" {
		if form.Template, err = s.Library.Get(ctx, caller, id); err != nil {
			return err
		}
		form.Rule = form.Template.Rule()
	}
	if id := c.QueryParam("rule"); id != "" {
		found, err := s.Rules.ByID(ctx, caller, []string{id})
		if err != nil {
			return err
		}
		form.Rule, form.Title = library.Unfilled(found[0].Rule), cmp.Or(form.Title, found[0].Current.Title)
	}
	form.Slots = library.SlotsOf(form.Rule, form.Slots)
	return s.render(c, views.EditTemplate(form))
}

func slotsInForm(c echo.Context) (slots []rules.Slot) {
	for i, name := range values(c, "slot") {
		field := func(key string) string {
			if all := values(c, key); i < len(all) {
				return strings.TrimSpace(all[i])
			}
			return ""
		}
		slots = append(slots, rules.Slot{Name: name, Pattern: field("pattern"), Type: field("type"), Tag: field("tag")})
	}
	return slots
}

// previewTemplate redraws the sentence and the slots as the rule is typed.
func (s *Server) previewTemplate(c echo.Context) error {
	rule, err := dqx.ParseRule(c.FormValue("rule"))
	problems, slots := rules.ProblemsOf(err), slotsInForm(c)
	if err == nil {
		if problems = check.Validate(rule); len(problems.Blocking()) == 0 {
			slots = library.SlotsOf(rule, slots)
		}
	}
	return s.render(c, views.TemplatePreview(rule, slots, problems))
}

func (s *Server) saveTemplate(c echo.Context) error {
	rule, err := dqx.ParseRule(c.FormValue("rule"))
	if err != nil {
		return rules.InvalidField("rule", "%v", err)
	}
	ctx, caller := who(c)
	t, proposed, err := s.Library.Save(ctx, caller, studio.TemplateChange{
		ID: c.FormValue("id"), Revision: int64(numberValue(c, "revision")), Title: c.FormValue("title"), Group: c.FormValue("group"), Rule: rule, Slots: slotsInForm(c),
	})
	if err != nil {
		return err
	}
	message := "Saved in the library."
	if len(proposed.Submitted) > 0 {
		message += " The new version is in review for " + views.Counted(len(proposed.Submitted), "rule") + "."
	}
	if len(proposed.HeldBack) > 0 {
		message += " It was held back for " + views.Counted(len(proposed.HeldBack), "rule") + ": see “Bring them up to date”."
	}
	return s.done(c, views.TemplateURL(t.ID), message)
}

func (s *Server) applyTemplate(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Library.Apply(ctx, caller, c.Param("id"), studio.Application{Tables: c.FormValue("tables"), Slots: slotsInForm(c)})
	return s.renderFound(c, run, err)
}

func (s *Server) updateUses(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Library.Update(ctx, caller, c.Param("id"))
	return s.goToCandidates(c, run, err)
}

func (s *Server) deleteTemplate(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Library.Delete(ctx, caller, c.Param("id")); err != nil {
		return err
	}
	return s.done(c, "/library", "Deleted from the library. The rules that were made from it stay.")
}
