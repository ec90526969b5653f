//go:build cgo

package handlers_test

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/alert"
	"dqstudio/internal/alert/alerttest"
	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// A line for each request would bury a failure.
func init() { slog.SetLogLoggerLevel(slog.LevelWarn) }

// watchRig is a rig whose clock the test sets, with a receiver for its alerts and its mail.
type watchRig struct {
	*rig
	receiver *alerttest.Receiver
}

func newWatchRig(t testing.TB) watchRig { return watchRigOn(t, t.TempDir(), alerttest.New(t)) }

// watchRigOn starts a process on a state that others may share. Its tables are its own.
func watchRigOn(t testing.TB, state string, receiver *alerttest.Receiver) watchRig {
	return watchRig{newRigWith(t, state, handlers.Config{}, func(config *studio.Config) {
		config.Alerts = alert.Config{Site: "https://dq.example.com", PagerDutyURL: receiver.URL + "/pagerduty", Getenv: receiver.Getenv}
	}), receiver}
}

func moment(text string) time.Time { return must(time.Parse(time.RFC3339, text)) }

// tick does all that is due at a time.
func (r watchRig) tick(at time.Time) {
	r.Helper()
	if err := r.studio.CatchUp(studio.At(r.Context(), at)); err != nil {
		r.Error(err)
	}
}

func (r watchRig) admin() rules.Caller {
	return must(r.studio.Access.CallerOf(r.Context(), rules.Person{Email: "admin@example.com", Groups: []string{admin}}))
}

func (r watchRig) scheduleAt(at time.Time, schedule rules.Schedule) string {
	schedule.Name = rules.NewID()
	return must(r.studio.Schedules.Save(studio.At(r.Context(), at), r.admin(), schedule)).ID
}

// run runs a table's live rules, and sends what follows.
func (r watchRig) run(table string) handlers.RunResource {
	r.Helper()
	run := r.finished(admin, r.api(admin, "POST /runs", `{"table_fqn": "`+table+`"}`))
	r.tick(time.Now())
	return run
}

func items[T any](r watchRig, as, route string) []T {
	r.Helper()
	return decode[handlers.List[T]](r.api(as, route, "")).Items
}

func (r watchRig) runs(query string) []handlers.RunResource {
	r.Helper()
	return items[handlers.RunResource](r, admin, "GET /runs?"+query)
}

func (r watchRig) incidents(query string) []handlers.IncidentResource {
	r.Helper()
	return items[handlers.IncidentResource](r, viewer, "GET /incidents?"+query)
}

// route makes a channel of a kind, which the receiver takes at /name, and a route to it with some JSON fields.
func (r watchRig) route(name string, kind rules.ChannelKind, match ...string) {
	r.Helper()
	r.api(admin, "POST /alerts/channels", `{"name": "`+name+`", "kind": "`+string(kind)+`", "address_variable": "`+alerttest.Variable(name)+`"}`).is(http.StatusOK)
	r.api(admin, "POST /alerts/routes", `{`+strings.Join(append(match, `"channel": "`+name+`"`), ", ")+`}`).is(http.StatusCreated)
}

const cleanOrders = "id,status,amount,customer,Unit Price\n1,open,10,1,1.5\n2,paid,70,2,2.5\n"
