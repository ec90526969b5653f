//go:build linux

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"
)

// mock is a service on this machine. While it hangs, it takes requests and never answers.
type mock struct {
	*httptest.Server
	hangs             atomic.Bool
	waiting, answered atomic.Int32
}

func (t *trial) mock(answer string) *mock {
	m := &mock{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body) // only then is the caller's leaving noticed
		if m.hangs.Load() {
			m.waiting.Add(1)
			<-request.Context().Done()
			m.waiting.Add(-1)
			return
		}
		m.answered.Add(1)
		_, _ = io.WriteString(w, answer)
	}))
	t.cleanup(m.Close)
	return m
}

func hungWebhook(t *trial) {
	hung, well := t.mock(""), t.mock("")
	hung.hangs.Store(true)
	s := t.prepare(t.path("state"))
	s.env = []string{"DQX_ALERT_HUNG=" + hung.URL, "DQX_ALERT_WELL=" + well.URL}
	s.start()
	for _, name := range []string{"hung", "well"} {
		s.admin.call("POST /alerts/channels", `{"name": %q, "kind": "webhook", "address_variable": "DQX_ALERT_%s"}`, name, strings.ToUpper(name))
		s.admin.call("POST /alerts/routes", `{"channel": %q}`, name)
	}
	var slowest time.Duration
	tables := []string{"orders0", "orders1", "orders2"}
	for i, table := range tables {
		s.makeLive(table, inRange(5))
		s.admin.ended(s.run(table))
		slowest = max(slowest, t.await("the other channel's alert", 3*time.Second, func() bool { return int(well.answered.Load()) > i }))
	}
	var troubled []resource
	t.await("the hung channel to show as troubled", 15*time.Second, func() bool {
		troubled = s.admin.call("GET /alerts/deliveries?troubled=true", "").Items
		return len(troubled) > 0
	})
	t.expect(strings.Contains(troubled[0].Error, "did not answer"), "the delivery says: %s", troubled[0].Error)
	hung.hangs.Store(false)
	took := t.await("the held alerts", 30*time.Second, func() bool { return int(hung.answered.Load()) == len(tables) })
	t.note("“%s”; another channel's alerts came within %s of their runs; all %d held ones came %s after it woke", troubled[0].Error, slowest, len(tables), took)
}

func hungModel(t *trial) {
	const timeout = 8 * time.Second
	model := t.mock(`{"choices": [{"message": {"content": "{\"rules\": []}"}}]}`)
	model.hangs.Store(true)
	s := t.prepare(t.path("state"))
	s.flags = []string{"--llm-endpoint", model.URL, "--llm-timeout", timeout.String()}
	s.start()
	ask := func() resource {
		return s.admin.call("POST /suggestions/describe", `{"table_fqn": "orders0", "text": "amount is never empty"}`)
	}
	asked, cancelled := ask(), ask()
	t.await("the model to be asked", timeout/2, func() bool { return model.waiting.Load() == 2 })
	began := time.Now()
	s.expectRows(s.admin.ended(s.admin.call("POST /dry-runs", `{"table_fqn": "orders0", "rules": [%s]}`, inRange(5))), tableRows)
	beside := since(began)
	t.expect(model.waiting.Load() == 2, "a dry run had to wait for the model")
	s.admin.call("POST /runs/"+cancelled.ID+"/cancel", "")
	dropped := t.await("a cancelled question to be dropped", time.Second, func() bool { return model.waiting.Load() < 2 })
	asked = s.admin.ended(asked)
	s.expectBroken(asked, "did not answer")
	model.hangs.Store(false)
	again := s.admin.ended(ask())
	t.expect(again.Status == "success", "once it woke: %s", again.Error)
	t.note("“%s” A dry run beside it took %s, cancelling took %s, and the next question was answered", strings.ReplaceAll(asked.Error, " "+model.Listener.Addr().String(), ""), beside, dropped)
}
