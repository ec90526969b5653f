package auth

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"dqstudio/rules"
)

// OIDCConfig describes the studio's registration with an identity provider.
type OIDCConfig struct {
	Issuer, ClientID, ClientSecret string
	RedirectURL                    string
	// Scopes are asked for besides "openid".
	Scopes      []string
	GroupsClaim string
}

// OIDC signs people in with the authorization code flow and PKCE.
type OIDC struct {
	oauth       oauth2.Config
	provider    *oidc.Provider
	verifier    *oidc.IDTokenVerifier
	groupsClaim string
}

var providerClient = &http.Client{Timeout: 15 * time.Second}

// NewOIDC reads the provider's discovery document.
func NewOIDC(ctx context.Context, config OIDCConfig) (*OIDC, error) {
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, providerClient), config.Issuer)
	if err != nil {
		return nil, fmt.Errorf("reach the identity provider: %w", err)
	}
	return &OIDC{
		oauth: oauth2.Config{
			ClientID: config.ClientID, ClientSecret: config.ClientSecret, RedirectURL: config.RedirectURL,
			Endpoint: provider.Endpoint(), Scopes: append([]string{oidc.ScopeOpenID}, config.Scopes...),
		},
		provider:    provider,
		verifier:    provider.Verifier(&oidc.Config{ClientID: config.ClientID}),
		groupsClaim: config.GroupsClaim,
	}, nil
}

// Attempt ties a provider's answer to the browser that asked. The browser keeps it meanwhile.
type Attempt struct{ State, Nonce, Verifier string }

// Begin returns the address to send the browser to.
func (o *OIDC) Begin() (string, Attempt) {
	attempt := Attempt{rand.Text(), rand.Text(), oauth2.GenerateVerifier()}
	return o.oauth.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), attempt
}

// Finish trades the provider's answer for the person that it vouches for.
func (o *OIDC) Finish(ctx context.Context, attempt Attempt, state, code string) (rules.Person, error) {
	if attempt.State == "" || state != attempt.State {
		return rules.Person{}, refused("This sign-in was not started in this browser, or took too long.")
	}
	ctx = oidc.ClientContext(ctx, providerClient)
	token, err := o.oauth.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		// The provider's own words may repeat the client secret, so they are not logged.
		return rules.Person{}, refused("The identity provider did not accept the sign-in. If it happens again, an admin should check the client id and secret.")
	}
	raw, _ := token.Extra("id_token").(string)
	identity, err := o.verifier.Verify(ctx, raw)
	if err != nil || identity.Nonce != attempt.Nonce {
		slog.WarnContext(ctx, "ID token refused", "error", err)
		return rules.Person{}, refused("The identity provider's answer could not be verified.")
	}
	var claims map[string]json.RawMessage
	if err := identity.Claims(&claims); err != nil {
		return rules.Person{}, err
	}
	if claims["email"] == nil || claims[o.groupsClaim] == nil {
		claims = o.withUserInfo(ctx, token, identity.Subject, claims)
	}
	return o.person(claims)
}

// withUserInfo adds the claims that a provider keeps for its UserInfo endpoint, if it has one.
func (o *OIDC) withUserInfo(ctx context.Context, token *oauth2.Token, subject string, claims map[string]json.RawMessage) map[string]json.RawMessage {
	var more map[string]json.RawMessage
	info, err := o.provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil || info.Subject != subject || info.Claims(&more) != nil {
		return claims
	}
	maps.Copy(more, claims)
	return more
}

func (o *OIDC) person(claims map[string]json.RawMessage) (rules.Person, error) {
	text := func(name string) (value string) {
		_ = json.Unmarshal(claims[name], &value) // a claim that is absent or of another type is ""
		return value
	}
	email, err := rules.ParseEmail(text("email"))
	if err != nil {
		return rules.Person{}, refused("The identity provider sent no e-mail address. An admin should add the email claim to the ID token.")
	}
	if string(claims["email_verified"]) == "false" || text("email_verified") == "false" {
		return rules.Person{}, refused("The identity provider has not verified your e-mail address.")
	}
	var elsewhere map[string]json.RawMessage // Entra ID points elsewhere for a long list of groups.
	if json.Unmarshal(claims["_claim_names"], &elsewhere) == nil && elsewhere[o.groupsClaim] != nil && claims[o.groupsClaim] == nil {
		return rules.Person{}, refused("You are in more groups than the identity provider will list. An admin should have it send only the groups that are assigned to this application.")
	}
	person := rules.Person{Email: email, Name: text("name")}
	// Some providers send a single group as plain text.
	if group := text(o.groupsClaim); group != "" {
		person.Groups = []string{group}
	} else {
		_ = json.Unmarshal(claims[o.groupsClaim], &person.Groups) // no usable claim means no groups
	}
	return person, nil
}

func refused(message string) error { return rules.Errorf(rules.ErrNotSignedIn, "%s", message) }
