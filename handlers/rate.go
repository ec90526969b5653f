package handlers

import (
	"errors"
	"net"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"dqstudio/rules"
)

const (
	// rememberedCallers bounds a limit's memory. One who is forgotten starts with a full allowance.
	rememberedCallers = 10_000
	// requestsPerFailure is how much stricter the limit on failed sign-ins is.
	requestsPerFailure = 100
)

// rateLimit allows each key a number of events a minute, which may all come at once. Nil allows any.
type rateLimit struct {
	perMinute int
	refusal   error

	mu      sync.Mutex
	buckets *simplelru.LRU[string, *rate.Limiter]
}

func newRateLimit(perMinute int, refusal string) *rateLimit {
	if perMinute <= 0 {
		return nil
	}
	buckets, _ := simplelru.NewLRU[string, *rate.Limiter](rememberedCallers, nil) // only a size below 1 is refused
	return &rateLimit{perMinute: perMinute, refusal: rules.Errorf(rules.ErrBusy, refusal, perMinute), buckets: buckets}
}

func (s *Server) setRateLimits(perMinute int) {
	s.requests = newRateLimit(perMinute, "You have made more than %d requests in a minute. Wait a few seconds, then go on more slowly.")
	s.failures = newRateLimit((perMinute+requestsPerFailure-1)/requestsPerFailure,
		"This token or link is not valid, and more than %d such have come from your address in a minute. A valid one still works.")
}

// take counts an event, and returns the refusal if that is one too many.
func (l *rateLimit) take(key string) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket, known := l.buckets.Get(key)
	if !known {
		bucket = rate.NewLimiter(rate.Limit(float64(l.perMinute)/time.Minute.Seconds()), l.perMinute)
		l.buckets.Add(key, bucket)
	}
	if !bucket.Allow() {
		return l.refusal
	}
	return nil
}

// limitFailures counts bad tokens and failed sign-ins by address. It acts only once a request has
// failed, so that nobody can lock out the others behind a proxy. A lapsed session is not counted,
// because its browser must still be sent to sign in.
func (s *Server) limitFailures(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err, request := next(c), c.Request()
		tried := request.Header.Get(echo.HeaderAuthorization) != "" || s.needs[request.Method+" "+c.Path()] == anyone
		if tried && errors.Is(err, rules.ErrNotSignedIn) {
			address, _, _ := net.SplitHostPort(request.RemoteAddr) // a forwarding header is the caller's to choose
			if refusal := s.failures.take(address); refusal != nil {
				return refusal
			}
		}
		return err
	}
}
