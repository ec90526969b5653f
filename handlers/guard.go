package handlers

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
	"X-Content-Type-Options":  "nosniff",
	"Referrer-Policy":         "same-origin",
	"Cache-Control":           "no-store",
}

// probePaths are called by machines, under whatever name reaches the process.
var probePaths = []string{healthPath, "/readyz", "/metrics"}

var crossOrigin = http.NewCrossOriginProtection()

// guard refuses requests that another site could have caused, and those that are too large.
func (s *Server) guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		for name, value := range securityHeaders {
			c.Response().Header().Set(name, value)
		}
		c.Response().Before(func() { adviseRetry(c.Response()) })
		if err := boundBody(c); err != nil {
			return err
		}
		if s.Platform != nil {
			// Only the platform's proxy can reach the port, and it says which name the browser used.
			request.Host = cmp.Or(request.Header.Get("X-Forwarded-Host"), request.Host)
		} else if !slices.Contains(probePaths, c.Path()) && !s.knownHost(request.Host) {
			return rules.Errorf(rules.ErrForbidden, "The studio does not answer to this host name. If it should, start it with --public-url.")
		}
		if crossOrigin.Check(request) != nil {
			return rules.Errorf(rules.ErrForbidden, "This request came from another site, so it was refused.")
		}
		if s.Platform != nil {
			return s.behindPlatform(c, next)
		}
		return next(c)
	}
}

// knownHost stops DNS rebinding. That needs a name, so a plain address is always safe.
func (s *Server) knownHost(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	known := append([]string{"localhost"}, s.config.Hosts...)
	if s.config.PublicURL != nil {
		known = append(known, s.config.PublicURL.Hostname())
	}
	return lists.ContainsFold(known, host)
}

func panicAsError(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}
