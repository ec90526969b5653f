package postgres

import (
	"errors"
	"testing"

	"dqstudio/internal/pgtest"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

func TestAServerOrATableThatGoesIsNoFaultOfTheStatement(t *testing.T) {
	server := pgtest.Own(t)
	engine, err := New(t.Context(), "pg", server.URL("postgres"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	skip := func(warehouse.Scanner) error { return nil }
	if err := engine.Query(t.Context(), "SELECT * FROM dropped", skip); !errors.Is(err, rules.ErrConflict) {
		t.Errorf("a table that has gone: got %v", err)
	}
	halted := false
	err = engine.Query(t.Context(), "SELECT generate_series(1, 100000000)", func(warehouse.Scanner) error {
		if halted {
			return nil
		}
		halted = true
		return server.Halt("immediate")
	})
	for _, err := range []error{err, engine.Query(t.Context(), "SELECT 1", skip)} {
		if !errors.Is(err, rules.ErrUnavailable) {
			t.Errorf("a server that has gone: got %v", err)
		}
	}
	if err := errors.Join(server.Resume(), engine.Query(t.Context(), "SELECT 1", skip)); err != nil {
		t.Error(err)
	}
}
