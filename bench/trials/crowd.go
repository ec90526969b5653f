//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"
)

// crowd is the staff at work.
type crowd struct {
	trial *trial
	// think is the mean pause before each request.
	think time.Duration
	// outage is the words that a 503 must have. With none, a 503 is a fault.
	outage string
	// killed allows for connections that break.
	killed bool
	ledger ledger

	mu      sync.Mutex
	took    []time.Duration
	refused int
}

// gather sets the staff to work on a schema's tables, and returns what stops them.
func (s *server) gather(c *crowd, schema string) (stop func()) {
	working, cancel := context.WithCancel(s.ctx)
	var people sync.WaitGroup
	c.trial = s.trial
	for i, client := range s.staff {
		p := &person{crowd: c, client: client, colleague: s.approver, table: fmt.Sprint(schema, ".orders", i%tableCount), working: working}
		if len(s.staff) > 1 {
			p.colleague = s.staff[(i+1)%len(s.staff)]
		}
		// With a connection each, their number does not rise with the busiest moment so far, and look like a leak.
		own := &http.Client{Transport: &http.Transport{}}
		p.client.http, p.colleague.http = own, own
		people.Go(func() {
			defer own.CloseIdleConnections()
			pause(working, rand.N(5*c.think)) // so that they are not all at the same step
			p.work()
		})
	}
	stop = func() {
		cancel()
		people.Wait()
	}
	s.cleanup(stop)
	return stop
}

// excused reports whether a request met the trial's fault, and was told so as it should be.
func (c *crowd) excused(r reply) bool {
	if c.killed && r.err != nil || c.outage != "" && r.asksToWait(http.StatusServiceUnavailable, c.outage) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.refused++
		return true
	}
	return false
}

func (c *crowd) count(took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.took = append(c.took, took)
}

func (c *crowd) refusals() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.refused
}

// changes returns how long it takes from now until another change is acknowledged.
func (c *crowd) changes() time.Duration {
	before := c.ledger.length()
	return c.trial.await("a change to be acknowledged", time.Minute, func() bool { return c.ledger.length() > before })
}

// percentile is for a crowd that has stopped.
func (c *crowd) percentile(percent int) time.Duration {
	if len(c.took) == 0 {
		return 0
	}
	slices.Sort(c.took)
	return rounded(c.took[(len(c.took)-1)*percent/100])
}
