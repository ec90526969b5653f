package studio

import (
	"context"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Inbox tells people what concerns them, in the studio and, if they ask, by e-mail.
type Inbox struct {
	state      *store.State
	alerts     *Alerts
	adminGroup string
}

// Choices returns what the caller has read, and wants by e-mail.
func (b *Inbox) Choices(ctx context.Context, caller rules.Caller) (rules.Inbox, error) {
	return b.state.Inbox(ctx, caller.Email)
}

// List returns a page of the caller's notices, newest first: all of them, or only the unread.
func (b *Inbox) List(ctx context.Context, caller rules.Caller, onlyUnread bool, paging rules.Paging) (rules.Page[rules.Notice], error) {
	if onlyUnread {
		ctx = store.Recent(ctx) // every page asks
	}
	inbox, err := b.Choices(ctx, caller)
	if err != nil {
		return rules.Page[rules.Notice]{}, err
	}
	var since time.Time
	if onlyUnread {
		since = inbox.ReadUntil
	}
	page, err := b.state.Notices(ctx, caller, since, paging)
	for i, notice := range page.Items {
		page.Items[i].Unread = notice.At.After(inbox.ReadUntil)
	}
	return page, err
}

// MarkRead marks the caller's notices so far as read.
func (b *Inbox) MarkRead(ctx context.Context, caller rules.Caller) error {
	return b.change(ctx, caller, func(inbox *rules.Inbox) { inbox.ReadUntil = timeOf(ctx) })
}

// Choose sets the topics that the caller also wants by e-mail.
func (b *Inbox) Choose(ctx context.Context, caller rules.Caller, mailed []rules.Topic) error {
	for _, topic := range mailed {
		if !slices.Contains(rules.Topics, topic) {
			return rules.InvalidField("email", "There is no topic %q. The topics are %s.", topic, rules.Topics)
		}
	}
	return b.change(ctx, caller, func(inbox *rules.Inbox) {
		inbox.Mailed, inbox.Chosen = lists.Set(mailed), true
	})
}

func (b *Inbox) change(ctx context.Context, caller rules.Caller, change func(*rules.Inbox)) error {
	inbox, err := b.Choices(ctx, caller)
	if err != nil {
		return err
	}
	change(&inbox)
	inbox.Groups = caller.Groups
	return b.state.SaveInbox(ctx, inbox)
}
