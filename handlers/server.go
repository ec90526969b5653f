// Package handlers serves the pages and the JSON API. A handler parses, calls the studio and renders.
package handlers

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"dqstudio/internal/auth"
	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// Config says how the studio is reached, and how people sign in.
type Config struct {
	Studio *studio.Studio
	// PublicURL is the address that people use; nil on a laptop.
	PublicURL *url.URL
	// Hosts are names that requests may be addressed to, besides localhost and PublicURL's.
	Hosts []string
	// OIDC replaces sign-in links when it is set.
	OIDC *auth.OIDC
	// Personas turns on the demo, in which a browser is whichever of them it picks.
	Personas []rules.Person
	// RateLimit is how many requests a caller may make in a minute; 0 is any number.
	RateLimit int
}

// Server is the studio's http.Handler.
type Server struct {
	*studio.Studio
	config Config
	echo   *echo.Echo
	// needs holds each route's permission, by "METHOD pattern". A route that is not here is refused.
	needs map[string]rules.Permission
	// requests is counted by caller, and failures by address.
	requests, failures *rateLimit
}

// New returns a server with every route in place.
func New(config Config) *Server {
	s := &Server{Studio: config.Studio, config: config, echo: echo.New(), needs: map[string]rules.Permission{}}
	s.echo.HTTPErrorHandler = s.handleError
	s.setRateLimits(config.RateLimit)
	s.echo.Use(
		s.observe,
		middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: panicAsError}),
		s.guard,
		middleware.GzipWithConfig(middleware.GzipConfig{Level: 1, MinLength: 1400}),
		unescapeParams,
		s.limitFailures,
		s.authorize,
	)
	s.addPages()
	s.addAPI()
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// Routes lists every route as "METHOD pattern".
func (s *Server) Routes() (routes []string) {
	for _, route := range s.echo.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return routes
}
