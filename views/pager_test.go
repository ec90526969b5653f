package views

import (
	"fmt"
	"net/url"
	"testing"
)

func TestPreviousPagesAreThoseThatWereSeen(t *testing.T) {
	open := func(address string) listPlace {
		parsed, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		return placeIn(parsed.Path, parsed.Query(), "cursor")
	}
	for _, pages := range []int{1, longestTrail, longestTrail + 5} {
		at, seen := open("/rules?q=a+b&cursor_trail=.stale"), []string{}
		for n := range pages {
			seen = append(seen, at.cursor)
			at = open(at.next(fmt.Sprint(". 100% é+&", n)))
		}
		for back := range min(pages, longestTrail) {
			if at = open(at.previous()); at.cursor != seen[pages-1-back] || at.query.Get("q") != "a b" {
				t.Fatalf("%d back of %d is %v", back+1, pages, at.query)
			}
		}
		if len(at.trail) > 0 || at.first() != "/rules?q=a+b" {
			t.Errorf("after %d pages and back, the trail is %q and the first page %s", pages, at.trail, at.first())
		}
	}
}
