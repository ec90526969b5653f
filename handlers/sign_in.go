package handlers

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/auth"
	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

const (
	attemptCookie = "dq_sign_in"
	attemptLife   = 10 * time.Minute
)

// attempt is what a browser keeps while it is away at the identity provider.
type attempt struct {
	auth.Attempt
	Next string
}

func (s *Server) showSignIn(c echo.Context) error {
	if s.config.OIDC == nil {
		return s.render(c, views.SignIn(""))
	}
	return s.render(c, views.SignIn(views.WithQuery(signInPath+"/provider", "next", c.QueryParam("next"))))
}

func (s *Server) showInvitation(c echo.Context) error { return s.render(c, views.Invitation()) }

func (s *Server) redeemLink(c echo.Context) error {
	session, err := s.Access.RedeemLink(c.Request().Context(), c.Param("secret"))
	if err != nil {
		return err
	}
	return s.enter(c, session, "/")
}

func (s *Server) enter(c echo.Context, session, next string) error {
	s.setCookie(c, sessionCookie, session, studio.LocalSessionLife)
	return c.Redirect(http.StatusSeeOther, localPath(next))
}

func (s *Server) beginProviderSignIn(c echo.Context) error {
	providerURL, begun := s.config.OIDC.Begin()
	kept, err := json.Marshal(attempt{begun, c.QueryParam("next")})
	if err != nil {
		return err
	}
	s.setCookie(c, attemptCookie, string(kept), attemptLife)
	return c.Redirect(http.StatusSeeOther, providerURL)
}

func (s *Server) finishProviderSignIn(c echo.Context) error {
	var kept attempt
	_ = json.Unmarshal([]byte(cookieValue(c, attemptCookie)), &kept) // without it, Finish refuses
	s.setCookie(c, attemptCookie, "", 0)
	if c.QueryParam("error") != "" {
		return rules.Errorf(rules.ErrNotSignedIn, "The identity provider did not sign you in.")
	}
	ctx := c.Request().Context()
	person, err := s.config.OIDC.Finish(ctx, kept.Attempt, c.QueryParam("state"), c.QueryParam("code"))
	if err != nil {
		return err
	}
	session, err := s.Access.SignIn(ctx, person)
	if err != nil {
		return err
	}
	return s.enter(c, session, kept.Next)
}

func (s *Server) signOut(c echo.Context) error {
	if err := s.Access.SignOut(c.Request().Context(), s.sessionKind(), cookieValue(c, sessionCookie)); err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, "", 0)
	return s.done(c, signInPath, "You are signed out.")
}

func (s *Server) switchPersona(c echo.Context) error {
	s.setCookie(c, personaCookie, c.FormValue("persona"), 24*time.Hour)
	return s.done(c, "", "")
}
