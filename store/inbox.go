package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// storedNotice is a notice for one of its recipients. Someone who is also among the earlier ones has it already.
type storedNotice struct {
	rules.Notice
	rowID, recipient string
	earlier          []string
}

var notices = table[storedNotice]{
	name:    "dq_notices",
	columns: []string{"id", "notice_id", "topic", "actor", "subject", "detail", "link", "created_at"},
	fields: func(n *storedNotice) []any {
		return []any{&n.rowID, &n.ID, &n.Topic, &n.Actor, &n.Subject, &n.Detail, &n.Path, micros{&n.At}}
	},
	keys: []string{"awaits", "recipient", "earlier", "catalog_key", "schema_key"},
	keyValues: func(n *storedNotice) []any {
		return []any{n.Awaits, n.recipient, lines{&n.earlier}, catalogKey(n.Home), schemaKey(n.Home)}
	},
}

// AddNotices stores those that are not there yet.
func (s *State) AddNotices(ctx context.Context, added ...rules.Notice) error {
	var rows []storedNotice
	for _, notice := range added {
		to := lowered(notice.To)
		for i, recipient := range to {
			rows = append(rows, storedNotice{notice, fmt.Sprint(notice.ID, "-", i), recipient, to[:i]})
		}
	}
	return notices.insert(ctx, s.db, rows...)
}

// stillAwaited takes the status of a change in review, twice.
const stillAwaited = `EXISTS (SELECT 1 FROM dq_quality_rules d WHERE d.status = ? AND n.awaits = d.id)
	OR EXISTS (SELECT 1 FROM dq_quality_rules d WHERE d.status = ? AND n.awaits = d.table_key)`

// dropLapsedNotices removes those that asked for a review of some documents, so that no list has to
// pass over them. On a warehouse that would only add a statement.
func (db database) dropLapsedNotices(ctx context.Context, changed []rules.Document) error {
	var awaited []string
	for _, d := range changed {
		if d.Revision > 0 && d.Status != rules.StatusPending && !db.warehouse {
			awaited = append(awaited, d.ID, d.Current.Table.Key())
		}
	}
	for chunk := range slices.Chunk(awaited, rowsPerStatement) {
		var w where
		w.in("awaits", chunk)
		w.and("NOT ("+stillAwaited+")", rules.StatusPending, rules.StatusPending)
		if err := db.exec(ctx, "DELETE FROM dq_notices AS n"+w.String(), w.args...); err != nil {
			return err
		}
	}
	return nil
}

// Notices lists what a person has been told since a time, newest first.
func (s *State) Notices(ctx context.Context, reader rules.Caller, since time.Time, paging rules.Paging) (rules.Page[rules.Notice], error) {
	var w where
	w.in("recipient", lowered(reader.Names()))
	for _, name := range reader.Names() {
		w.contains("earlier NOT", line(name))
	}
	w.and("created_at > ? AND actor <> ?", micros{&since}, reader.Email)
	w.and("awaits = '' OR "+stillAwaited, rules.StatusPending, rules.StatusPending)
	w.within(reader.Scopes(rules.MaySeeRuns), "n")
	page, err := notices.newestFirst(ctx, s.db, "n", w, "created_at", paging, func(n storedNotice) position { return positionAt(n.At, n.rowID) })
	return rules.Page[rules.Notice]{Items: lists.Map(page.Items, func(n storedNotice) rules.Notice { return n.Notice }), Next: page.Next}, err
}

var inboxes = revised("dq_inboxes", func(i *rules.Inbox) *rules.Head { return &i.Head }, nil, nil)

// Inbox returns a person's choices, which are blank until they make one.
func (s *State) Inbox(ctx context.Context, email string) (rules.Inbox, error) {
	inbox, err := inboxes.get(ctx, s.db, "inbox", email)
	if errors.Is(err, rules.ErrNotFound) {
		inbox.ID, err = email, nil
	}
	return inbox, err
}

// Inboxes returns everyone's.
func (s *State) Inboxes(ctx context.Context) ([]rules.Inbox, error) {
	return inboxes.read(ctx, s.db, "")
}

// SaveInbox stores a changed one.
func (s *State) SaveInbox(ctx context.Context, inbox rules.Inbox) error {
	return inboxes.save(ctx, s.db, inbox)
}
