package handlers

import (
	"context"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
)

const (
	sessionCookie = "dq_session"
	personaCookie = "dq_persona"
)

type callerKey struct{}

func callerOf(ctx context.Context) rules.Caller {
	caller, _ := ctx.Value(callerKey{}).(rules.Caller)
	return caller
}

// who returns what nearly every operation takes first.
func who(c echo.Context) (context.Context, rules.Caller) {
	return c.Request().Context(), callerOf(c.Request().Context())
}

// authorize finds the caller, and refuses them unless they have the route's permission somewhere.
func (s *Server) authorize(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		need, stated := s.needs[c.Request().Method+" "+c.Path()]
		if need == anyone {
			return next(c)
		}
		caller, err := s.identify(c)
		if err != nil {
			return err
		}
		c.SetRequest(c.Request().WithContext(context.WithValue(c.Request().Context(), callerKey{}, caller)))
		if err := s.requests.take(caller.Email); err != nil {
			return err
		}
		switch {
		case !stated:
			return rules.Errorf(rules.ErrNotFound, "There is nothing at this address.")
		case need != signedIn && !caller.CanSomewhere(need):
			return caller.Require(need, rules.Scope{})
		}
		return withForm(c, next)
	}
}

// identify takes a bearer token anywhere, and a browser's cookie on pages only. A Databricks App
// takes only the token that the platform forwards.
func (s *Server) identify(c echo.Context) (rules.Caller, error) {
	ctx := c.Request().Context()
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	switch {
	case s.Platform != nil:
		return s.Access.Forwarded(ctx)
	case strings.EqualFold(scheme, "Bearer"):
		return s.Access.Authenticate(ctx, rules.APIToken, strings.TrimSpace(token))
	case isAPI(c):
		return rules.Caller{}, rules.Errorf(rules.ErrNotSignedIn, `Send a token in the header "Authorization: Bearer TOKEN".`)
	case s.config.Personas != nil:
		chosen := slices.IndexFunc(s.config.Personas, func(p rules.Person) bool { return p.Email == cookieValue(c, personaCookie) })
		return s.Access.CallerOf(ctx, s.config.Personas[max(chosen, 0)])
	}
	return s.Access.Authenticate(ctx, s.sessionKind(), cookieValue(c, sessionCookie))
}

func (s *Server) sessionKind() rules.CredentialKind {
	if s.config.OIDC != nil {
		return rules.ProviderSession
	}
	return rules.Session
}
