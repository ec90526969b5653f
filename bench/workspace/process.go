//go:build cgo && unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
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

// footprint is what a started studio takes.
type footprint struct {
	// idleMiB is its memory before any page, and usedMiB after the home page and what that loads.
	idleMiB, usedMiB int
	// assetBytes is the home page's script and style, as they are sent.
	assetBytes int
}

// commands are those that touch the state, apart from the two that read or write all of it.
var commands = []string{"token create", "serve, until it answers", "contract push"}

// exercise runs each of the commands. With measure, it also leaves the server idle and takes its footprint.
func (in installation) exercise(ctx context.Context, measure *footprint) (took []time.Duration, err error) {
	token, creating, err := in.run(ctx, "token", "create", "--state", in.location, "--user", admin.Email, "--group", adminGroup)
	if err != nil {
		return nil, err
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	server, began := in.command(serving, "serve", "--addr", "127.0.0.1:0", "--state", in.location, "--tables", in.tables()), time.Now()
	printed, err := server.StdoutPipe()
	if err = cmp.Or(err, server.Start()); err != nil {
		return nil, err
	}
	defer func() { stop(); _ = server.Wait() }()             // it ends by being interrupted
	greeting, _ := bufio.NewReader(printed).ReadString('\n') // without one, the request fails
	client := client{strings.TrimSpace(strings.TrimPrefix(greeting, "DQ Studio is at ")), token}
	if _, err := client.get(ctx, "/readyz", ""); err != nil {
		return nil, err
	}
	starting := time.Since(began)
	if measure != nil {
		if *measure, err = client.footprint(ctx, server.Process.Pid); err != nil {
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

// client reaches a server that this program has started.
type client struct{ site, token string }

// get returns a body as it is sent in an encoding; "" is none.
func (c client) get(ctx context.Context, path, encoding string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.site+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Accept-Encoding", cmp.Or(encoding, "identity"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", path, response.Status)
	}
	return io.ReadAll(response.Body)
}

var (
	assetLink = regexp.MustCompile(`"(/static/[^"]+\.(?:js|css))"`)
	partLink  = regexp.MustCompile(`hx-get="(/[^"]+)"`)
)

func (c client) footprint(ctx context.Context, pid int) (taken footprint, err error) {
	if taken.idleMiB, err = settledMiB(ctx, pid); err != nil {
		return taken, err
	}
	home, err := c.get(ctx, "/", "")
	if err != nil {
		return taken, err
	}
	for _, link := range assetLink.FindAllSubmatch(home, -1) {
		sent, err := c.get(ctx, string(link[1]), "gzip")
		if taken.assetBytes += len(sent); err != nil {
			return taken, err
		}
	}
	for _, link := range partLink.FindAllSubmatch(home, -1) {
		if _, err := c.get(ctx, string(link[1]), ""); err != nil {
			return taken, err
		}
	}
	taken.usedMiB, err = settledMiB(ctx, pid)
	return taken, err
}

// settledMiB is a process's resident memory after it has been left alone for a moment.
func settledMiB(ctx context.Context, pid int) (int, error) {
	time.Sleep(2 * time.Second)
	printed, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kib, parseErr := strconv.Atoi(strings.TrimSpace(string(printed)))
	return kib >> 10, cmp.Or(err, parseErr)
}
