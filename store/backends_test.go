package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"dqstudio/internal/pgtest"
	"dqstudio/rules"
)

// onEveryBackend runs a test on SQLite, on Postgres, on Delta, and on SQLite with Delta's habits, which needs no Spark.
func onEveryBackend(t *testing.T, test func(*testing.T, *Store)) {
	onIndexedBackends(t, test)
	t.Run("delta", func(t *testing.T) { test(t, emptyDelta(t)) })
	t.Run("no transactions", func(t *testing.T) {
		s, _ := openUnreliable(t)
		test(t, s)
	})
}

// onIndexedBackends runs a test on those that take shortcuts through indexes.
func onIndexedBackends(t *testing.T, test func(*testing.T, *Store)) {
	t.Run("sqlite", func(t *testing.T) { test(t, openAt(t, t.TempDir())) })
	t.Run("postgres", func(t *testing.T) { test(t, openAt(t, pgtest.URL(t))) })
}

func openAt(t *testing.T, location string) *Store {
	t.Helper()
	s, err := Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// unreliable sends every write twice, counts statements, and can fail to write the audit log.
type unreliable struct {
	*sql.DB
	statements atomic.Int64
	// logWritesLeft, when it is not negative, is how many more writes to the log succeed.
	logWritesLeft atomic.Int64
}

var errDied = errors.New("the process died")

func (u *unreliable) ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error) {
	u.statements.Add(1)
	if strings.HasPrefix(statement, "INSERT INTO dq_audit_log") && u.logWritesLeft.Add(-1) == -1 {
		return nil, errDied
	}
	if _, err := u.DB.ExecContext(ctx, statement, args...); err != nil {
		return nil, err
	}
	return u.DB.ExecContext(ctx, statement, args...)
}

func (u *unreliable) QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error) {
	u.statements.Add(1)
	return u.DB.QueryContext(ctx, statement, args...)
}

func openUnreliable(t *testing.T) (*Store, *unreliable) {
	s := openAt(t, t.TempDir())
	session := &unreliable{DB: s.State.db.pool}
	session.logWritesLeft.Store(-1)
	db := s.State.db
	db.transactions, db.session = false, session
	s.State.db, s.Results.db = db, db
	return s, session
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var ticks atomic.Int64

func tick() time.Time { return time.UnixMicro(1_700_000_000_000_000 + ticks.Add(1)).UTC() }

func content(table, title string) rules.Content {
	name := must(rules.ParseTableName(table))
	return rules.Content{Table: name, Body: "name: " + title, Facets: rules.Facets{Title: title, Words: title, Tables: rules.NamedTables{name}}}
}

func propose(d rules.Document, by string, c rules.Content) rules.Document {
	if d.ID == "" {
		d.ID, d.Kind, d.Source = rules.NewID(), rules.KindRule, rules.SourceEditor
	}
	return must(d.Propose(c, rules.Step{Actor: by, At: tick(), Seen: d.Current.Number}))
}

func take(d rules.Document, by string, actions ...rules.Action) rules.Document {
	for _, action := range actions {
		d = must(d.Take(action, rules.Step{Actor: by, At: tick(), Seen: d.Current.Number, Comment: "why", AllowOwn: true}))
	}
	return d
}

// commit stores a document and reads it back.
func commit(t *testing.T, s *Store, d rules.Document) rules.Document {
	t.Helper()
	if lost, err := s.State.CommitDocuments(t.Context(), []rules.Document{d}); err != nil || len(lost) > 0 {
		t.Fatalf("commit: lost %v, %v", lost, err)
	}
	return must(s.State.DocumentsByID(t.Context(), []string{d.ID}))[d.ID]
}
