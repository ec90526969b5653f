package warehouse

import "context"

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
