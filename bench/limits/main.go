//go:build linux

// Command limits gives the built program an input past each limit, under a cap on its memory, and
// prints how it is refused. It fails unless every refusal is quick and names its limit.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"dqstudio/bench/harness"
)

type bench struct {
	Binary  string        `arg:"" optional:"" type:"path" default:"bin/dqstudio" help:"The dqstudio to try."`
	Memory  int           `default:"1024" help:"The cap on its data, in MiB."`
	Slowest time.Duration `default:"10s" help:"The most processor time that a refusal may take."`
}

func main() { harness.Main(&bench{}) }

func (b *bench) Run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "limits")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	failures := []error{write(dir, "t.csv", "n,s\n1,"+strings.Repeat("a", 40)+"!\n"), write(dir, "t.yml", rule("is_not_null", "column: n"))}
	fmt.Print("| Input | What is said | CPU time | Peak memory |\n|---|---|--:|--:|\n")
	for _, t := range trials {
		if err := b.try(ctx, dir, t); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", t.input, err))
		}
	}
	return errors.Join(failures...)
}

func write(dir, name, content string) error {
	return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
}

// capped runs a command under ulimit, and notes its peak memory as the kernel last showed it. The
// usage that wait reports would count this process's own, from before the exec.
func (b *bench) capped(ctx context.Context, dir string, args []string) (said string, state *os.ProcessState, peakKiB int, err error) {
	command := exec.CommandContext(ctx, "sh", append([]string{"-c", `ulimit -d "$0" && exec "$@"`, strconv.Itoa(b.Memory << 10), b.Binary}, args...)...)
	var output bytes.Buffer
	// Each thread's stack counts against the cap, so their number is fixed.
	command.Dir, command.Stdout, command.Stderr, command.Env = dir, &output, &output, append(os.Environ(), "GOMAXPROCS=2")
	if err := command.Start(); err != nil {
		return "", nil, 0, err
	}
	done := make(chan struct{})
	go func() {
		_ = command.Wait() // a refusal is an error, and the state says which
		close(done)
	}()
	for tick := time.Tick(2 * time.Millisecond); ; {
		select {
		case <-done:
			return output.String(), command.ProcessState, peakKiB, nil
		case <-tick:
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			_, line, _ := strings.Cut(string(status), "VmHWM:")
			_, _ = fmt.Sscan(line, &peakKiB) // once it has ended there is no such line
		}
	}
}

func (b *bench) try(ctx context.Context, dir string, t trial) error {
	if err := write(dir, t.file, t.content()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	said, state, peakKiB, err := b.capped(ctx, dir, append(strings.Fields(t.command), t.file))
	if err != nil {
		return err
	}
	took, isRefused := state.UserTime()+state.SystemTime(), state.ExitCode() == 1 || state.ExitCode() == 2
	switch {
	case !isRefused || !strings.Contains(said, t.refusal):
		return fmt.Errorf("%s, and it said %.300q", state, said)
	case took > b.Slowest:
		return fmt.Errorf("it took %s", took)
	}
	fmt.Printf("| %s | %s | %.2f s | %d MiB |\n", t.input, t.refusal, took.Seconds(), peakKiB>>10)
	return nil
}
