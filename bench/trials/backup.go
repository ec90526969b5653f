//go:build linux

package main

import (
	"os"
	"strings"
	"time"

	"dqstudio/bench/harness"
)

// backup is taken under load, and restored to a new state on which a second studio then works.
func backup(s *server) {
	s.start().furnish(files, time.Second)
	s.need(s.admin.upload("mine.csv", strings.NewReader(orders(1000))))
	people := &crowd{think: 300 * time.Millisecond}
	stop := s.gather(people, files)
	s.await("some changes", time.Minute, func() bool { return people.ledger.length() >= 2*s.People })
	before, began := people.ledger.all(), time.Now()
	s.must(harness.Prepare(s.ctx, s.dir, s.Program, "state", "backup", "--state", s.state, "--to", "backup"))
	took := since(began)
	stop()
	s.kill()
	s.must(os.RemoveAll(s.path(".dqstudio")))

	s.state = s.path("restored")
	s.must(harness.Prepare(s.ctx, s.dir, s.Program, "state", "restore", "--from", "backup", "--state", s.state))
	s.audit(s.state, before)
	s.start()
	s.expect(strings.Contains(s.need(s.admin.get("/tables?catalog=uploads&q=mine")).body, "/tables/uploads."), "the upload is gone")
	s.schedulesResume()
	s.note("taken under load in %s, with no error for anyone", took)
	s.note("the %d changes acknowledged before it, their audit entries, the upload, the tokens and the schedules are restored", len(before))
}
