//go:build cgo && unix

package main

import (
	"regexp"
	"strings"
	"testing"

	"dqstudio/store"
)

func TestEveryRouteHasAnAddressAndAListTakesFewStatements(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	built, err := shape(1).build(t.Context(), t.TempDir())
	must(err)
	stored, err := store.Open(t.Context(), built.state())
	must(err)
	site, err := openSite(built, stored, t.TempDir())
	must(err)
	defer site.close() //nolint:errcheck // The test has ended.
	must(site.findFixtures(t.Context()))

	counts, err := countStatements(t.Context(), site, built.state(), regexp.MustCompile("^("+strings.Join(listPages, "|")+")$"))
	must(err)
	for _, count := range counts {
		if count.first < 1 || count.first > mostStatements {
			t.Errorf("%s takes %d statements on Delta", count.address, count.first)
		}
	}
	if _, err := addresses(append(site.server.Routes(), "GET /new/:id")); err == nil || len(counts) != len(listPages) {
		t.Errorf("a route that cannot be asked for is passed over, or only %d lists were counted", len(counts))
	}
}
