package telemetry

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
)

func TestOnlyTheCancellingOfADroppedRequestGoesUnlogged(t *testing.T) {
	var out strings.Builder
	logger := NewLogger(&out, false, slog.LevelInfo)
	ctx, drop := context.WithCancel(WithRequestID(t.Context(), "r"))
	logger.WarnContext(ctx, "first", "error", context.Canceled)
	drop()
	logger.WarnContext(ctx, "second", "error", fmt.Errorf("list: %w", context.Canceled))
	logger.WarnContext(ctx, "third", "error", io.EOF)
	if got := out.String(); !strings.Contains(got, "first") || strings.Contains(got, "second") || !strings.Contains(got, "third") {
		t.Errorf("the log is\n%s", got)
	}
}
