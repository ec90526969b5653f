package views

import (
	"net/url"
	"strings"
)

// longestTrail keeps an address short. From further back, the way is by the first page.
const longestTrail = 20

// listPlace is one page of a list. A cursor leads only forward, so the address also holds those of the pages before.
type listPlace struct {
	path  string
	query url.Values
	// name is that of the cursor's parameter.
	name, cursor string
	// trail has each escaped, after a dot: the first page's is empty.
	trail []string
}

func placeIn(path string, query url.Values, name string) listPlace {
	at := listPlace{path: path, query: query, name: name, cursor: query.Get(name)}
	if at.cursor != "" { // a new filter drops the cursor, and so the trail
		at.trail = strings.Fields(query.Get(name + "_trail"))
	}
	return at
}

func (p listPlace) url(cursor string, trail []string, pairs ...string) string {
	trail = trail[max(len(trail)-longestTrail, 0):]
	return amended(p.path, p.query, append(pairs, p.name, cursor, p.name+"_trail", strings.Join(trail, " "))...)
}

// first is the list's start, with any other changes to its query.
func (p listPlace) first(pairs ...string) string { return p.url("", nil, pairs...) }

func (p listPlace) previous() string {
	last := len(p.trail) - 1
	cursor, _ := url.QueryUnescape(strings.TrimPrefix(p.trail[last], ".")) // anything else is the start
	return p.url(cursor, p.trail[:last])
}

func (p listPlace) next(cursor string) string {
	return p.url(cursor, append(p.trail, "."+url.QueryEscape(p.cursor)))
}
