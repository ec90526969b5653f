package store

import (
	"context"
	"errors"
	"time"

	"dqstudio/rules"
)

var notices = table[rules.Notice]{
	name:    "dq_notices",
	columns: []string{"id", "topic", "actor", "subject", "detail", "link", "created_at"},
	fields: func(n *rules.Notice) []any {
		return []any{&n.ID, &n.Topic, &n.Actor, &n.Subject, &n.Detail, &n.Path, micros{&n.At}}
	},
	keys: []string{"awaits", "recipients", "catalog_key", "schema_key"},
	keyValues: func(n *rules.Notice) []any {
		return []any{n.Awaits, lines{new(lowered(n.To))}, catalogKey(n.Home), schemaKey(n.Home)}
	},
}

// AddNotices stores those that are not there yet.
func (s *State) AddNotices(ctx context.Context, added ...rules.Notice) error {
	return notices.insert(ctx, s.db, added...)
}

// Notices lists what a person has been told since a time, newest first.
func (s *State) Notices(ctx context.Context, reader rules.Caller, since time.Time, paging rules.Paging) (rules.Page[rules.Notice], error) {
	var w where
	w.and("created_at > ? AND actor <> ?", micros{&since}, reader.Email)
	w.and("awaits = '' OR awaits IN (SELECT id FROM dq_quality_rules WHERE status = ? UNION SELECT table_key FROM dq_quality_rules WHERE status = ?)",
		rules.StatusPending, rules.StatusPending)
	w.holdsAny("recipients", reader.Names())
	w.within(reader.Scopes(rules.MaySeeRuns), "n")
	if err := w.before("created_at", paging.Cursor); err != nil {
		return rules.Page[rules.Notice]{}, err
	}
	found, err := notices.read(ctx, s.db, "n"+w.String()+" ORDER BY created_at DESC, id DESC"+limit(paging), w.args...)
	return pageOf(found, paging, func(n rules.Notice) position { return position{At: n.At.UnixMicro(), ID: n.ID} }), err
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

// PeopleByEmail returns those of some people who are known, removed or not.
func (s *State) PeopleByEmail(ctx context.Context, emails []string) ([]rules.Person, error) {
	return people.byIDs(ctx, s.db, emails)
}
