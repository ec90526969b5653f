//go:build cgo

package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"dqstudio/internal/pgtest"
	"dqstudio/store"
)

type ruleAnswer struct {
	ID      string
	Version int
}

func TestAKillLosesNothingThatWasAcknowledged(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { killWhileWriting(t, t.TempDir()) })
	t.Run("postgres", func(t *testing.T) { killWhileWriting(t, pgtest.URL(t)) })
}

func killWhileWriting(t *testing.T, state string) {
	tables := filepath.Dir(writeFile(t, filepath.Join(t.TempDir(), "t.csv"), "n\n1\n"))
	token, _ := command("token", "create", "--state", state, "--user", "a@example.com", "--group", "admins")
	var mu sync.Mutex
	acknowledged := map[string]int{}

	for round := range 4 {
		s := serve(t, "--state", state, "--tables", tables)
		acks := make(chan struct{}, 10_000)
		var writers sync.WaitGroup
		for range 4 {
			writers.Go(func() {
				const rule = `"rule": {"check": {"function": "is_not_less_than", "arguments": {"column": "n", "limit": %d}}}`
				var saved ruleAnswer
				err := s.call(token, "POST /rules", fmt.Sprintf(`{"table_fqn": "t", `+rule+`}`, 1), &saved)
				for err == nil {
					mu.Lock()
					acknowledged[saved.ID] = saved.Version
					mu.Unlock()
					acks <- struct{}{}
					err = s.call(token, "PUT /rules/"+saved.ID, fmt.Sprintf(`{"version": %d, `+rule+`}`, saved.Version, saved.Version+1), &saved)
				}
				if _, refused := errors.AsType[refusal](err); refused {
					panic(err)
				}
			})
		}
		for range 10 + 7*round {
			<-acks
		}
		if err := s.process.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		writers.Wait()
		must(s.process.Process.Wait())
	}

	s, stored := serve(t, "--state", state, "--tables", tables), must(store.Open(t.Context(), state))
	defer stored.Close()
	for id, version := range acknowledged {
		var versions struct{ Items []ruleAnswer }
		if err := s.call(token, "GET /rules/"+id+"/versions", "", &versions); err != nil {
			t.Fatal(err)
		}
		// One more may have been stored just before the kill, and never acknowledged.
		if kept, audited := len(versions.Items), len(must(stored.State.History(t.Context(), id))); kept < version || kept > version+1 || audited != kept {
			t.Errorf("%s: version %d was acknowledged; %d are kept, with %d audit entries", id, version, kept, audited)
		}
	}
}

func TestTheDemoStaysOnThisMachine(t *testing.T) {
	if _, status := command("serve", "--demo", "--addr", "127.0.0.1:0", "--public-url", "https://dq.example.com"); status != 2 {
		t.Errorf("the exit status is %d", status)
	}
}
