// Package telemetry tells operators how the process is doing, through Prometheus metrics and logs.
// Metrics are served without sign-in, so none names a table or a person.
package telemetry

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"dqstudio/rules"
)

// Meter counts what one process does. Reading it asks no database.
type Meter struct {
	http.Handler
	requests, runTimes *prometheus.HistogramVec
	runs, deliveries   *prometheus.CounterVec
	usedAt             atomic.Int64
}

// NewMeter takes what counts the runs that are working and waiting.
func NewMeter(load func() (working, waiting int)) *Meter {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "dqstudio_runs_working", Help: "Runs under way."}, func() float64 {
		working, _ := load()
		return float64(working)
	})
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "dqstudio_runs_waiting", Help: "Runs in the queue."}, func() float64 {
		_, waiting := load()
		return float64(waiting)
	})
	return &Meter{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}),
		requests: with.NewHistogramVec(prometheus.HistogramOpts{Name: "dqstudio_http_request_duration_seconds", Help: "Time to answer a request."},
			[]string{"route", "status"}),
		runTimes: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "dqstudio_run_duration_seconds", Help: "Time of a finished run, without its wait.", Buckets: prometheus.ExponentialBuckets(0.1, 3, 10),
		}, []string{"type"}),
		runs:       with.NewCounterVec(prometheus.CounterOpts{Name: "dqstudio_runs_total", Help: "Recorded runs that ended."}, []string{"type", "outcome"}),
		deliveries: with.NewCounterVec(prometheus.CounterOpts{Name: "dqstudio_alert_attempts_total", Help: "Attempts to send a message."}, []string{"kind", "delivered"}),
	}
}

// Request counts an answer. route is a pattern, never a path.
func (m *Meter) Request(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
}

// Run counts a run that has ended.
func (m *Meter) Run(run rules.Run) {
	outcome := run.Status
	if run.Status == rules.RunSuccess {
		outcome = rules.RunNotPassed
		if run.Passed {
			outcome = rules.RunPassed
		}
		m.runTimes.WithLabelValues(string(run.Type)).Observe(run.FinishedAt.Sub(run.BeganAt).Seconds())
	}
	m.runs.WithLabelValues(string(run.Type), string(outcome)).Inc()
}

// Delivery counts an attempt to send.
func (m *Meter) Delivery(kind rules.ChannelKind, err error) {
	m.deliveries.WithLabelValues(string(kind), strconv.FormatBool(err == nil)).Inc()
}

// NoteUse says that someone has just used the studio.
func (m *Meter) NoteUse() { m.usedAt.Store(time.Now().UnixNano()) }

// UsedSince reports whether anyone has since a time.
func (m *Meter) UsedSince(at time.Time) bool { return m.usedAt.Load() > at.UnixNano() }
