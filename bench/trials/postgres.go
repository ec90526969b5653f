//go:build linux

package main

import (
	"time"

	"dqstudio/internal/pgtest"
)

func restartState(t *trial) {
	database := t.postgres()
	s := t.prepare(database.URL("postgres"))
	s.underRestarts(database, files, "database is not answering")
}

func restartSource(t *trial) {
	database, s := t.postgres(), t.prepare(t.path("state"))
	s.source(database)
	s.underRestarts(database, "pg.public", "Postgres")
}

// underRestarts stops Postgres in good order, and later crashes it for longer than a run's lease.
func (s *server) underRestarts(database *pgtest.Server, schema, words string) {
	s.start().furnish(schema, 2*time.Second)
	people := &crowd{think: time.Second, outage: words}
	stop := s.gather(people, schema)
	var changing, running time.Duration
	for mode, down := range map[string]time.Duration{"fast": 2 * time.Second, "immediate": 16 * time.Second} {
		people.changes()
		s.must(database.Halt(mode))
		s.sleep(down)
		s.must(database.Resume())
		changing = max(changing, people.changes())
		running = max(running, s.schedulesResume())
	}
	stop()
	s.runsEnd()
	s.audit(s.state, people.ledger.all())
	s.expect(people.refusals() > 0, "nobody noticed the outages")
	s.note("away for 2 s and 16 s: %d requests got 503 and Retry-After, and %d runs broke", people.refusals(), s.brokenRuns(""))
	s.note("changes resumed within %s, and schedules within %s more", changing, running)
	s.note("all %d acknowledged changes are there", people.ledger.length())
}

// tableDropped queues a run behind a lock, so that the table goes after the run has opened it.
func tableDropped(t *trial) {
	database, s := t.postgres(), t.prepare(t.path("state"))
	s.source(database)
	s.start().makeLive("pg.public.orders0", inRange(99_900))
	conn := t.connect(database.URL("postgres"))
	inMidRun := func(change string) resource {
		t.execute(conn, "BEGIN; LOCK orders0")
		run := s.run("pg.public.orders0")
		t.expect(run.Status == "running", "the run did not wait for the lock")
		t.execute(conn, "%s; COMMIT", change)
		return s.admin.ended(run)
	}
	replaced := inMidRun("DROP TABLE orders0; CREATE TABLE orders0 AS SELECT * FROM orders1 LIMIT 1000")
	s.expectRows(replaced, 1000)
	dropped := inMidRun("DROP TABLE orders0")
	s.expectBroken(dropped, "no table")
	t.execute(conn, "CREATE TABLE orders0 AS SELECT * FROM orders1")
	s.expectRows(s.admin.ended(s.run("pg.public.orders0")), tableRows)
	t.note("replaced: the run judges the new table; dropped: “%s”; made again: the next run succeeds", dropped.Error)
}
