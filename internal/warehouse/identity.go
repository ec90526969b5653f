package warehouse

import (
	"context"
	"time"

	"dqstudio/rules"
)

// Identity is whose rights an engine reads with, where the engine has users of its own.
type Identity struct {
	// Token is a person's credential. It is "" for the studio itself.
	Token string
	// App is set for the studio's own rights, which are never a fallback for a missing token.
	App bool
}

type identityKey struct{}

// AsUser makes engines act with a person's token.
func AsUser(ctx context.Context, token string) context.Context {
	return context.WithValue(ctx, identityKey{}, Identity{Token: token})
}

// AsApp makes engines act as the studio itself, for work that no person is waiting on.
func AsApp(ctx context.Context) context.Context {
	return context.WithValue(ctx, identityKey{}, Identity{App: true})
}

// IdentityOf returns the zero Identity if the context names none.
func IdentityOf(ctx context.Context) Identity {
	identity, _ := ctx.Value(identityKey{}).(Identity)
	return identity
}

// Governed is an Engine whose catalog decides, person by person, who may read what.
type Governed interface {
	// MayRead returns a rules.ErrForbidden unless the context's identity can read the table now, or
	// was shown to within the last while.
	MayRead(ctx context.Context, name rules.TableName, within time.Duration) error
	// SameForAll returns a rules.ErrForbidden unless all who can read the table see the same rows and values.
	SameForAll(ctx context.Context, name rules.TableName) error
	// GrantToApp is the SQL that lets the studio itself read a table.
	GrantToApp(name rules.TableName) string
}

// Tagger is an Engine whose catalog keeps tags.
type Tagger interface {
	// Tags returns the tags of every tagged table in a schema, or in a catalog, by the table's key.
	Tags(ctx context.Context, in rules.Scope) (map[string]rules.TableTags, error)
}
