//go:build cgo && unix

package main

import (
	"context"
	"net/http"
	"slices"
	"time"

	"dqstudio/rules"
)

// pair is something of the small workspace's, and the same of the large one's.
type pair[T any] [2]T

const small, large = 0, 1

// timing is one request, or one command, on both workspaces.
type timing struct {
	what, who string
	// times leaves out the first request, which may have had to open a file or fill a cache.
	times pair[[]time.Duration]
	first time.Duration
	// isWhole is set if the work is in proportion to the workspace by its nature.
	isWhole bool
}

func (t *timing) add(size, round int, took time.Duration) {
	if round > 0 {
		t.times[size] = append(t.times[size], took)
	} else if size == large && t.first == 0 {
		t.first = took
	}
}

// patience is how long one address is repeated for in a pass, once it has been timed.
const patience = 500 * time.Millisecond

// passes spreads an address's requests over the whole run. Which core a process is on changes the time
// of a short one by half, and for a while.
const passes = 7

var people = []rules.Person{admin, scoped}

func roleOf(person rules.Person) string {
	if person.Email == admin.Email {
		return "admin"
	}
	return "one schema"
}

// timeReads asks the two sites in turn, so that a busy spell slows them alike.
func (b bench) timeReads(ctx context.Context, sites pair[*site]) (timings []timing, err error) {
	all, err := addresses(sites[large].server.Routes())
	for _, address := range slices.DeleteFunc(all, func(address string) bool { return !b.only.MatchString(address) }) {
		for _, as := range people {
			timings = append(timings, timing{what: address, who: roleOf(as), isWhole: slices.Contains(wholes, address)})
		}
	}
	for pass := 0; pass < passes && err == nil; pass++ {
		for i := 0; i < len(timings) && err == nil; i++ {
			if pass == 0 || !timings[i].isWhole {
				err = b.timeRead(ctx, sites, people[i%len(people)], &timings[i])
			}
		}
	}
	return slices.DeleteFunc(timings, func(t timing) bool { return len(t.times[large]) == 0 }), err
}

// timeRead adds nothing for an address that is closed to the person.
func (b bench) timeRead(ctx context.Context, sites pair[*site], as rules.Person, t *timing) error {
	began := time.Now()
	for round := 0; round <= b.Rounds && (round < 2 || time.Since(began) < patience); round++ {
		for _, size := range []int{round % 2, 1 - round%2} {
			if b.Busy {
				if err := sites[size].unsettle(ctx); err != nil {
					return err
				}
			}
			answer := sites[size].send(ctx, as, "GET "+t.what, "")
			if as.Email == scoped.Email && (answer.code == http.StatusForbidden || answer.code == http.StatusNotFound) {
				return nil
			} else if err := answer.refusal(t.what); err != nil {
				return err
			}
			t.add(size, round, answer.took)
		}
	}
	return nil
}

func timeWrites(ctx context.Context, sites pair[*site], rounds int) (timings []timing, err error) {
	for n, author := range people {
		other, steps := people[1-n], make([]timing, len(writes))
		for round := range rounds + 1 {
			for size, site := range sites {
				took, err := site.live(ctx, author, other, 2*round+n)
				if err != nil {
					return nil, err
				}
				for i, step := range writes {
					steps[i].what, steps[i].who = step.name, roleOf(author)
					if step.byOther {
						steps[i].who = roleOf(other)
					}
					steps[i].add(size, round, took[i])
				}
			}
		}
		timings = append(timings, steps...)
	}
	return timings, nil
}
