package studio

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dqstudio/rules"
)

// Invite returns a person, who is added if they are new, and the secret of a one-time sign-in link for
// them. Someone known keeps their name and groups where these are left blank.
func (a *Access) Invite(ctx context.Context, caller rules.Caller, person rules.Person) (_ rules.Person, secret string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return person, "", err
	} else if caller.ByToken {
		return person, "", errByToken
	}
	if person, err = cleanPerson(person); err != nil {
		return person, "", err
	}
	known, err := a.state.Person(ctx, person.Email)
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return person, "", err
	}
	person.Name = cmp.Or(person.Name, known.Name)
	if len(person.Groups) == 0 {
		person.Groups = known.Groups
	}
	if _, err := a.SavePerson(ctx, caller, person); err != nil {
		return person, "", err
	}
	secret, err = a.issue(ctx, caller.Email, rules.Credential{Kind: rules.SignInLink, Email: person.Email}, linkLife)
	return person, secret, err
}

// FirstAdminLink makes a person an admin and returns a link's secret to print at start. It returns
// "" once another admin has removed that person.
func (a *Access) FirstAdminLink(ctx context.Context, email string) (string, error) {
	email, err := rules.ParseEmail(email)
	if err != nil {
		return "", err
	}
	person, err := a.state.Person(ctx, email)
	if err != nil && !errors.Is(err, rules.ErrNotFound) || person.Removed {
		return "", err
	}
	person.Email = email
	if !slices.Contains(person.Groups, a.adminGroup) {
		person.Groups = append(person.Groups, a.adminGroup)
	}
	// A conflict means that another process, starting at the same moment, has just done the same.
	if err := a.putPerson(ctx, operator, person); err != nil && !errors.Is(err, rules.ErrConflict) {
		return "", err
	}
	return a.issue(ctx, operator, rules.Credential{Kind: rules.SignInLink, Email: email}, firstLinkLife)
}

// RedeemLink uses up a link and returns a session's secret.
func (a *Access) RedeemLink(ctx context.Context, secret string) (string, error) {
	link, err := a.valid(ctx, rules.SignInLink, secret)
	if err != nil {
		return "", err
	}
	if err := a.revoke(ctx, link.Email, rules.ActionUpdate, link); errors.Is(err, rules.ErrConflict) {
		return "", notValid(rules.SignInLink)
	} else if err != nil {
		return "", err
	}
	return a.issue(ctx, link.Email, rules.Credential{Kind: rules.Session, Email: link.Email}, LocalSessionLife)
}

// SignIn returns a session's secret for a person whom the identity provider has vouched for.
func (a *Access) SignIn(ctx context.Context, person rules.Person) (string, error) {
	if err := a.putPerson(ctx, person.Email, person); err != nil {
		return "", err
	}
	return a.issue(ctx, person.Email, rules.Credential{Kind: rules.ProviderSession, Email: person.Email}, providerSessionLife)
}

// SignOut ends a session, if it is still valid.
func (a *Access) SignOut(ctx context.Context, kind rules.CredentialKind, secret string) error {
	session, err := a.valid(ctx, kind, secret)
	if errors.Is(err, rules.ErrNotSignedIn) {
		return nil
	} else if err != nil {
		return err
	}
	return a.revoke(ctx, session.Email, rules.ActionSignOut, session)
}
