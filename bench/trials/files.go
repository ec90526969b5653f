//go:build linux

package main

import (
	"os"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/textfile"
	"dqstudio/rules"
)

func (s *server) expectRows(run resource, rows int64) {
	s.expect(run.Status == "success" && run.Result.InputRows == rows, "want a run of %d rows, got %s, %d rows, %s", rows, run.Status, run.Result.InputRows, run.Error)
	for _, check := range run.Result.Checks {
		s.expect(check.Status != "not_evaluated", "a rule was not evaluated: %s", check.Reason)
	}
}

func (s *server) expectBroken(run resource, words string) {
	s.expect(run.Status == "failed" && strings.Contains(run.Error, words), "want a run that says %q, got %s: %s %v", words, run.Status, run.Error, run.Result.Checks)
}

// fileGone takes away a Parquet file, which a run reads in place, and a CSV file, which it has copied.
func fileGone(t *trial) {
	s := t.prepare(t.path("state"))
	const smaller = 1000
	t.writeTable("small", orders(smaller))
	t.writeParquet("orders0", "tables/parts.parquet")
	t.writeParquet("small", "small.parquet")
	s.start()
	others := 4000
	inMidRun := func(table string, change func() error) resource {
		others++ // a rule that is new has no remembered result
		s.makeLive(table, heavy(others))
		run := s.run(table)
		t.await("the run to begin", time.Minute, func() bool {
			run = s.admin.call("GET /runs/"+run.ID, "")
			return run.Progress > 0 || run.Status != "running"
		})
		t.expect(run.Status == "running", "the run was too quick to be disturbed")
		t.must(change())
		return s.admin.ended(run)
	}
	parts := t.path("tables", "parts.parquet")
	deleted := inMidRun("parts", func() error { return os.Rename(parts, t.path("aside.parquet")) })
	s.expectBroken(deleted, "no table")
	t.must(os.Rename(t.path("aside.parquet"), parts))
	s.expectRows(inMidRun("parts", func() error { return os.Rename(t.path("small.parquet"), parts) }), smaller)
	s.expectRows(inMidRun("orders1", func() error { return os.Remove(t.path("tables", "orders1.csv")) }), tableRows)
	t.note("Parquet deleted: “%s”; Parquet replaced: the run judges the new file; CSV deleted: the run ends on the version that it began with", deleted.Error)
}

func (t *trial) writeParquet(table, path string) {
	_, err := textfile.Convert(t.ctx, t.path("tables", table+".csv"), warehouse.CSV, rules.ReadOptions{}, t.path(path))
	t.must(err)
}
