package handlers

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showProfile(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	p := views.ProfilePage{Query: c.QueryParams(), Sample: studio.DefaultProfileSample, FirstColumn: max(numberValue(c, "cursor"), 0)}
	if head.Trouble == "" {
		err = s.loadProfile(c, head.Summary.Name, &p)
	}
	if err != nil {
		return err
	}
	return s.render(c, views.Profile(head, p))
}

func (s *Server) loadProfile(c echo.Context, table rules.TableName, p *views.ProfilePage) error {
	ctx, caller := who(c)
	if id := c.QueryParam("run"); id != "" {
		run, _, err := s.Profiles.Taken(ctx, caller, id)
		if err != nil {
			return err
		}
		p.Run = &run
	}
	history, err := s.Profiles.History(ctx, caller, table, rules.Paging{Limit: pageLength})
	if p.History = history.Items; err != nil || len(p.History) == 0 {
		return err
	}
	shown, err := s.Profiles.Get(ctx, caller, cmp.Or(c.QueryParam("id"), p.History[0].ID))
	if err != nil {
		return err
	} else if !shown.Table.Is(table) {
		return rules.Errorf(rules.ErrNotFound, "That profile is of another table.")
	}
	p.Shown, p.Against = &shown, c.QueryParam("against")
	// By default, against the last one of the same rows.
	if i := slices.IndexFunc(p.History, func(earlier rules.Profile) bool {
		return earlier.TakenAt.Before(shown.TakenAt) && earlier.Options.Filter == shown.Options.Filter
	}); i >= 0 && p.Against == "" {
		p.Against = p.History[i].ID
	}
	if p.Against != "" {
		p.Drift, err = s.Profiles.Drift(ctx, caller, p.Against, shown)
	}
	return err
}

func profileOptionsInForm(c echo.Context) (rules.ProfileOptions, error) {
	options := rules.ProfileOptions{Columns: append(commaList(c.FormValue("columns")), values(c, "column")...), Filter: c.FormValue("filter")}
	if c.FormValue("rows") == "all" {
		return options, nil
	}
	sample, _ := wholeNumber(cmp.Or(c.FormValue("sample"), strconv.Itoa(studio.DefaultProfileSample)))
	options.Sample = sample
	if sample < 1 {
		return options, rules.InvalidField("sample", "Give a whole number of rows, such as 100000.")
	}
	return options, nil
}

func (s *Server) startProfile(c echo.Context) error {
	table, err := tableInPath(c)
	if err != nil {
		return err
	}
	options, err := profileOptionsInForm(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	run, err := s.Profiles.Start(ctx, caller, studio.ProfileRequest{Tables: []rules.TableName{table}, ProfileOptions: options})
	if err != nil {
		return err
	} else if run.Status == rules.RunSuccess {
		return s.done(c, views.ProfileURL(table), "")
	}
	return s.done(c, views.WithQuery(views.ProfileURL(table), "run", run.ID), "")
}

// showProfileTaken leads from a finished run to the first profile that it took.
func (s *Server) showProfileTaken(c echo.Context) error {
	ctx, caller := who(c)
	_, taken, err := s.Profiles.Taken(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	} else if len(taken.Profiles) == 0 {
		return rules.Errorf(rules.ErrNotFound, "That run has taken no profile.")
	}
	table, err := rules.ParseTableName(taken.Profiles[0].Table)
	if err != nil {
		return err
	}
	return s.done(c, views.WithQuery(views.ProfileURL(table), "id", taken.Profiles[0].ID), "")
}
