//go:build linux

package main

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// memoryCap is on all that the process may write to, which the kernel enforces. It is in MiB.
const memoryCap = 768

// capped starts a studio that dies if it asks for more memory than the cap.
func (t *trial) capped(flags ...string) *server {
	if _, err := exec.LookPath("prlimit"); err != nil {
		t.skip("prlimit is not installed")
	}
	s := t.prepare(t.path("state"))
	s.wrapper, s.flags = []string{"prlimit", fmt.Sprint("--data=", memoryCap<<20)}, append(flags, "--memory-limit", "256MiB")
	return s.start()
}

func (s *server) notePeak() {
	s.need(s.admin.get("/rules"))
	s.note("peak %.0f MiB under a cap of %d", s.peak(), memoryCap)
}

type endless byte

func (e endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = byte(e)
	}
	return len(into), nil
}

// bodyLimits sends bodies that say that they are too large, and others that never end.
func bodyLimits(t *trial) {
	s := t.capped()
	const multipart, part = "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n"
	var declared, streamed time.Duration
	for _, sent := range []struct {
		route, contentType string
		// takesFile marks a route that writes a gigabyte to disk before it can refuse a stream.
		takesFile bool
	}{
		{"POST /api/v1/rules", "application/json", false},
		{"POST /api/v1/rules/import?table=orders0", "application/yaml", false},
		{"POST /editor", "application/x-www-form-urlencoded", false},
		{"POST /import/contract", "application/x-www-form-urlencoded", false},
		{"POST /import/file", multipart, false},
		{"POST /import/schema", multipart, false},
		{"POST /api/v1/contracts", "application/json", true},
		{"POST /import/contract", multipart, true},
		{"POST /uploads", multipart, true},
	} {
		began := time.Now()
		conn := s.dial("%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n", sent.route, s.admin.token, sent.contentType, int64(2<<30))
		t.expect(statusOn(conn) == http.StatusRequestEntityTooLarge, "%s took 2 GiB", sent.route)
		declared = max(declared, since(began))
		if !sent.takesFile {
			r := s.admin.send(t.ctx, sent.route, io.MultiReader(strings.NewReader(strings.Repeat(part, strings.Count(sent.contentType, "multipart"))), endless('a')), "Content-Type", sent.contentType)
			t.expect(r.status == http.StatusRequestEntityTooLarge, "%s", r)
			streamed = max(streamed, rounded(r.took))
		}
	}
	t.expect(max(declared, streamed) < 3*time.Second, "a refusal was slow")
	t.note("413 within %s for a declared 2 GiB, and within %s for a body without end", declared, streamed)
	s.notePeak()
}

func queryLimits(t *trial) {
	const limit = 2 * time.Second
	s := t.capped("--query-timeout", limit.String())
	s.need(s.admin.get("/tables/orders0/rows"))
	runaway := strings.Replace(heavy(tableRows), "b WHERE", "b CROSS JOIN {{ input_view }} c WHERE a.amount + b.amount <> c.id AND", 1)
	dryRun := func() resource {
		return s.admin.call("POST /dry-runs", `{"table_fqn": "orders0", "rules": [%s]}`, runaway)
	}
	form := url.Values{"table": {"orders0"}, "do": {"yaml"}}
	form.Set("draft", html.UnescapeString(firstMatch(draftField, s.need(s.admin.get("/editor?table=orders0")).body)))
	form.Set("draft", html.UnescapeString(firstMatch(draftField, s.need(s.admin.post("/editor", form)).body)))
	form.Set("yaml", runaway)

	began := time.Now()
	s.expectBroken(s.admin.ended(dryRun()), "time limit")
	run, preview := since(began), s.admin.post("/editor/preview", form)
	t.expect(strings.Contains(preview.body, "time limit"), "%s", preview)
	t.expect(max(run, preview.took) < limit+time.Second, "a query outlasted its limit")
	t.note("with a limit of %s, a run stopped after %s and a preview after %s", limit, run, rounded(preview.took))

	s.admin.call("POST /runs/"+dryRun().ID+"/cancel", "")
	cancelled := s.goesIdle()
	typing, cancel := context.WithTimeout(t.ctx, limit/5)
	defer cancel()
	t.expect(s.admin.postWithin(typing, "/editor/preview", form).err != nil, "the preview was not a runaway")
	t.note("the process was idle %s after a cancel, and %s after a preview was dropped", cancelled, s.goesIdle())
	s.notePeak()
}

// goesIdle returns how long it takes from now until the process has stopped computing.
func (s *server) goesIdle() time.Duration {
	const window = 100 * time.Millisecond
	return s.await("the query to stop", time.Second, func() bool {
		before := s.cpuSeconds()
		s.sleep(window)
		return s.cpuSeconds()-before < window.Seconds()/4
	}) - window
}

// rateLimits meets the default limits.
func rateLimits(t *trial) {
	const scripted = 5000
	s := t.capped()
	for range scripted {
		s.need(s.approver.api("GET /role-mappings", ""))
	}
	t.note("a script's %d calls in a row were all served", scripted)

	guesser := s.admin
	guesser.token = "not-a-token"
	for _, flood := range []struct {
		who    string
		client client
	}{{"one caller's flood", s.admin}, {"a bad token", guesser}} {
		served, refusal := flood.client.flood()
		t.expect(refusal.asksToWait(http.StatusTooManyRequests, "in a minute"), "%s", refusal)
		s.need(s.approver.api("GET /role-mappings", ""))
		t.note("%s got 429 after %d requests, in %s, and another caller was served", flood.who, served, rounded(refusal.took))
	}
	s.notePeak()
}

// flood calls as fast as it can until it is told to wait, or for a minute.
func (c client) flood() (sent int64, last reply) {
	var count atomic.Int64
	var refusal atomic.Pointer[reply]
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() {
			for began := time.Now(); refusal.Load() == nil; count.Add(1) {
				if r := c.api("GET /role-mappings", ""); r.status == http.StatusTooManyRequests || r.err != nil || time.Since(began) > time.Minute {
					refusal.CompareAndSwap(nil, &r)
				}
			}
		})
	}
	senders.Wait()
	return count.Load(), *refusal.Load()
}
