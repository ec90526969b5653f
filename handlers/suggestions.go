package handlers

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/views"
)

// tablesNamed reads tables' names, and passes over blank ones.
func tablesNamed(field string, texts ...string) (names []rules.TableName, err error) {
	for _, text := range texts {
		name, err := optionalTable(field, text)
		if err != nil {
			return nil, err
		} else if !name.IsZero() {
			names = rules.NamedTables(names).With(name)
		}
	}
	return names, nil
}

func (s *Server) showSuggest(c echo.Context) error {
	ctx, caller := who(c)
	ticked, err := tablesNamed("tables", values(c, "tables")...)
	if err != nil {
		return err
	}
	ticked = slices.DeleteFunc(ticked, func(name rules.TableName) bool { return !caller.Can(rules.MayAuthor, name.Scope()) })
	names := s.Tables.Matching(ctx, caller, rules.MayAuthor, c.QueryParam("q"), rules.ManyTables+1)
	return s.render(c, views.Suggest(names, ticked, c.QueryParam("q"), studio.DefaultProfileSample))
}

func (s *Server) suggestFromData(c echo.Context) error {
	ctx, caller := who(c)
	if id := c.FormValue("profile"); id != "" {
		run, err := s.Suggestions.FromStoredProfile(ctx, caller, id)
		return s.goToCandidates(c, run, err)
	}
	tables, err := tablesNamed("tables", values(c, "tables")...)
	if err != nil {
		return err
	}
	options, err := profileOptionsInForm(c)
	if err != nil {
		return err
	}
	run, err := s.Suggestions.FromProfiles(ctx, caller, studio.ProfileRequest{Tables: tables, ProfileOptions: options})
	return s.goToCandidates(c, run, err)
}

func (s *Server) goToCandidates(c echo.Context, run rules.Run, err error) error {
	if err != nil {
		return err
	}
	return s.done(c, views.CandidatesURL(run.ID), "")
}

func (s *Server) describePage(c echo.Context, d rules.Description) (p views.DescribePage, err error) {
	ctx, caller := who(c)
	p = views.DescribePage{Description: d, Model: s.Suggestions.ModelName()}
	if d.RuleID == "" {
		p.Names = s.Tables.Choices(ctx, caller, rules.MayAuthor)
		if len(d.Tables) > 0 {
			table, _ := s.Tables.Describe(ctx, caller, d.Tables[0]) // they are only a reminder, and sending the form says what is wrong
			p.Columns = table.Columns
		}
		return p, nil
	}
	found, err := s.Rules.ByID(ctx, caller, []string{d.RuleID})
	if err == nil {
		p.Changing = found[0].Sentence
	}
	return p, err
}

func descriptionInForm(c echo.Context) (rules.Description, error) {
	tables, err := tablesNamed("table", slices.Concat(values(c, "table"), values(c, "tables"))...)
	return rules.Description{Text: c.FormValue("text"), Tables: tables, RuleID: c.FormValue("rule"), BuiltIn: c.FormValue("built_in") == "true"}, err
}

func (s *Server) showDescribe(c echo.Context) error {
	d, err := descriptionInForm(c)
	if err != nil {
		return err
	}
	p, err := s.describePage(c, d)
	if err != nil {
		return err
	}
	return s.render(c, views.Describe(p, nil))
}

// describe answers below the form, so that the text stays whatever becomes of the run.
func (s *Server) describe(c echo.Context) error {
	d, err := descriptionInForm(c)
	if err != nil {
		return err
	} else if len(d.Tables) == 0 && d.RuleID == "" {
		return rules.InvalidField("table", "Choose a table.")
	}
	ctx, caller := who(c)
	run, err := s.Suggestions.Describe(ctx, caller, d)
	return s.renderFound(c, run, err)
}

