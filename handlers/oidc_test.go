//go:build cgo

package handlers_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"dqstudio/handlers"
	"dqstudio/internal/auth"
)

func TestSignInWithOpenIDConnect(t *testing.T) {
	provider := must(mockoidc.Run())
	t.Cleanup(func() { _ = provider.Shutdown() })
	r := newRigWith(t, t.TempDir(), handlers.Config{OIDC: must(auth.NewOIDC(t.Context(), auth.OIDCConfig{
		Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret,
		RedirectURL: "http://localhost" + handlers.CallbackPath, Scopes: []string{"email", "groups"}, GroupsClaim: "groups",
	}))})

	// visit goes to the provider as a person, and returns the way back and the cookie that belongs to it.
	visit := func(next string, groups ...string) (callback, cookie string) {
		provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: "Person@Example.com", EmailVerified: true, Groups: groups})
		begun := r.page(nobody, "GET /sign-in/provider?next="+url.QueryEscape(next))
		answer, err := http.DefaultTransport.RoundTrip(must(http.NewRequest(http.MethodGet, begun.Header().Get("Location"), nil)))
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		kept := must(http.ParseSetCookie(begun.Header().Get("Set-Cookie")))
		return "GET " + must(answer.Location()).RequestURI(), kept.Name + "=" + kept.Value
	}

	byLink := must(r.server.Access.RedeemLink(t.Context(), must(r.server.Access.FirstAdminLink(t.Context(), "first@example.com"))))
	r.send(nobody, "GET /account", nil, "Cookie", "dq_session="+byLink).is(http.StatusSeeOther)

	callback, cookie := visit("/rules?q=x", author)
	_, otherCookie := visit("/")
	r.send(nobody, callback, nil).is(http.StatusUnauthorized)
	r.send(nobody, callback, nil, "Cookie", otherCookie).is(http.StatusUnauthorized)
	entered := r.send(nobody, callback, nil, "Cookie", cookie).is(http.StatusSeeOther)
	if to := entered.Header().Get("Location"); to != "/rules?q=x" {
		t.Errorf("signing in leads to %q", to)
	}
	session := sessionOf(entered)
	r.send(nobody, "GET /editor", nil, "Cookie", session).is(http.StatusOK).says("person@example.com")

	callback, cookie = visit("//elsewhere.test", "unmapped")
	if to := r.send(nobody, callback, nil, "Cookie", cookie).Header().Get("Location"); to != "/" {
		t.Errorf("signing in leads off the site, to %q", to)
	}
	r.send(nobody, "GET /rules", nil, "Cookie", session).is(http.StatusForbidden)
	r.page(admin, "POST /admin/links", "email", "person@example.com").is(http.StatusNotFound)
	r.send(nobody, "POST /sign-out", nil, "Cookie", session).is(http.StatusSeeOther)
	r.send(nobody, "GET /account", nil, "Cookie", session).is(http.StatusSeeOther)
}
