//go:build cgo

package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/alert"
	"dqstudio/internal/alert/alerttest"
	"dqstudio/internal/assist"
	"dqstudio/internal/pgtest"
	"dqstudio/internal/scheduler"
	"dqstudio/internal/studio"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// disturbed is an engine whose next opening of a table first calls a function, and may fail by it.
type disturbed struct {
	warehouse.Engine
	next atomic.Pointer[func() error]
}

func (d *disturbed) Open(ctx context.Context, name rules.TableName, options rules.ReadOptions) (warehouse.Table, error) {
	if disturb := d.next.Swap(nil); disturb != nil {
		if err := (*disturb)(); err != nil {
			return warehouse.Table{}, err
		}
	}
	return d.Engine.Open(ctx, name, options)
}

// disturbedRig has a live rule, and returns what starts its run with a disturbance.
func disturbedRig(t *testing.T, state string) (*rig, func(disturb func() error) reply) {
	engine := &disturbed{}
	r := newRigWith(t, state, handlers.Config{}, func(config *studio.Config) {
		engine.Engine, config.Engines["local"] = config.Engines["local"], engine
	})
	r.live("sales.orders", amountRule)
	return r, func(disturb func() error) reply {
		engine.next.Store(&disturb)
		return r.api(admin, "POST /runs", `{"table_fqn": "sales.orders"}`)
	}
}

func TestARestartOfPostgresIsToldPlainlyAndBreaksNoRun(t *testing.T) {
	database := pgtest.Own(t)
	r, run := disturbedRig(t, database.URL("postgres"))
	halted := make(chan error)
	started := run(func() error { return <-halted })
	halted <- database.Halt("immediate")

	const words = "database is not answering"
	r.api(author, "POST /rules", `{"table_fqn": "sales.orders", "rule": `+statusRule+`}`).asksToWait(http.StatusServiceUnavailable, words)
	r.page(author, "GET /rules").omits("127.0.0.1").says("reloads by itself").asksToWait(http.StatusServiceUnavailable, words)
	if err := database.Resume(); err != nil {
		t.Fatal(err)
	}
	for r.api(admin, "GET /runs", "").Code == http.StatusServiceUnavailable { // each dead connection fails once
	}
	if ended := r.finished(admin, started); ended.Status != rules.RunSuccess {
		t.Errorf("got %+v", ended)
	}
}

func TestARunStartsAgainOnlyAfterAFaultThatMayPass(t *testing.T) {
	r, run := disturbedRig(t, t.TempDir())
	for fault, want := range map[error]string{
		rules.Errorf(rules.ErrConflict, "the file changed"):      "",
		rules.Errorf(rules.ErrUnavailable, "the source is away"): "",
		rules.Errorf(rules.ErrNotFound, "there is no table"):     "there is no table",
		fmt.Errorf("write /var/cache/copy: %w", syscall.ENOSPC):  rules.ErrDiskFull.Error(),
	} {
		if ended := r.finished(admin, run(func() error { return fault })); ended.Error != want || (ended.Status == rules.RunSuccess) != (want == "") {
			t.Errorf("after %q: got %s, %q", fault, ended.Status, ended.Error)
		}
	}
}

func TestADryRunThatNobodyIsWorkingOnEnds(t *testing.T) {
	r := newRig(t)
	done := r.finished(author, r.api(author, "POST /dry-runs", `{"table_fqn": "sales.orders", "rules": [`+amountRule+`]}`))
	dropped := must(r.state.Run(t.Context(), done.ID))
	dropped.ID, dropped.Status, dropped.LeaseUntil = "dropped", rules.RunRunning, time.Now().Add(time.Hour)
	if err := r.state.AddRun(t.Context(), dropped); err != nil {
		t.Fatal(err)
	}
	r.api(author, "GET /runs/dropped", "").says(`"status":"failed"`)
}

// hanging takes requests, and answers none until the test ends.
func hanging(t *testing.T) (address string, arrivals <-chan struct{}) {
	arrived := make(chan struct{}, 100)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-t.Context().Done()
	}))
	t.Cleanup(server.Close)
	return server.URL, arrived
}

func TestAHungReceiverHoldsUpNoOther(t *testing.T) {
	receiver := alerttest.New(t)
	hung, arrivals := hanging(t)
	r := watchRig{newRigWith(t, t.TempDir(), handlers.Config{}, func(config *studio.Config) {
		config.Alerts = alert.Config{PagerDutyURL: hung, Getenv: receiver.Getenv}
	}), receiver}
	defer scheduler.Scheduler{IdlePoll: time.Hour, UsedSince: r.studio.Meter.UsedSince}.Start(t.Context(), r.studio.Duties())()
	r.route("pagerduty", rules.PagerDuty)
	r.route("hook", rules.Webhook)
	r.live("sales.orders", amountRule)
	r.live("hr.people", `{"check": {"function": "is_in_list", "arguments": {"column": "id", "allowed": [1]}}}`)
	r.api(admin, "POST /runs", `{"table_fqn": "sales.orders"}`)
	<-arrivals
	r.api(admin, "POST /runs", `{"table_fqn": "hr.people"}`)
	for began := time.Now(); len(receiver.Got("hook")) < 2; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > alert.Timeout/2 {
			t.Fatal("the second alert waits for the receiver that hangs")
		}
	}
}

func TestAHungModelHoldsUpNoDryRun(t *testing.T) {
	hung, arrivals := hanging(t)
	r := newRigWith(t, t.TempDir(), handlers.Config{}, func(config *studio.Config) {
		config.Model = must(assist.New(assist.Config{URL: hung, Timeout: 10 * time.Second}))
	})
	var asked handlers.RunResource
	for range 2 {
		asked = decode[handlers.RunResource](r.api(author, "POST /suggestions/describe", `{"table_fqn": "sales.orders", "text": "amount is positive"}`))
		<-arrivals
	}
	began := time.Now()
	r.finished(author, r.api(author, "POST /dry-runs", `{"table_fqn": "sales.orders", "rules": [`+amountRule+`]}`))
	r.api(author, "GET /runs/"+asked.ID, "").says(`"status":"running"`)
	if time.Since(began) > 5*time.Second {
		t.Error("the dry run waited for the model")
	}
}
