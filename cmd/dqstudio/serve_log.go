package main

import (
	"log/slog"
	"os"

	"dqstudio/internal/telemetry"
	"dqstudio/internal/workspace"
)

type logFlags struct {
	LogFormat string     `env:"DQX_LOG_FORMAT" enum:"text,json" default:"text" help:"How the log on standard error is written: text or json."`
	LogLevel  slog.Level `env:"DQX_LOG_LEVEL" default:"warn" help:"The least that is logged: debug, info (every request and run), warn or error."`
}

func (f logFlags) startLog() {
	slog.SetDefault(telemetry.NewLogger(os.Stderr, f.LogFormat == "json", f.LogLevel))
	workspace.QuietDriver()
}
