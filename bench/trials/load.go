//go:build linux

package main

import (
	"math/rand/v2"
	"slices"
	"time"
)

const files = "local.main"

func load(s *server) {
	s.start().furnish(files, 5*time.Second)
	people := &crowd{think: time.Second}
	stop := s.gather(people, files)
	// Caches fill in the first two fifths. The third is compared with the last.
	const samplesEach = 30
	var fifths [5][]usage
	for i := range len(fifths) * samplesEach {
		s.sleep(s.Load / time.Duration(len(fifths)*samplesEach))
		fifths[i/samplesEach] = append(fifths[i/samplesEach], s.usage())
	}
	stop()
	busy := s.cpuSeconds() / s.Load.Seconds()
	s.brokenRuns("")
	s.expect(s.log() == "", "the studio logged: %.300s", s.log())
	s.audit(s.state, people.ledger.all())
	s.note("%d people for %s: %d requests, %d changes, %d scheduled runs", s.People, s.Load, len(people.took), people.ledger.length(), len(s.admin.runs("")))
	s.note("median %s, 99th percentile %s, %.2f of a core", people.percentile(50), people.percentile(99), busy)
	for _, held := range []struct {
		what  string
		of    func(usage) float64
		slack float64
	}{
		{"resident MiB", func(u usage) float64 { return u.resident }, 10},
		{"Go heap MiB", func(u usage) float64 { return u.heap }, 4},
		{"goroutines", func(u usage) float64 { return u.goroutines }, 10},
		{"open files", func(u usage) float64 { return u.files }, 10},
	} {
		before, after := floor(fifths[2], held.of), floor(fifths[4], held.of)
		s.expect(after <= 1.05*before+held.slack, "%s grew", held.what)
		s.note("%s %.0f, %.0f, %.0f", held.what, floor(fifths[0], held.of), before, after)
	}
}

// floor is the tenth percentile. Requests under way and garbage come and go above it, and a leak lifts it.
func floor(samples []usage, of func(usage) float64) float64 {
	values := make([]float64, len(samples))
	for i, sample := range samples {
		values[i] = of(sample)
	}
	slices.Sort(values)
	return values[len(values)/10]
}

// kill has the people hurry, so that most kills fall on requests that are under way.
func kill(s *server) {
	s.start().furnish(files, time.Second)
	people := &crowd{think: 200 * time.Millisecond, killed: true}
	stop := s.gather(people, files)
	began := time.Now()
	for i := range s.Kills {
		if i%2 == 0 { // half fall among changes, and the rest while tables are first being read
			people.changes()
		}
		s.sleep(rand.N(500 * time.Millisecond))
		s.kill()
		s.start()
	}
	took := since(began)
	people.changes()
	stop()
	ended := s.runsEnd()
	s.schedulesResume()
	s.audit(s.state, people.ledger.all())
	s.expect(s.log() == "", "the studio logged: %.300s", s.log())
	s.note("%d kills in %s: %d acknowledged changes, each there with its audit entry", s.Kills, took, people.ledger.length())
	s.note("%d runs marked as stopped, none left running after %s", s.brokenRuns("The studio stopped"), ended)
}
