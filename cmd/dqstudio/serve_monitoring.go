package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"dqstudio/internal/alert"
	"dqstudio/internal/scheduler"
	"dqstudio/internal/studio"
)

type monitoringFlags struct {
	IdlePoll     time.Duration `env:"DQX_IDLE_POLL" placeholder:"10m" help:"How often an idle studio looks for work that another process has left (default: 10m, or 6h with state on Delta)."`
	PagerDutyURL string        `name:"pagerduty-url" env:"DQX_PAGERDUTY_URL" default:"https://events.pagerduty.com/v2/enqueue" help:"PagerDuty's Events API, for another service region."`
}

func (f monitoringFlags) configureMonitoring(config *studio.Config, site string) error {
	if f.IdlePoll != 0 && f.IdlePoll < time.Second {
		return errors.New("--idle-poll is at least 1s")
	}
	config.Alerts = alert.Config{Site: site, PagerDutyURL: f.PagerDutyURL}
	return nil
}

// startMonitoring starts the background work, and returns what waits for its end.
func (f monitoringFlags) startMonitoring(ctx context.Context, app *studio.Studio) (stop func()) {
	return scheduler.Scheduler{IdlePoll: cmp.Or(f.IdlePoll, app.Monitoring.IdlePoll()), UsedSince: app.Meter.UsedSince}.Start(ctx, app.Duties())
}
