//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	checker "dqstudio/internal/runner"
	"dqstudio/internal/warehouse/duckdb"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// writeOrders writes a table in which one row of every so many fails each of amountRule and statusRule.
func (r watchRig) writeOrders(rows, failEvery int) {
	var file strings.Builder
	file.WriteString("id,status,amount,customer,code,ordered_at\n")
	for i := range rows {
		status, amount := "open", i%500
		if i%failEvery == 0 {
			status, amount = "lost", -1
		}
		fmt.Fprintf(&file, "%d,%s,%d,%d,C-%x,2026-01-%02d 10:%02d:00\n", i, status, amount, i%9000, i*7919, 1+i%28, i%60)
	}
	r.writeTable("sales/orders.csv", file.String())
}

// BenchmarkRunBesideCheck times a run through the API and then what `check --quarantine` does, each
// on a CSV of a million rows that it has not seen. The command's own start is left out.
func BenchmarkRunBesideCheck(b *testing.B) {
	for _, failEvery := range []int{1000, 11, 2} {
		r := newWatchRig(b)
		r.live("sales.orders", amountRule)
		r.live("sales.orders", statusRule)
		r.writeOrders(1_000_000, failEvery)
		list, name := must(dqx.Parse("checks.json", []byte("["+amountRule+","+statusRule+"]"))), must(rules.ParseTableName("sales.orders"))
		b.Run(fmt.Sprintf("1 in %d fails", failEvery), func(b *testing.B) {
			var app, command time.Duration
			for b.Loop() {
				if err := os.Chtimes(filepath.Join(r.tables, "sales/orders.csv"), time.Now(), time.Now()); err != nil {
					b.Fatal(err)
				}
				began := time.Now()
				r.finished(admin, r.api(admin, "POST /runs", `{"table_fqn": "sales.orders"}`))
				app, began = app+time.Since(began), time.Now()
				engine := must(duckdb.New(duckdb.Config{Catalogs: map[string]string{"local": r.tables}}))
				request := checker.Request{Table: must(engine.Open(b.Context(), name, rules.ReadOptions{})), Rules: list}
				must(checker.New().Quarantine(b.Context(), request, filepath.Join(r.tables, "failing.jsonl")))
				command += time.Since(began)
				engine.Close()
			}
			b.ReportMetric(float64(app)/float64(command), "app/check")
		})
	}
}

// heapGauge is a response that keeps nothing, and notes the most that the heap holds while it is written.
type heapGauge struct {
	*httptest.ResponseRecorder
	most uint64
}

func (g *heapGauge) Write(data []byte) (int, error) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	g.most = max(g.most, memory.HeapAlloc)
	return len(data), nil
}

// BenchmarkExport downloads quarantines of two sizes, to show that memory does not follow the size.
func BenchmarkExport(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		r := newWatchRig(b)
		r.live("sales.orders", amountRule)
		r.writeOrders(rows, 1)
		r.api(admin, "PUT /settings/runs", `{"quarantine_rows": 1000000}`).is(http.StatusOK)
		path := "http://localhost/api/v1/runs/" + r.run("sales.orders").ID + "/quarantine?format="
		for _, format := range []string{"csv", "jsonl", "xlsx"} {
			b.Run(fmt.Sprint(rows, "/", format), func(b *testing.B) {
				gauge, request := &heapGauge{ResponseRecorder: httptest.NewRecorder()}, httptest.NewRequest(http.MethodGet, path+format, nil)
				request.Header.Set("Authorization", "Bearer "+r.tokens[admin])
				runtime.GC()
				b.ResetTimer()
				r.server.ServeHTTP(gauge, request)
				if gauge.Code != http.StatusOK {
					b.Fatalf("got %d", gauge.Code)
				}
				b.ReportMetric(float64(b.Elapsed()), "ns/op") // one download is enough, whatever b.N is
				b.ReportMetric(float64(gauge.most>>20), "MB-heap")
			})
		}
	}
}
