package store

import (
	"errors"
	"strings"
	"testing"

	"dqstudio/rules"
)

func TestAFullDatabaseIsToldAsSuchAndRecovers(t *testing.T) {
	s, err := Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	s.State.db.pool.SetMaxOpenConns(1) // the pragma holds for one connection
	for _, room := range []struct {
		pages string
		want  error
	}{{"1", rules.ErrDiskFull}, {"100000", nil}} {
		if _, err := s.State.db.pool.Exec("PRAGMA max_page_count = " + room.pages); err != nil {
			t.Fatal(err)
		}
		if err := s.State.AddAuditEntry(t.Context(), rules.AuditEntry{ID: "large", Comment: strings.Repeat("a", 1<<20)}); !errors.Is(err, room.want) {
			t.Errorf("with %s pages: got %v", room.pages, err)
		}
	}
	if err := s.State.db.exec(t.Context(), "DELETE FROM nothing"); err == nil || errors.Is(err, rules.ErrUnavailable) {
		t.Errorf("a fault of a statement: got %v", err)
	}
}
