package telemetry

import (
	"context"
	"errors"
	"io"
	"log/slog"
)

type requestKey struct{}

// WithRequestID makes every line that is logged with the context carry the id.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

// RequestID returns "" outside a request.
func RequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestKey{}).(string)
	return id
}

// NewLogger writes lines of key=value or of JSON.
func NewLogger(out io.Writer, asJSON bool, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if asJSON {
		return slog.New(withRequest{slog.NewJSONHandler(out, options)})
	}
	return slog.New(withRequest{slog.NewTextHandler(out, options)})
}

type withRequest struct{ slog.Handler }

func (h withRequest) Handle(ctx context.Context, record slog.Record) error {
	if id := RequestID(ctx); id != "" {
		if ctx.Err() != nil && tellsOfCancelling(record) {
			return nil // someone has left a page before it came, which is no trouble
		}
		record.AddAttrs(slog.String("request_id", id))
	}
	return h.Handler.Handle(ctx, record)
}

func tellsOfCancelling(record slog.Record) bool {
	for attr := range record.Attrs {
		if err, ok := attr.Value.Any().(error); ok && errors.Is(err, context.Canceled) {
			return true
		}
	}
	return false
}
