package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"dqstudio/internal/demo"
	"dqstudio/internal/studio"
)

// useDemoFolder points the command at fresh sample tables and state, and away from any real ones.
func (s *serveCommand) useDemoFolder(terminal console) (string, error) {
	if s.State != defaultState || s.Tables != "" || len(s.Source) > 0 {
		fmt.Fprintln(terminal.err, "The demo uses its own tables and state, so --state, --tables and --source are ignored.")
	}
	folder, err := os.MkdirTemp("", "dqstudio-demo-")
	if err != nil {
		return "", err
	}
	s.State, s.Tables, s.Source, s.Uploads, s.ExportDir = folder+"/state", folder+"/tables", nil, "", ""
	return folder, demo.WriteTables(s.Tables, time.Now())
}

func (s serveCommand) fillDemo(ctx context.Context, app *studio.Studio) {
	if err := demo.Fill(ctx, app, s.Tables); err != nil && ctx.Err() == nil {
		slog.ErrorContext(ctx, "the demo is not complete", "error", err)
	}
}
