//go:build cgo && unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// installation is a workspace's tables and a state of them, for the real binary.
type installation struct {
	workspace
	binary, location string
	// scratch is a folder that is removed afterwards.
	scratch string
}

func (in installation) command(ctx context.Context, args ...string) *exec.Cmd {
	process := exec.CommandContext(ctx, in.binary, args...)
	process.Dir, process.Stderr = in.scratch, os.Stderr
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	return process
}

func (in installation) run(ctx context.Context, args ...string) (output string, took time.Duration, err error) {
	began := time.Now()
	printed, err := in.command(ctx, args...).Output()
	if err != nil {
		err = fmt.Errorf("dqstudio %s %s: %w", args[0], args[1], err)
	}
	return strings.TrimSpace(string(printed)), time.Since(began), err
}

// server is a `dqstudio serve` that answers.
type server struct {
	url  string
	pid  int
	stop func()
}

func (in installation) serve(ctx context.Context) (server, error) {
	serving, interrupt := context.WithCancel(ctx)
	process := in.command(serving, "serve", "--addr", "127.0.0.1:0", "--state", in.location, "--tables", in.tables(),
		"--export-dir", exportsIn(in.scratch), "--rate-limit", "0")
	printed, err := process.StdoutPipe()
	if err = cmp.Or(err, process.Start()); err != nil {
		interrupt()
		return server{}, err
	}
	greeting, _ := bufio.NewReader(printed).ReadString('\n') // without one, the request fails
	started := server{strings.TrimSpace(strings.TrimPrefix(greeting, "DQ Studio is at ")), process.Process.Pid, func() {
		interrupt()
		_ = process.Wait() // it ends by being interrupted
	}}
	if _, err = (client{site: started.url}).get(ctx, "/readyz", ""); err != nil {
		started.stop()
	}
	return started, err
}

// commands are those that touch the state, apart from those that read or write all of it.
var commands = []string{"token create", "serve, until it answers", "contract push"}

// exercise runs each of the commands. With measure, it also leaves the server idle and takes its footprint.
func (in installation) exercise(ctx context.Context, measure *footprint) (took []time.Duration, err error) {
	token, creating, err := in.run(ctx, "token", "create", "--state", in.location, "--user", admin.Email, "--group", adminGroup)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	server, err := in.serve(ctx)
	if err != nil {
		return nil, err
	}
	defer server.stop()
	starting, client := time.Since(began), client{server.url, token}
	if measure != nil {
		if *measure, err = client.footprint(ctx, server.pid); err != nil {
			return nil, err
		}
	}
	file := filepath.Join(in.scratch, "contract.yml")
	if err := errors.Join(os.WriteFile(file, []byte(model("contract.yml", probedTable, probedTable)), 0o600), os.Setenv("DQX_TOKEN", token)); err != nil {
		return nil, err
	}
	_, pushing, err := in.run(ctx, "contract", "push", file, "--server", client.site)
	return []time.Duration{creating, starting, pushing}, err
}

func timeCommands(ctx context.Context, both pair[installation]) (timings []timing, taken footprint, err error) {
	const rounds = 3
	timings = make([]timing, len(commands))
	for round := range rounds + 1 {
		for size, in := range both {
			var measure *footprint
			if round == 0 && size == large {
				measure = &taken
			}
			took, err := in.exercise(ctx, measure)
			if err != nil {
				return nil, taken, err
			}
			for i, name := range commands {
				timings[i].what, timings[i].who = name, "command"
				timings[i].add(size, round, took[i])
			}
		}
	}
	return timings, taken, nil
}
