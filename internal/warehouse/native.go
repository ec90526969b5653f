package warehouse

import "context"

// NativeBinder is an Engine that can run a query written in its own dialect.
type NativeBinder interface {
	// BindNative returns a statement for Query that reads as one table what the query returns. The
	// engine's own parser lists the query's tables and functions first, and it is refused, with a
	// rules.Error, unless open gives each table and each function is harmless.
	BindNative(ctx context.Context, query string, open Opener) (string, error)
}
