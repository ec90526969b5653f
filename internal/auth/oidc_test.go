package auth

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"dqstudio/rules"
)

// user has some claims in the ID token, and some at the UserInfo endpoint.
type user struct{ inToken, inUserInfo string }

func (user) ID() string                          { return "1" }
func (u user) Userinfo([]string) ([]byte, error) { return []byte(u.inUserInfo), nil }

func (u user) Claims(_ []string, usual *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{}
	written, err := json.Marshal(usual)
	if err == nil {
		err = json.Unmarshal(fmt.Appendf(written[:len(written)-1], ", %s}", u.inToken), &claims)
	}
	return claims, err
}

func signIn(t *testing.T, u user) (rules.Person, error) {
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	defer provider.Shutdown() //nolint:errcheck // a test's server
	client, err := NewOIDC(t.Context(), OIDCConfig{
		Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret, RedirectURL: "http://localhost/back", GroupsClaim: "groups",
	})
	if err != nil {
		t.Fatal(err)
	}
	provider.QueueUser(u)
	address, attempt := client.Begin()
	request, _ := http.NewRequest(http.MethodGet, address, nil)
	answer, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	back, _ := url.Parse(answer.Header.Get("Location"))
	return client.Finish(t.Context(), attempt, back.Query().Get("state"), back.Query().Get("code"))
}

func TestClaimsMayComeFromUserInfo(t *testing.T) {
	const email = `"email": "a@example.com"`
	for name, tt := range map[string]struct {
		user
		groups  []string
		refusal string
	}{
		"all there":        {user: user{`"name": "A"`, `{"sub": "1", ` + email + `, "groups": ["leads"]}`}, groups: []string{"leads"}},
		"the token counts": {user: user{email, `{"sub": "1", "email": "b@example.com", "groups": ["leads"]}`}, groups: []string{"leads"}},
		"someone else's":   {user: user{email, `{"sub": "2", "groups": ["admins"]}`}},
		"too many groups":  {user: user{email + `, "_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {"endpoint": "https://example.com"}}`, `{"sub": "1"}`}, refusal: "more groups"},
	} {
		person, err := signIn(t, tt.user)
		if tt.refusal != "" {
			if err == nil || !strings.Contains(err.Error(), tt.refusal) {
				t.Errorf("%s: got %v", name, err)
			}
		} else if err != nil || person.Email != "a@example.com" || !slices.Equal(person.Groups, tt.groups) {
			t.Errorf("%s: got %+v, %v", name, person, err)
		}
	}
}
