package main

import (
	"context"
	"time"

	"dqstudio/internal/scheduler"
	"dqstudio/internal/studio"
)

type monitoringFlags struct{}

func (f monitoringFlags) configureMonitoring(config *studio.Config, site string) error {
	config.Monitoring.Alerts.Site = site
	return nil
}

// startMonitoring starts the background work, and returns what waits for its end.
func (f monitoringFlags) startMonitoring(ctx context.Context, app *studio.Studio) (stop func()) {
	return scheduler.New(10*time.Minute).Start(ctx, app.Duties())
}
