package main

import (
	"context"
	"log/slog"
	"time"

	"dqstudio/internal/studio"
)

type monitoringFlags struct{}

func (f monitoringFlags) configureMonitoring(config *studio.Config, site string) error { return nil }

// startMonitoring starts the background work, and returns what waits for its end.
func (f monitoringFlags) startMonitoring(ctx context.Context, app *studio.Studio) (stop func()) {
	go sweep(ctx, app)
	return func() {}
}

const sweepEvery = time.Hour

func sweep(ctx context.Context, app *studio.Studio) {
	for ctx.Err() == nil {
		if err := app.Runs.Sweep(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "old dry runs could not be deleted", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(sweepEvery):
		}
	}
}
