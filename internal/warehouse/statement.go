package warehouse

import (
	"context"
	"strings"
	"time"

	"dqstudio/rules"
)

// WithTimeLimit bounds one statement; zero is no limit. Once the limit has passed, context.Cause
// gives a rules.ErrTooLarge that says so.
func WithTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, rules.Errorf(rules.ErrTooLarge, "the query was stopped at its time limit of %s", limit))
}

// QuoteName writes an identifier in standard SQL.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteText writes a string literal in standard SQL.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
