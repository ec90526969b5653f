//go:build cgo

package duckdb

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"dqstudio/rules"
)

func TestOpenFollowsTheFile(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "t.csv", "n\n1\n")
	first := r.open(t, "t")
	wantEqual(t, "reading of an unchanged file", r.open(t, "LOCAL.Main.T").Reading, first.Reading)
	asText, err := r.tryOpen(t, "t", options{Types: types{"n": rules.TypeString}})
	must(t, err)
	wantEqual(t, "version is the same with other options", asText.Version == first.Version, false)

	r.write(t, "t.csv", "n\n22\n")
	second := r.open(t, "t")
	wantEqual(t, "version is the same after a change", second.Version == first.Version, false)
	wantEqual(t, "rows", r.rowsOf(t, second)+" and "+r.rowsOf(t, first), "22 and 1")

	must(t, os.Remove(filepath.Join(r.dir, "t.csv")))
	_, err = r.tryOpen(t, "t", options{})
	r.wantError(t, err, rules.ErrNotFound, "local.main.t")
}

func TestParquetThatChangesUnderAQueryGivesNoResult(t *testing.T) {
	r := newRig(t, Config{})
	r.writeParquet(t, "t.parquet", "SELECT 1 AS n")
	table := r.open(t, "t")
	r.writeParquet(t, "t.parquet", "FROM range(5) t(n)")
	r.wantError(t, r.Query(t.Context(), "FROM "+table.Relation, ignoreRows), rules.ErrConflict, "t.parquet changed")
}

func TestOneLoadOutlivesItsFirstCaller(t *testing.T) {
	r := newRig(t, Config{})
	var loads atomic.Int32
	proceed := make(chan struct{})
	ensure := func(ctx context.Context) (rules.Table, error) {
		return r.relations.ensure(ctx, &relation{name: "slow"}, func(ctx context.Context) (rules.Table, error) {
			loads.Add(1)
			<-proceed
			return rules.Table{Rows: 7}, ctx.Err()
		})
	}
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := ensure(canceled)
	r.wantError(t, err, context.Canceled, "")
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if table, err := ensure(t.Context()); err != nil || table.Rows != 7 {
				t.Errorf("got %d rows and %v", table.Rows, err)
			}
		})
	}
	close(proceed)
	callers.Wait()
	wantEqual(t, "loads", loads.Load(), 1)
}

func TestIdleCopiesOfOldVersionsAreDropped(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "t.csv", "n\n1\n")
	r.write(t, "steady.csv", "n\n1\n")
	old, steady := r.open(t, "t"), r.open(t, "steady")
	r.write(t, "t.csv", "n\n22\n")
	r.relations.now = func() time.Time { return time.Now().Add(2 * idleAfter) }
	r.open(t, "t")
	copies, _ := filepath.Glob(filepath.Join(r.scratch, "*.parquet"))
	wantEqual(t, "copies", len(copies), 2)
	wantEqual(t, "unchanged table", r.rowsOf(t, steady), "1")
	r.wantError(t, r.Query(t.Context(), "FROM "+old.Relation, ignoreRows), rules.ErrConflict, "try again")
}

func TestCacheFoldersAreCleanedUp(t *testing.T) {
	cache, longAgo := t.TempDir(), time.Now().Add(-time.Hour)
	running, err := New(Config{CacheDir: cache})
	must(t, err)
	abandoned := filepath.Join(cache, scratchPrefix+"killed")
	must(t, os.Mkdir(abandoned, 0o700))
	for _, dir := range []string{abandoned, running.scratch} {
		must(t, os.Chtimes(dir, longAgo, longAgo))
	}
	next, err := New(Config{CacheDir: cache})
	must(t, err)
	must(t, next.Close())
	left, _ := filepath.Glob(filepath.Join(cache, "*"))
	wantEqual(t, "folders", strings.Join(left, " "), running.scratch)
	must(t, running.Close())
}

func TestSample(t *testing.T) {
	r := newRig(t, Config{})
	r.writeParquet(t, "t.parquet", "FROM range(300000) t(n)")
	table := r.open(t, "t")
	sample, err := r.Sample(t.Context(), table, 3000)
	must(t, err)
	wantEqual(t, "sample", *sample.Sample, rules.Sample{Rows: 3000, TableRows: 300000, Method: "picked at random"})
	wantEqual(t, "version is the table's", sample.Version == table.Version, false)
	var picked []int
	var tenths, residues [10]int
	for text := range strings.SplitSeq(r.rowsOf(t, sample), " / ") {
		n, _ := strconv.Atoi(text)
		picked = append(picked, n)
		tenths[n/30000]++
		residues[n%10]++
	}
	wantEqual(t, "in order", slices.IsSorted(picked), true)
	wantEqual(t, "distinct rows", len(slices.Compact(picked)), 3000)
	if counts := append(tenths[:], residues[:]...); slices.Min(counts) < 230 || slices.Max(counts) > 370 {
		t.Errorf("the rows are not spread evenly: %v", counts)
	}

	other := newRig(t, Config{Files: map[string]string{"t": filepath.Join(r.dir, "t.parquet")}})
	again, err := other.Sample(t.Context(), other.open(t, "t"), 3000)
	must(t, err)
	wantEqual(t, "same rows in another engine", other.rowsOf(t, again) == r.rowsOf(t, sample), true)

	whole, err := r.Sample(t.Context(), table, 300000)
	must(t, err)
	wantEqual(t, "sample of every row", whole.Sample, nil)
}
