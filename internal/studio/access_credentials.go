package studio

import (
	"context"
	"errors"
	"fmt"
	"time"

	"dqstudio/internal/auth"
	"dqstudio/rules"
	"dqstudio/store"
)

// How long credentials last. A provider's session is short because its groups are read at sign-in.
const (
	LocalSessionLife    = 30 * 24 * time.Hour
	providerSessionLife = 12 * time.Hour
	linkLife            = 72 * time.Hour
	firstLinkLife       = time.Hour
	longestTokenDays    = 366
)

// operator is the actor of what is done from the machine's own command line.
const operator = "command line"

// errByToken keeps a token from making something that would outlive its revocation.
var errByToken = rules.Errorf(rules.ErrForbidden, "A token cannot make another token, or a link. Sign in with a browser.")

// Authenticate returns whoever holds a token or a session.
func (a *Access) Authenticate(ctx context.Context, kind rules.CredentialKind, secret string) (rules.Caller, error) {
	credential, err := a.valid(ctx, kind, secret)
	if err != nil {
		return rules.Caller{}, err
	}
	person := rules.Person{Email: credential.Email, Groups: credential.Groups}
	if !credential.OwnGroups {
		if person, err = a.state.Person(ctx, credential.Email); err != nil {
			return rules.Caller{}, err
		}
	}
	caller, err := a.CallerOf(ctx, person)
	caller.ByToken = kind == rules.APIToken
	return caller, err
}

func (a *Access) valid(ctx context.Context, kind rules.CredentialKind, secret string) (rules.Credential, error) {
	credential, err := a.state.Credential(ctx, auth.Hash(secret))
	if errors.Is(err, rules.ErrNotFound) || err == nil && (credential.Kind != kind || !credential.ValidAt(now())) {
		return credential, notValid(kind)
	}
	return credential, err
}

func notValid(kind rules.CredentialKind) error {
	if kind == rules.SignInLink {
		return rules.Errorf(rules.ErrNotSignedIn, "This link has been used, or has expired. Ask an admin for a new one.")
	}
	return rules.Errorf(rules.ErrNotSignedIn, "This %s is unknown, expired or revoked.", kind)
}

// issue stores a credential and returns its secret, which is not kept. A life of 0 is unlimited.
func (a *Access) issue(ctx context.Context, actor string, credential rules.Credential, life time.Duration) (string, error) {
	secret := auth.NewSecret()
	credential.ID, credential.CreatedAt = auth.Hash(secret), now()
	if life > 0 {
		credential.ExpiresAt = credential.CreatedAt.Add(life)
	}
	action, summary := rules.ActionCreate, "Made a "+describeCredential(credential)
	if credential.Kind == rules.Session || credential.Kind == rules.ProviderSession {
		action, summary = rules.ActionSignIn, credential.Email+" signed in"
	}
	credential.Record(entry(actor, action, rules.SubjectCredential, summary))
	return secret, a.state.SaveCredentials(ctx, credential)
}

func (a *Access) revoke(ctx context.Context, actor string, action rules.Action, credentials ...rules.Credential) error {
	for i := range credentials {
		credentials[i].Revoked = true
		credentials[i].Record(entry(actor, action, rules.SubjectCredential, "Ended a "+describeCredential(credentials[i])))
	}
	return a.state.SaveCredentials(ctx, credentials...)
}

func describeCredential(credential rules.Credential) string {
	text := fmt.Sprintf("%s for %s", credential.Kind, credential.Email)
	if credential.Label != "" {
		text += fmt.Sprintf(" (%s)", credential.Label)
	}
	if credential.OwnGroups {
		text += ", with the groups " + listGroups(credential.Groups)
	}
	return text
}

// OperatorToken makes a token with fixed groups, for whoever can open the state directly.
func OperatorToken(ctx context.Context, state *store.State, person rules.Person) (string, error) {
	person, err := cleanPerson(person)
	if err != nil {
		return "", err
	}
	token := rules.Credential{Kind: rules.APIToken, Email: person.Email, Label: operator, Groups: person.Groups, OwnGroups: true}
	return (&Access{state: state}).issue(ctx, operator, token, 0)
}

// CreateToken makes a token that acts as the caller, with whatever groups they have when it is used.
func (a *Access) CreateToken(ctx context.Context, caller rules.Caller, label string, days int) (string, error) {
	label, err := oneLine("label", label)
	switch {
	case caller.ByToken:
		return "", errByToken
	case err != nil:
		return "", err
	case label == "":
		return "", rules.InvalidField("label", "Say what the token is for, so that you know which to revoke.")
	case days < 1 || days > longestTokenDays:
		return "", rules.InvalidField("days", "A token lasts from 1 to %d days.", longestTokenDays)
	}
	return a.issue(ctx, caller.Email, rules.Credential{Kind: rules.APIToken, Email: caller.Email, Label: label}, time.Duration(days)*24*time.Hour)
}

// OwnTokens lists the caller's tokens.
func (a *Access) OwnTokens(ctx context.Context, caller rules.Caller) ([]rules.Credential, error) {
	return a.state.Credentials(ctx, rules.APIToken, caller.Email, now())
}

// AllTokens lists a page of everyone's tokens.
func (a *Access) AllTokens(ctx context.Context, caller rules.Caller, search rules.Search) (rules.Page[rules.Credential], error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.Page[rules.Credential]{}, err
	}
	return a.state.Tokens(ctx, search, now())
}

// RevokeToken ends one of the caller's tokens or, for an admin, anyone's.
func (a *Access) RevokeToken(ctx context.Context, caller rules.Caller, id string) error {
	token, err := a.state.Credential(ctx, id)
	if err == nil && token.Email != caller.Email {
		err = caller.RequireAdmin()
	}
	if err != nil || token.Revoked {
		return err
	}
	return a.revoke(ctx, caller.Email, rules.ActionDelete, token)
}
