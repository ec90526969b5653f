//go:build cgo && unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"dqstudio/bench/harness"
)

const manifestBytes = 100_000_000

// ofOrders finds the names that make one copy of the orders model and its tests differ from another.
var ofOrders = regexp.MustCompile(`\borders\b|test\.shop\.`)

// writeManifest repeats the orders model that dbt has compiled, with its tests, until the file is
// large. Every copy has a contract, which is the hardest case.
func writeManifest(from, to string) (models int, err error) {
	var manifest struct {
		Metadata json.RawMessage
		Nodes    map[string]json.RawMessage
	}
	if err := readJSON(from, &manifest); err != nil {
		return 0, err
	}
	var nodes strings.Builder
	for id, node := range manifest.Nodes {
		if strings.Contains(id+string(node), "model.shop.orders") {
			fmt.Fprintf(&nodes, ",%q:%s", id, node)
		}
	}
	file, err := os.Create(to)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	fmt.Fprintf(w, `{"metadata":%s,"nodes":{"model.shop.customers":%s`, manifest.Metadata, manifest.Nodes["model.shop.customers"])
	for ; models*nodes.Len() < manifestBytes; models++ {
		fmt.Fprint(w, ofOrders.ReplaceAllString(nodes.String(), fmt.Sprintf("${0}_%d", models)))
	}
	fmt.Fprint(w, "}}")
	return models + 1, w.Flush()
}

func (b bench) timeManifest(ctx context.Context) error {
	large := filepath.Join(b.Dir, "manifest.json")
	models, err := writeManifest(filepath.Join(b.Dir, "1000-rows-faulty-true", manifestFile), large)
	if err != nil {
		return err
	}
	took, err := b.medians(ctx, b.Dir, []string{b.Binary, "contract", "validate", large}, []string{b.Binary, "contract", "diff", large, large})
	if err != nil {
		return err
	}
	fmt.Printf("\n| A manifest of 100 MB, with %d contracts | Time | Peak memory |\n|---|--:|--:|\n", models)
	for i, name := range []string{"`contract validate`", "`contract diff` of two"} {
		fmt.Printf("| %s | %.1f s | %d MiB |\n", name, took[i].Wall.Seconds(), took[i].PeakMiB)
	}
	return b.timeImport(ctx, large)
}

// timeImport pushes the manifest to a new studio twice, and reports that studio's memory.
func (b bench) timeImport(ctx context.Context, manifest string) error {
	state, err := os.MkdirTemp("", "dqstudio-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(state)
	token, _, err := harness.Execute(ctx, state, b.Binary, "token", "create", "--state", state, "--user", "bench@example.com", "--group", "admins")
	if err != nil {
		return err
	}
	server := exec.CommandContext(ctx, b.Binary, "serve", "--addr", "127.0.0.1:0", "--state", state)
	printed, err := server.StdoutPipe()
	if err = cmp.Or(err, server.Start(), os.Setenv("DQX_TOKEN", string(token))); err != nil {
		return err
	}
	greeting, _ := bufio.NewReader(printed).ReadString('\n') // without one, the push fails
	site := strings.TrimSpace(strings.TrimPrefix(greeting, "DQ Studio is at "))
	var times []harness.Timing
	for _, outcome := range []string{"new", "unchanged"} {
		output, took, pushErr := harness.Execute(ctx, state, b.Binary, "contract", "push", "--server", site, manifest)
		times = append(times, took)
		if pushErr != nil || !strings.HasPrefix(string(output), outcome) {
			err = errors.Join(err, pushErr, fmt.Errorf("a push printed %.200s", output))
		}
	}
	if err := errors.Join(err, server.Process.Signal(os.Interrupt), server.Wait()); err != nil {
		return err
	}
	fmt.Printf("| `contract push` to a new studio, then again | %.1f s, %.1f s | %d MiB in the studio |\n", times[0].Wall.Seconds(), times[1].Wall.Seconds(), harness.PeakMiB(server.ProcessState))
	return nil
}
