//go:build cgo

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"dqstudio/internal/sparktest"
)

// platform stands where a Databricks App's proxy does: it signs a person in, forwards their token,
// and drops the Authorization header.
type platform struct {
	*server
	port   string
	user   atomic.Value
	logged bytes.Buffer
}

func startOnPlatform(t *testing.T, workspace *sparktest.Workspace, process *exec.Cmd, env ...string) *platform {
	reserved := must(net.Listen("tcp", "127.0.0.1:0"))
	reserved.Close()
	p := &platform{port: fmt.Sprint(reserved.Addr().(*net.TCPAddr).Port)}
	p.user.Store("")
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(must(url.Parse("http://localhost:" + p.port)))
			r.SetXForwarded()
			token, fromScript := strings.CutPrefix(r.In.Header.Get("Authorization"), "Bearer ")
			if !fromScript {
				token = sparktest.Token(p.user.Load().(string))
			}
			r.Out.Header.Del("Authorization")
			r.Out.Header.Set("X-Forwarded-Access-Token", token)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(proxy.Close)
	p.server = &server{process: process, site: proxy.URL}
	process.Env = append(append(workspace.Env(), env...), "PATH="+os.Getenv("PATH"), "TMPDIR="+t.TempDir(),
		"DATABRICKS_APP_NAME=dq-studio", "DATABRICKS_APP_PORT="+p.port, "DATABRICKS_APP_URL="+proxy.URL)
	process.Stderr = &p.logged
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Process.Kill() })
	return p
}

// stop gives the app the 15 seconds that the platform does, and returns its log.
func (p *platform) stop(t *testing.T) string {
	t.Helper()
	defer time.AfterFunc(15*time.Second, func() { _ = p.process.Process.Kill() }).Stop()
	_ = p.process.Process.Signal(syscall.SIGTERM)
	if err := p.process.Wait(); err != nil {
		t.Errorf("the app ended with %v:\n%s", err, &p.logged)
	}
	return p.logged.String()
}

// get asks for a page as a user.
func (p *platform) get(user, path string) (status int, body string) {
	request := must(http.NewRequest(http.MethodGet, p.site+path, nil))
	request.Header.Set("Authorization", "Bearer "+sparktest.Token(user))
	response := must(http.DefaultClient.Do(request)) //nolint:bodyclose // it is, below
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// awaitPage asks until a page says something.
func (p *platform) awaitPage(t *testing.T, user, path, text string) (body string) {
	t.Helper()
	for start := time.Now(); !strings.Contains(body, text); time.Sleep(200 * time.Millisecond) {
		_, body = p.get(user, path)
		if time.Since(start) > 5*time.Minute {
			t.Fatalf("%s never said %q: %s\n%s", path, text, body, p.stop(t))
		}
	}
	return body
}

func TestTheAppsFolderStartsAsThePlatformStartsIt(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the app is built for linux/amd64")
	}
	folder := t.TempDir()
	if output, err := exec.Command("go", "run", "dqstudio/deploy", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, entry := range must(os.ReadDir(folder)) {
		if info := must(entry.Info()); info.Size() > 10<<20 || os.Chmod(filepath.Join(folder, entry.Name()), 0o444) != nil {
			t.Errorf("%s has %d bytes", entry.Name(), info.Size())
		}
	}
	var app struct {
		Command []string
		Env     []struct {
			Name      string
			ValueFrom string `yaml:"valueFrom"`
		}
	}
	if err := yaml.Unmarshal(must(os.ReadFile(filepath.Join(folder, "app.yaml"))), &app); err != nil {
		t.Fatal(err)
	}
	var env []string
	for _, variable := range app.Env {
		env = append(env, variable.Name+"="+map[string]string{"sql-warehouse": sparktest.WarehouseID, "export-volume": "/Volumes/main/quality/files"}[variable.ValueFrom])
	}
	process := exec.Command(app.Command[0], app.Command[1:]...)
	process.Dir = folder

	// As after a fresh install, the app has no grant yet.
	workspace := sparktest.NewWithoutWarehouse(t)
	workspace.Join(admin, "admins")
	workspace.Deny(workspace.App, sparktest.Browse, "main")
	workspace.Fail("/sql/", http.StatusForbidden, 1000)
	p := startOnPlatform(t, workspace, process, env...)
	page := p.awaitPage(t, admin, "/", "Finish setting up")
	for _, fix := range []string{"GRANT USE CATALOG ON CATALOG `main` TO `" + workspace.App, "ON SCHEMA `main`.`dq_studio`", "update-permissions " + sparktest.WarehouseID} {
		if !strings.Contains(page, fix) {
			t.Errorf("the set-up page lacks %q", fix)
		}
	}
	if _, page := p.get(steward, "/"); strings.Contains(page, "GRANT") || !strings.Contains(page, "not set up yet") {
		t.Errorf("a steward sees %s", page)
	}
	overHTTP2 := &http.Transport{Protocols: new(http.Protocols)}
	overHTTP2.Protocols.SetUnencryptedHTTP2(true)
	health := must((&http.Client{Transport: overHTTP2}).Get("http://127.0.0.1:" + p.port + "/healthz")) //nolint:bodyclose // it is, below
	health.Body.Close()
	if health.StatusCode != http.StatusOK || health.ProtoMajor != 2 {
		t.Errorf("the health check gives %s over %s", health.Status, health.Proto)
	}
	overHTTP2.CloseIdleConnections()
	if log := p.stop(t); strings.Contains(log, "secret") || strings.Contains(log, sparktest.Token("")) {
		t.Errorf("the log has a credential: %s", log)
	}

	if err := os.Remove(filepath.Join(folder, "dqstudio.gz.01")); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	damaged := exec.CommandContext(ctx, "sh", filepath.Join(folder, "start.sh"))
	damaged.Env = []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir()}
	if output, err := damaged.CombinedOutput(); err == nil || !strings.Contains(string(output), "parts are damaged") {
		t.Errorf("without a part: %v, %s", err, output)
	}
}
