package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showAccess(c echo.Context) (err error) {
	ctx, caller := who(c)
	page := views.AccessPage{AdminGroup: s.Access.AdminGroup(), Local: s.config.OIDC == nil && s.config.Personas == nil && s.Platform == nil, Query: c.QueryParams()}
	if page.Mappings, err = s.Access.Mappings(ctx, caller); err != nil {
		return err
	}
	if page.People, err = s.Access.People(ctx, caller); err != nil {
		return err
	}
	if s.Platform == nil {
		if page.Tokens, err = s.Access.AllTokens(ctx, caller); err != nil {
			return err
		}
	}
	if page.Trial, err = s.Access.CallerOf(ctx, rules.Person{Groups: commaList(c.QueryParam("groups"))}); err != nil {
		return err
	}
	listing, err := s.Tables.List(ctx, caller, studio.TableFilter{Paging: rules.Paging{Limit: 1}})
	if err != nil {
		return err
	}
	for _, schema := range listing.Schemas {
		page.Scopes = append(page.Scopes, schema.String())
	}
	return s.render(c, views.Access(page))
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
	secret, err := s.Access.Invite(ctx, caller, personInForm(c))
	if err != nil {
		return err
	}
	people, err := s.Access.People(ctx, caller)
	if err != nil {
		return err
	}
	site := "http://" + c.Request().Host
	if s.config.PublicURL != nil {
		site = s.config.PublicURL.String()
	}
	return s.render(c, views.NewLink(c.FormValue("email"), site+invitationPath+secret, people))
}

func (s *Server) removePerson(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Access.RemovePerson(ctx, caller, c.FormValue("email")); err != nil {
		return err
	}
	return s.done(c, "", "They are signed out, and their tokens are revoked.")
}
