// Package harness runs and times whole processes, for the benchmarks.
package harness

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"
)

// Program is a benchmark, whose fields are its flags.
type Program interface {
	Run(context.Context) error
}

// Main reads the flags and runs the program until it ends or is interrupted.
func Main(program Program, options ...kong.Option) {
	log.SetFlags(0)
	kong.Parse(program, options...)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := program.Run(ctx)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

// Execute runs a command to its end, and returns what it printed. Status 1 says that a check failed,
// and is no error.
func Execute(ctx context.Context, dir string, command ...string) ([]byte, Timing, error) {
	var output, errorOutput bytes.Buffer
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir, process.Stdout, process.Stderr = dir, &output, &errorOutput
	process.Env = append(os.Environ(), "SODA_CORE_TELEMETRY_ENABLED=false")
	start := time.Now()
	err := process.Run()
	wall, state := time.Since(start), process.ProcessState
	if err != nil && (state == nil || state.ExitCode() != 1) {
		return nil, Timing{}, fmt.Errorf("%s: %w\n%.4000s%.4000s", command[0], err, &errorOutput, &output)
	}
	return output.Bytes(), Timing{wall, state.UserTime() + state.SystemTime(), PeakMiB(state)}, nil
}

// Prepare runs a command that has to succeed.
func Prepare(ctx context.Context, dir string, command ...string) error {
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir = dir
	if output, err := process.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(command[0]), err, output)
	}
	return nil
}

// InstallPeer gives Python packages an environment of their own, unless that has the program already.
// program is its path there, as in ENVIRONMENT/bin/soda.
func InstallPeer(ctx context.Context, program string, packages ...string) error {
	if _, err := os.Stat(program); err == nil {
		return nil
	}
	log.Print("installing ", packages)
	bin := filepath.Dir(program)
	if err := Prepare(ctx, "", "python3", "-m", "venv", filepath.Dir(bin)); err != nil {
		return err
	}
	return Prepare(ctx, "", append([]string{filepath.Join(bin, "pip"), "install", "--quiet"}, packages...)...)
}
