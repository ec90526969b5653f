//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/export"
	"dqstudio/internal/studio"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/duckdb"
	"dqstudio/rules"
	"dqstudio/store"
)

const adminGroup = "admins"

// site is a studio on a workspace, inside this process.
type site struct {
	workspace
	*studio.Studio
	stored *store.Store
	engine *duckdb.Engine
	server *handlers.Server
	// listener serves that on the loopback address.
	listener *httptest.Server
	// url is where requests go: to the listener, or to another process on the same state.
	url     string
	scratch string
	// tokens holds each timed person's, by their address.
	tokens map[string]string
	// fill puts ids in place of a probe's names in capitals.
	fill *strings.Replacer
}

// openSite takes the store over. Exports go to a folder within scratch.
func openSite(w workspace, stored *store.Store, scratch string) (*site, error) {
	engine, err := duckdb.New(duckdb.Config{Catalogs: map[string]string{rules.DefaultCatalog: w.tables()}})
	if err != nil {
		return nil, errors.Join(err, stored.Close())
	}
	return site{workspace: w, engine: engine, scratch: scratch}.on(stored), nil
}

// on returns a studio like the site's, on the same tables and another store.
func (s site) on(stored *store.Store) *site {
	s.stored, s.Studio = stored, studio.New(studio.Config{
		State: stored.State, Results: stored.Results, AdminGroup: adminGroup, Engines: map[string]warehouse.Engine{rules.DefaultCatalog: s.engine},
		Exports: export.Places{Folder: exportsIn(s.scratch), Getenv: os.Getenv},
	})
	s.server = handlers.New(handlers.Config{Studio: s.Studio})
	s.listener = httptest.NewServer(s.server)
	s.url = s.listener.URL
	return &s
}

func exportsIn(scratch string) string { return filepath.Join(scratch, "exports") }

func (s *site) stop() {
	s.listener.Close()
	s.Close()
}

func (s *site) close() error {
	s.stop()
	return errors.Join(s.engine.Close(), s.stored.Close())
}

// await returns a run once it has succeeded.
func (s *site) await(ctx context.Context, caller rules.Caller, run rules.Run) (rules.Run, error) {
	run, err := s.Runs.Await(ctx, caller, run.ID)
	if err == nil && run.Status != rules.RunSuccess {
		err = fmt.Errorf("a run on %s ended as %s: %s", run.Table, run.Status, run.Error)
	}
	return run, err
}

// runID finds a run in an answer of the API, or in its panel.
var runID = regexp.MustCompile(`(?:id":"|id="run-)(\w+)"`)

// finish returns the id of the run that a request has started, once it has succeeded.
func (s *site) finish(ctx context.Context, started reply) (string, error) {
	found := runID.FindSubmatch(started.body)
	if found == nil {
		return "", cmp.Or(started.err, fmt.Errorf("no run was started: got %d: %.300q", started.code, started.body))
	}
	for id := string(found[1]); ; time.Sleep(10 * time.Millisecond) {
		var run struct{ Status rules.RunStatus }
		answer, err := client{s.url, s.tokens[admin.Email]}.get(ctx, "/api/v1/runs/"+id, "")
		if err = cmp.Or(err, json.Unmarshal(answer, &run)); err != nil || run.Status == rules.RunSuccess {
			return id, err
		} else if run.Status != rules.RunRunning {
			return id, fmt.Errorf("a run did not succeed: %.300s", answer)
		}
	}
}

// reply is an answer, and how long it took to come whole.
type reply struct {
	code int
	body []byte
	took time.Duration
	err  error
}

// send makes a request that is given as "METHOD /path". A body is JSON for the API, and else a form.
func (s *site) send(ctx context.Context, as rules.Person, line, body string) reply {
	method, path, _ := strings.Cut(s.fill.Replace(line), " ")
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(s.fill.Replace(body)))
	if err != nil {
		return reply{err: err}
	}
	request.Header.Set("Authorization", "Bearer "+s.tokens[as.Email])
	if method == http.MethodGet {
		request.Header.Set("Accept-Encoding", "gzip")
	} else if strings.HasPrefix(path, "/api/") {
		request.Header.Set("Content-Type", "application/json")
	} else {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("HX-Request", "true")
	}
	began := time.Now()
	response, err := s.listener.Client().Transport.RoundTrip(request) // which follows no redirect
	if err != nil {
		return reply{err: err}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, content, time.Since(began), err}
}

func (r reply) refusal(line string) error {
	if r.code < http.StatusBadRequest {
		return r.err
	}
	return fmt.Errorf("%s: got %d: %.300q", line, r.code, r.body)
}
