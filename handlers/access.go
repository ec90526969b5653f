package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/views"
)

// accessListLength is short, since three lists share the page.
const accessListLength = 20

func (s *Server) showAccess(c echo.Context) (err error) {
	ctx, caller := who(c)
	search := func(cursor string) rules.Search {
		return rules.Search{Text: c.QueryParam("q"), Paging: rules.Paging{Limit: accessListLength, Cursor: c.QueryParam(cursor)}}
	}
	page := views.AccessPage{AdminGroup: s.Access.AdminGroup(), Local: s.config.OIDC == nil && s.config.Personas == nil && s.Platform == nil, Query: c.QueryParams()}
	if page.Mappings, err = s.Access.Mappings(ctx, caller, search("roles")); err != nil {
		return err
	}
	if page.People, err = s.Access.People(ctx, caller, search("people")); err != nil {
		return err
	}
	if s.Platform == nil {
		if page.Tokens, err = s.Access.AllTokens(ctx, caller, search("tokens")); err != nil {
			return err
		}
	}
	if page.Trial, err = s.Access.CallerOf(ctx, rules.Person{Groups: commaList(c.QueryParam("groups"))}); err != nil {
		return err
	}
	return s.render(c, views.Access(page))
}

func (s *Server) suggestScopes(c echo.Context) error {
	ctx, caller := who(c)
	return s.render(c, views.Options(lists.Map(s.Tables.MatchingSchemas(ctx, caller, c.QueryParam("q"), mostSuggested), rules.Scope.String)))
}

func (s *Server) suggestMappedGroups(c echo.Context) error {
	ctx, caller := who(c)
	mappings, err := s.Access.Mappings(ctx, caller, rules.Search{Text: c.QueryParam("q"), Paging: rules.Paging{Limit: mostSuggested}})
	if err != nil {
		return err
	}
	groups := append(lists.Map(mappings.Items, func(m rules.RoleMapping) string { return m.Group }), s.Access.AdminGroup())
	return s.render(c, views.Options(lists.Set(groups)))
}

func (s *Server) mapGroup(c echo.Context) error {
	ctx, caller := who(c)
	mapping, err := s.Access.MapGroup(ctx, caller, rules.Role(c.FormValue("role")), c.FormValue("group"), c.FormValue("scope"))
	if err != nil {
		return err
	}
	doubts, err := s.Access.Doubts(ctx, caller, mapping, s.Tables.Names(ctx, caller, rules.MayView))
	if err != nil {
		return err
	} else if len(doubts) > 0 {
		return s.done(c, "", troubleMark+"The role is saved. "+strings.Join(doubts, " "))
	}
	return s.done(c, "", "The group "+mapping.Group+" has the role.")
}

func (s *Server) unmapGroup(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Access.Unmap(ctx, caller, c.Param("id")); err != nil {
		return err
	}
	return s.done(c, "", "The role is removed.")
}

func personInForm(c echo.Context) rules.Person {
	return rules.Person{Email: c.FormValue("email"), Name: c.FormValue("name"), Groups: commaList(c.FormValue("groups"))}
}

func (s *Server) savePerson(c echo.Context) error {
	ctx, caller := who(c)
	person, err := s.Access.SavePerson(ctx, caller, personInForm(c))
	if err != nil {
		return err
	}
	return s.done(c, "", "The groups of "+person.Email+" are saved.")
}

func (s *Server) createLink(c echo.Context) error {
	ctx, caller := who(c)
	person, secret, err := s.Access.Invite(ctx, caller, personInForm(c))
	if err != nil {
		return err
	}
	invited, err := s.Access.CallerOf(ctx, person)
	if err != nil {
		return err
	}
	people, err := s.Access.People(ctx, caller, rules.Search{Paging: rules.Paging{Limit: accessListLength}})
	if err != nil {
		return err
	}
	site := "http://" + c.Request().Host
	if s.config.PublicURL != nil {
		site = s.config.PublicURL.String()
	}
	return s.render(c, views.NewLink(invited, site+invitationPath+secret, people))
}

func (s *Server) removePerson(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Access.RemovePerson(ctx, caller, c.FormValue("email")); err != nil {
		return err
	}
	return s.done(c, "", "They are signed out, and their tokens are revoked.")
}
