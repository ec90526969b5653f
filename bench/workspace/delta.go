//go:build cgo && unix

package main

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"modernc.org/sqlite"

	"dqstudio/store"
)

// mostStatements is what a list page may send on Delta, where each takes about a second.
const mostStatements = 3

// counter stands in for a SQL warehouse. The Delta store's reads are plain SQL, so SQLite answers them.
type counter struct {
	sqlite.Driver
	file string
	sent atomic.Int64
}

func (c *counter) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.Open(c.file)
	return countedConn{conn, c}, err
}

type connector struct{ *counter }

func (c connector) Driver() driver.Driver { return &c.counter.Driver }

// countedConn has only Prepare, so every statement goes through that.
type countedConn struct {
	driver.Conn
	counter *counter
}

func (c countedConn) Prepare(statement string) (driver.Stmt, error) {
	// A Databricks App is told who the caller is, and so reads neither table.
	if !strings.Contains(statement, "dq_credentials") && !strings.Contains(statement, "dq_people") {
		c.counter.sent.Add(1)
	}
	return c.Conn.Prepare(statement)
}

// statementCount is how many a page sends when only roles and settings have been read, and then again.
type statementCount struct {
	address      string
	first, again int64
}

func (c statementCount) isList() bool {
	path, _, _ := strings.Cut(c.address, "?")
	return slices.Contains(listPages, path)
}

// countStatements opens the SQLite state of a site as a Delta one, anew for each page.
func countStatements(ctx context.Context, of *site, state string, only *regexp.Regexp) (counts []statementCount, err error) {
	all, err := addresses(of.server.Routes())
	for _, address := range all {
		if strings.HasPrefix(address, "/api/") || slices.Contains(wholes, address) || !only.MatchString(address) {
			continue
		}
		warehouse := &counter{file: filepath.Join(state, store.SQLiteFile)}
		stored, err := store.OpenDelta(ctx, sql.OpenDB(connector{warehouse}))
		if err != nil {
			return nil, err
		}
		onDelta := of.on(stored)
		var sent [3]int64
		for i, line := range []string{"GET /checks", "GET " + address, "GET " + address} {
			err = errors.Join(err, onDelta.send(ctx, admin, line, "").refusal(line))
			sent[i] = warehouse.sent.Swap(0)
		}
		onDelta.stop()
		if err := errors.Join(err, stored.Close()); err != nil {
			return nil, err
		}
		counts = append(counts, statementCount{address, sent[1], sent[2]})
	}
	return counts, err
}

func printStatements(out io.Writer, counts []statementCount, all bool) {
	over := func(c statementCount) bool { return c.isList() && c.first > mostStatements }
	lists := slices.DeleteFunc(slices.Clone(counts), func(c statementCount) bool { return !c.isList() })
	fmt.Fprintf(out, "\n### Statements on Delta\n\n%d of %d ways to ask for a list page take at most %d on a first visit.\n", len(slices.DeleteFunc(slices.Clone(lists), over)), len(lists), mostStatements)
	fmt.Fprintln(out, "\n| Page | First visit | Again |\n|---|--:|--:|")
	slices.SortStableFunc(counts, func(a, b statementCount) int { return int(b.first - a.first) })
	for i, c := range counts {
		if all || i < mostRows || over(c) {
			fmt.Fprintf(out, "| `%s` | %d | %d |\n", c.address, c.first, c.again)
		}
	}
}
