//go:build linux

package main

import (
	"context"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"dqstudio/rules"
)

// rulesEach is how many rules a person makes, and then keeps changing.
const rulesEach = 2

// person edits rules through the pages, and has a colleague review each change.
type person struct {
	*crowd
	client, colleague client
	table             string
	own               []string
	// working ends when the crowd is told to stop. A request that is under way is still answered.
	working context.Context
	// gaveUp is set once a step of the present change has not been acknowledged.
	gaveUp bool
	// repeated is set if the last step had to be sent again.
	repeated bool
}

var (
	draftField   = regexp.MustCompile(`name="draft" value="([^"]*)"`)
	versionField = regexp.MustCompile(`name="version" value="(\d+)"`)
)

func (p *person) work() {
	for p.working.Err() == nil {
		p.gaveUp = false
		p.step(func() reply { return p.client.get("/tables/" + p.table) })
		if id, version := p.edit(); !p.gaveUp {
			p.review(id, version)
		}
		p.step(func() reply {
			return p.client.get([]string{"/", "/rules", "/reviews", "/runs", "/incidents", "/insights"}[rand.N(6)])
		})
	}
}

// edit opens the editor, tries a few limits and submits the last.
func (p *person) edit() (id string, version int) {
	form := url.Values{"table": {p.table}, "open": {"0"}}
	redraw := func(r reply) { form.Set("draft", html.UnescapeString(firstMatch(draftField, r.body))) }
	post := func(path string) reply { return p.step(func() reply { return p.client.post(path, form) }) }
	if len(p.own) < rulesEach {
		redraw(p.step(func() reply { return p.client.get("/editor?table=" + p.table) }))
		form.Set("pick_column", "amount")
		form.Set("do", "use is_in_range")
		redraw(post("/editor"))
	} else {
		id = p.own[rand.N(len(p.own))]
		redraw(p.step(func() reply { return p.client.get("/editor?rule=" + id) }))
	}
	form.Set("arguments.column", "amount")
	form.Set("arguments.min_limit", "0")
	form.Set("criticality", "error")
	for range 3 {
		form.Set("arguments.max_limit", fmt.Sprintf("%d.%d", 99_000+rand.N(1000), 1+rand.N(999)))
		p.shows(post("/editor/preview"), "On a sample")
	}
	form.Set("do", "submit")
	saved := post("/editor")
	if saved.header.Get("HX-Redirect") == "" {
		p.showsOutage(saved)
		p.gaveUp = true
		return "", 0
	}
	if id == "" {
		id = path.Base(saved.header.Get("HX-Redirect"))
		p.own = append(p.own, id)
	}
	p.ledger.add(change{id, rules.ActionSubmit, 0, strings.TrimRight(form.Get("arguments.max_limit"), "0")})
	version, _ = strconv.Atoi(firstMatch(versionField, p.step(func() reply { return p.colleague.get("/rules/" + id) }).body))
	return id, version
}

func (p *person) review(id string, version int) {
	page, seen, remark := "/rules/"+id, strconv.Itoa(version), "Looks right: "+rules.NewID()
	p.step(func() reply { return p.colleague.get(page + "/impact") })
	if p.step(func() reply {
		return p.colleague.post(page+"/comments", url.Values{"version": {seen}, "body": {remark}})
	}); !p.gaveUp {
		p.ledger.add(change{id, rules.ActionCreate, version, remark})
	}
	if p.step(func() reply {
		return p.colleague.post(page+"/decide", url.Values{"version": {seen}, "action": {"approve"}})
	}); !p.gaveUp {
		p.ledger.add(change{id, rules.ActionApprove, version, ""})
	}
}

// step thinks, and then makes a request. While the trial's fault keeps it from an answer, it tries again.
func (p *person) step(request func() reply) (r reply) {
	for p.repeated = false; !p.gaveUp; p.repeated = true {
		if p.gaveUp = !pause(p.working, p.think/2+rand.N(p.think)); p.gaveUp {
			break
		}
		if r = request(); !p.excused(r) {
			p.count(r.took)
			p.accepts(r, r.fine())
			break
		}
	}
	return r
}

// accepts gives the change up unless an answer is right. That is a fault of the studio's, unless the
// request was a repeat of one that had taken effect, and is now stale.
func (p *person) accepts(r reply, right bool) bool {
	if !right {
		p.gaveUp = true
		p.trial.expect(p.repeated && r.status == http.StatusOK, "%s", r)
	}
	return right
}

// shows checks that a part of a page has its data, or else the words of the trial's fault.
func (p *person) shows(r reply, text string) {
	if !strings.Contains(r.body, text) {
		p.showsOutage(r)
	}
}

func (p *person) showsOutage(r reply) {
	if !p.gaveUp {
		p.accepts(r, p.outage != "" && strings.Contains(r.body, p.outage))
	}
}
