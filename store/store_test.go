package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"dqstudio/internal/pgtest"
	"dqstudio/rules"
)

func TestSeveralProcessesMayBeFirst(t *testing.T) {
	for name, location := range map[string]func(testing.TB) string{
		"sqlite":   func(t testing.TB) string { return filepath.Join(t.TempDir(), "odd ?#% name") },
		"postgres": pgtest.URL,
	} {
		t.Run(name, func(t *testing.T) {
			at := location(t)
			var starters sync.WaitGroup
			for range 4 {
				starters.Go(func() {
					if s, err := Open(t.Context(), at); err != nil {
						t.Error(err)
					} else {
						s.Close()
					}
				})
			}
			starters.Wait()
			s := openAt(t, at)
			if err := s.State.db.exec(t.Context(), "INSERT INTO dq_migrations (version_id, is_applied) VALUES (999, true)"); err != nil {
				t.Fatal(err)
			}
			if _, err := Open(t.Context(), at); err == nil || !strings.Contains(err.Error(), "newer dqstudio") {
				t.Errorf("a newer format gives %v", err)
			}
		})
	}
}

func TestAPasswordReachesNoError(t *testing.T) {
	for _, url := range []string{"postgres://me:hunter2@127.0.0.1:notaport/db", "mysql://me:hunter2@127.0.0.1/db"} {
		if _, err := Open(t.Context(), url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAStaleOrUnauditedChangeIsRefused(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		settings := must(s.State.Settings(t.Context()))
		settings.SelfApproval = true
		if err := s.State.SaveSettings(t.Context(), settings); err == nil {
			t.Error("a change without an audit entry was stored")
		}
		stale := settings
		settings.Record(rules.AuditEntry{At: tick(), Actor: "ann", Subject: rules.SubjectSettings, Summary: "Turned it ON \x00 \xff"})
		stale.Record(rules.AuditEntry{At: tick(), Actor: "bob"})
		if err := s.State.SaveSettings(t.Context(), settings); err != nil {
			t.Fatal(err)
		}
		if err := s.State.SaveSettings(t.Context(), stale); !errors.Is(err, rules.ErrConflict) {
			t.Errorf("a stale change gives %v", err)
		}
		if stored := must(s.State.Settings(t.Context())); !stored.SelfApproval || stored.Revision != 1 {
			t.Errorf("stored %+v", stored)
		}
		for filter, want := range map[rules.AuditFilter]int{
			{}: 1, {Text: "ANN on"}: 1, {Text: "bob"}: 0, {Subject: rules.SubjectPerson}: 0, {From: tick()}: 0, {To: tick()}: 1,
		} {
			if got := len(must(s.State.Audit(t.Context(), filter)).Items); got != want {
				t.Errorf("%+v finds %d entries, want %d", filter, got, want)
			}
		}
	})
}

func TestAStateOfTheFormatBeforeOpensWhole(t *testing.T) {
	for name, location := range map[string]func(testing.TB) string{"sqlite": testing.TB.TempDir, "postgres": pgtest.URL} {
		t.Run(name, func(t *testing.T) {
			ctx, place := t.Context(), location(t)
			before := openAt(t, place)
			kept := commit(t, before, propose(rules.Document{}, "ann", content("a.s.t", "kept")))
			for _, undo := range []string{"DROP TABLE dq_changes", "DELETE FROM dq_migrations WHERE version_id > 3", "DROP INDEX IF EXISTS dq_audit_log_words", "DROP INDEX IF EXISTS dq_audit_log_long"} {
				succeed(t, before.State.db.exec(ctx, undo))
			}
			s := openAt(t, place)
			drafts := func() []string {
				return titles(must(s.State.Documents(ctx, DocumentQuery{Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Status: rules.StatusDraft, Hand: "ann"}})).Items)
			}
			first := drafts()
			commit(t, s, propose(rules.Document{}, "ann", content("a.s.u", "new")))
			if got := fmt.Sprint(first, drafts(), len(must(s.State.History(ctx, kept.ID)))); got != "[kept] [kept new] 1" {
				t.Errorf("got %s", got)
			}
		})
	}
}
