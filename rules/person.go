package rules

import (
	"strings"
	"time"
	"unicode"
)

// Person is someone who has signed in, or has been sent a link to.
type Person struct {
	Head
	Email, Name string
	Groups      []string
	Removed     bool
}

// CredentialKind is the way that a secret signs someone in.
type CredentialKind string

// The kinds of credential.
const (
	APIToken   CredentialKind = "token"
	SignInLink CredentialKind = "link"
	Session    CredentialKind = "session"
	// ProviderSession is apart from Session, so that neither works once the other is the way in.
	ProviderSession CredentialKind = "single sign-on session"
)

// Credential is what is kept of a secret. Its ID is the secret's hash.
type Credential struct {
	Head
	Kind         CredentialKind
	Email, Label string
	// Groups apply when OwnGroups is set. Otherwise the person's groups of the moment do.
	Groups    []string
	OwnGroups bool
	CreatedAt time.Time
	// ExpiresAt is zero for a credential that lasts until it is revoked.
	ExpiresAt time.Time
	Revoked   bool
}

// ValidAt reports whether the credential signs anyone in at the given time.
func (c Credential) ValidAt(now time.Time) bool {
	return !c.Revoked && (c.ExpiresAt.IsZero() || now.Before(c.ExpiresAt))
}

// ParseEmail returns an address in lower case, so that one person is never two.
func ParseEmail(text string) (string, error) {
	const longest = 254
	email := strings.ToLower(strings.TrimSpace(text))
	name, domain, _ := strings.Cut(email, "@")
	unfit := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if name == "" || domain == "" || len(email) > longest || strings.ContainsFunc(email, unfit) {
		return "", InvalidField("email", "Give an e-mail address, such as name@example.com.")
	}
	return email, nil
}
