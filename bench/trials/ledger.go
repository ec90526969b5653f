//go:build linux

package main

import (
	"slices"
	"strings"
	"sync"

	"dqstudio/rules"
	"dqstudio/store"
)

// change is something that the studio has acknowledged: a submitted version whose body has some text,
// a comment with that text, or the approval of a version.
type change struct {
	ruleID  string
	action  rules.Action
	version int
	text    string
}

// ledger is what the people were told has been stored.
type ledger struct {
	mu      sync.Mutex
	changes []change
}

func (l *ledger) add(c change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changes = append(l.changes, c)
}

func (l *ledger) length() int { return len(l.all()) }

func (l *ledger) all() []change {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.changes)
}

// record is all that a state holds of one rule.
type record struct {
	rules.Document
	versions []rules.Version
	comments []rules.Comment
	history  []rules.AuditEntry
}

// audit reads a state, and fails the trial if it lacks one of the changes, or if anything in it,
// acknowledged or not, lacks its audit entry.
func (t *trial) audit(state string, acknowledged []change) {
	stored, err := store.Open(t.ctx, state)
	t.must(err)
	defer stored.Close()
	documents, err := stored.State.Documents(t.ctx, store.DocumentQuery{Kind: rules.KindRule, Scopes: []rules.Scope{{}}})
	t.must(err)
	records := map[string]record{}
	for _, d := range documents.Items {
		r := record{Document: d}
		r.versions, err = stored.State.Versions(t.ctx, d.ID)
		t.must(err)
		r.comments, err = stored.State.Comments(t.ctx, d.ID)
		t.must(err)
		r.history, err = stored.State.History(t.ctx, d.ID)
		t.must(err)
		for _, comment := range r.comments {
			entries, err := stored.State.History(t.ctx, comment.ID)
			t.must(err)
			t.expect(len(entries) == 1, "the comment %s has %d audit entries", comment.ID, len(entries))
		}
		t.expect(r.isAudited(), "the rule %s and its audit entries do not agree", d.ID)
		records[d.ID] = r
	}
	t.expect(len(acknowledged) > 0, "no change was acknowledged")
	for _, c := range acknowledged {
		t.expect(records[c.ruleID].has(c), "lost: %+v", c)
	}
}

func (r record) logged(action rules.Action, version int) bool {
	return slices.ContainsFunc(r.history, func(e rules.AuditEntry) bool { return e.Action == action && e.Version == version })
}

// isAudited holds both ways: each version and the status have an entry, and no entry is ahead of the rule.
func (r record) isAudited() bool {
	live, isLive := r.Live()
	return len(r.versions) == r.Current.Number &&
		!slices.ContainsFunc(r.versions, func(v rules.Version) bool { return !r.logged(rules.ActionSave, v.Number) }) &&
		!slices.ContainsFunc(r.history, func(e rules.AuditEntry) bool { return e.Version > r.Current.Number }) &&
		(!isLive || r.logged(rules.ActionApprove, live.Number)) &&
		(r.Status != rules.StatusDraft) == r.logged(rules.ActionSubmit, r.Current.Number) &&
		(r.Status == rules.StatusApproved) == r.logged(rules.ActionApprove, r.Current.Number)
}

func (r record) has(c change) bool {
	switch c.action {
	case rules.ActionSubmit:
		return slices.ContainsFunc(r.versions, func(v rules.Version) bool { return strings.Contains(v.Body, c.text) && r.logged(c.action, v.Number) })
	case rules.ActionApprove:
		live, _ := r.Live()
		return live.Number >= c.version && r.logged(c.action, c.version)
	}
	return slices.ContainsFunc(r.comments, func(comment rules.Comment) bool { return comment.Body == c.text })
}
