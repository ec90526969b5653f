//go:build cgo && unix

package main

import (
	"context"
	"net/http"
	"runtime"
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
	} else if size == large {
		t.first = took
	}
}

// patience is how long one address is repeated for, once it has been timed.
const patience = 1500 * time.Millisecond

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
		runtime.GC() // the sites share a heap
	person:
		for _, as := range people {
			t, began := timing{what: address, who: roleOf(as), isWhole: slices.Contains(wholes, address)}, time.Now()
			for round := 0; round <= b.Rounds && (round < 2 || time.Since(began) < patience); round++ {
				for size, site := range sites {
					if b.Busy {
						if err := site.unsettle(ctx); err != nil {
							return nil, err
						}
					}
					answer := site.send(ctx, as, "GET "+address, "")
					if as.Email == scoped.Email && (answer.Code == http.StatusForbidden || answer.Code == http.StatusNotFound) {
						continue person
					} else if err := answer.refusal(address); err != nil {
						return nil, err
					}
					t.add(size, round, answer.took)
				}
			}
			timings = append(timings, t)
		}
	}
	return timings, err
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
