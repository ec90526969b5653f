package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/views"
)

func (s *Server) showAccount(c echo.Context) error {
	if s.Platform != nil {
		return s.render(c, views.Account(nil))
	}
	tokens, err := s.Access.OwnTokens(who(c))
	if err != nil {
		return err
	}
	return s.render(c, views.Account(tokens))
}

func (s *Server) createToken(c echo.Context) error {
	ctx, caller := who(c)
	token, err := s.Access.CreateToken(ctx, caller, c.FormValue("label"), numberValue(c, "days"))
	if err != nil {
		return err
	}
	tokens, err := s.Access.OwnTokens(ctx, caller)
	if err != nil {
		return err
	}
	return s.render(c, views.NewToken(token, tokens))
}

func (s *Server) revokeToken(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Access.RevokeToken(ctx, caller, c.Param("id")); err != nil {
		return err
	}
	return s.done(c, "", "The token is revoked.")
}