// renderFound shows a run, or its candidates, below the form that started it. A reload then finds them again.
func (s *Server) renderFound(c echo.Context, run rules.Run, err error) error {
	if err != nil || !isHtmx(c) {
		return s.goToCandidates(c, run, err)
	}
	p, err := s.candidatesPage(c, run.ID)
	if err != nil {
		return err
	}
	c.Response().Header().Set("HX-Replace-Url", views.CandidatesURL(run.ID))
	return s.render(c, views.Found(p))
}

func (s *Server) candidatesPage(c echo.Context, id string) (p views.CandidatesPage, err error) {
	ctx, caller := who(c)
	p.Run, p.Suggestions, err = s.Suggestions.Get(ctx, caller, id)
	p.MayCancel = s.Runs.MayCancel(caller, p.Run)
	return p, err
}

func (s *Server) showCandidates(c echo.Context) error {
	p, err := s.candidatesPage(c, c.Param("id"))
	switch {
	case err != nil:
		return err
	case isHtmx(c): // the run's panel has seen it end
		c.Response().Header().Set("HX-Retarget", "#run-"+p.Run.ID)
		return s.render(c, views.Found(p))
	case p.Source != rules.SourceWords:
		return s.render(c, views.Candidates(p))
	}
	form, err := s.describePage(c, p.Description)
	if err != nil {
		return err
	}
	return s.render(c, views.Describe(form, &p))
}

// picks reads the places of the ticked candidates.
func picks(c echo.Context) []int {
	return lists.Map(values(c, "pick"), func(text string) int {
		place, err := strconv.Atoi(text)
		if err != nil {
			return -1
		}
		return place
	})
}

func (s *Server) acceptCandidates(c echo.Context) error {
	if c.FormValue("edit") == "true" {
		if _, err := s.candidatesToEdit(c, c.Param("id")); err != nil {
			return err
		}
		return s.done(c, "/editor?"+url.Values{"suggestions": {c.Param("id")}, "pick": values(c, "pick")}.Encode(), "")
	}
	ctx, caller := who(c)
	saved, err := s.Suggestions.Accept(ctx, caller, c.Param("id"), picks(c), submission(c))
	if err != nil {
		return err
	} else if len(saved) == 0 {
		return s.done(c, "", "The tables have those rules already.")
	}
	next, message := views.TableURL(saved[0].Current.Table), views.Counted(len(saved), "draft")+" saved."
	if slices.ContainsFunc(saved, func(d rules.Document) bool { return !d.Current.Table.Is(saved[0].Current.Table) }) {
		next = views.WithQuery("/rules", "status", string(saved[0].Status))
	}
	if submission(c).Submit {
		message = views.Counted(len(saved), "rule") + " submitted for review."
	}
	return s.done(c, next, message)
}

// candidatesToEdit returns ticked candidates that can be open in the editor together.
func (s *Server) candidatesToEdit(c echo.Context, id string) ([]rules.Candidate, error) {
	ctx, caller := who(c)
	chosen, _, err := s.Suggestions.Chosen(ctx, caller, id, picks(c))
	switch {
	case err != nil:
		return nil, err
	case len(chosen) == 0:
		return nil, rules.Errorf(rules.ErrConflict, "The table has those rules already.")
	case len(chosen) > mostCards || slices.ContainsFunc(chosen, func(other rules.Candidate) bool { return !other.Table.Is(chosen[0].Table) }):
		return nil, rules.Errorf(rules.ErrInvalid, "Only rules of the same table, and at most %d, can be edited together.", mostCards)
	}
	return chosen, nil
}

func (s *Server) showModelSettings(c echo.Context) error {
	settings, err := s.Suggestions.ModelSettings(c.Request().Context())
	if err != nil {
		return err
	}
	return s.render(c, views.ModelSettings(s.Suggestions.ModelName(), settings))
}

func (s *Server) saveModelSettings(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Suggestions.ShareValues(ctx, caller, c.FormValue("share_values") == "true"); err != nil {
		return err
	}
	return s.done(c, "", "The settings are saved.")
}
