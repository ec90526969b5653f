package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressBar draws on w if that is a terminal. Otherwise update is nil.
func progressBar(w io.Writer) (update func(fraction float64), finish func()) {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil, func() {}
	}
	const steps = 100
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("Checking"),
		progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	// A terminal that cannot be drawn on is no reason to fail the run.
	return func(fraction float64) { _ = bar.Set(int(fraction * steps)) }, func() { _ = bar.Finish() }
}
