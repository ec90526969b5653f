package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"dqstudio/internal/alert"
	"dqstudio/internal/demo"
	"dqstudio/internal/scheduler"
	"dqstudio/internal/studio"
	"dqstudio/internal/telemetry"
	"dqstudio/internal/workspace"
)

type monitoringFlags struct {
	LogFormat    string        `env:"DQX_LOG_FORMAT" enum:"text,json" default:"text" help:"How the log on standard error is written: text or json."`
	LogLevel     slog.Level    `env:"DQX_LOG_LEVEL" default:"warn" help:"The least that is logged: debug, info (every request and run), warn or error."`
	IdlePoll     time.Duration `env:"DQX_IDLE_POLL" placeholder:"10m" help:"How often an idle studio looks for work that another process has left (default: 10m, or 6h with state on Delta)."`
	PagerDutyURL string        `name:"pagerduty-url" env:"DQX_PAGERDUTY_URL" default:"https://events.pagerduty.com/v2/enqueue" help:"PagerDuty's Events API, for another service region."`
}

func (f monitoringFlags) configureMonitoring(config *studio.Config, site string) error {
	if f.IdlePoll != 0 && f.IdlePoll < time.Second {
		return errors.New("--idle-poll is at least 1s")
	}
	slog.SetDefault(telemetry.NewLogger(os.Stderr, f.LogFormat == "json", f.LogLevel))
	workspace.QuietDriver()
	config.Monitoring.Alerts = alert.Config{Site: site, PagerDutyURL: f.PagerDutyURL}
	return nil
}

// startMonitoring starts the background work, and returns what waits for its end.
func (s serveCommand) startMonitoring(ctx context.Context, app *studio.Studio) (stop func()) {
	if s.Demo {
		if err := demo.Fill(ctx, app, s.Tables); err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, "the demo is not complete", "error", err)
		}
	}
	return scheduler.Scheduler{IdlePoll: cmp.Or(s.IdlePoll, app.Monitoring.IdlePoll()), UsedSince: app.Meter.UsedSince}.Start(ctx, app.Duties())
}
