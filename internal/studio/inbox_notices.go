package studio

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// tellOwners gives the owner of a run's table, and of each rule in its news, one notice.
func (b *Inbox) tellOwners(ctx context.Context, found news) error {
	message := found.message(func(finding rules.Finding) bool { return finding.Measure != rules.FailureRate })
	if len(message.Lines) == 0 {
		return nil
	}
	producers := []string{found.table.Owner, found.run.Suite.Owner}
	notice := rules.Notice{
		ID: derivedID(message.Key()), Topic: rules.TopicIncident, To: producers, Home: found.run.Tables.Home(),
		Subject: message.Subject, Detail: strings.Join(message.Lines, "\n"), Path: message.Path, At: timeOf(ctx),
	}
	for _, finding := range slices.Concat(message.Raised, message.Resolved) {
		notice.To = append(notice.To, finding.Owner)
	}
	if strings.Join(notice.To, "") == "" {
		notice.To = []string{b.adminGroup} // so that somebody hears
	}
	return b.tell(ctx, producers, notice)
}

// tellOfChanges tells approvers what waits on them, and authors what was decided. A batch makes one
// notice for each table.
func (b *Inbox) tellOfChanges(ctx context.Context, caller rules.Caller, changed []rules.Document) {
	type group struct {
		action rules.Action
		table  rules.TableName
		author string
	}
	groups := map[group][]rules.Document{}
	for _, d := range changed {
		for _, change := range d.Changes {
			switch change.Action {
			case rules.ActionSubmit:
				key := group{action: change.Action, table: d.Current.Table}
				groups[key] = append(groups[key], d)
			case rules.ActionApprove, rules.ActionReject:
				key := group{change.Action, d.Current.Table, d.Current.Author}
				groups[key] = append(groups[key], d)
			}
		}
	}
	if len(groups) == 0 {
		return
	}
	mappings, err := b.state.Mappings(ctx)
	if err != nil {
		slog.ErrorContext(ctx, "approvers could not be found", "error", err)
	}
	var notices []rules.Notice
	for key, documents := range groups {
		first := documents[0]
		notice := rules.Notice{
			ID: rules.NewID(), Topic: rules.TopicDecision, To: []string{key.author}, Home: first.Current.Tables.Home(), Actor: caller.Email,
			Detail: key.table.String(), Path: documentPath(first), At: timeOf(ctx),
		}
		what, many := "“"+first.Current.Title+"”", "/rules?table="+url.QueryEscape(key.table.String())
		switch key.action {
		case rules.ActionSubmit:
			notice.Topic, notice.To, notice.Subject, many = rules.TopicReview, b.approversOf(notice.Home, mappings), "%s asks for a review of %s", "/reviews"
			notice.Awaits = first.ID
			if len(documents) > 1 {
				notice.Awaits = key.table.Key()
			}
		case rules.ActionApprove:
			notice.Subject = "%s approved %s"
		default:
			notice.Subject = "%s rejected %s"
		}
		if len(documents) > 1 {
			what, notice.Path = fmt.Sprintf("%d changes", len(documents)), many
		}
		notice.Subject = fmt.Sprintf(notice.Subject, caller.Email, what)
		notices = append(notices, notice)
	}
	b.tellLater(ctx, notices...)
}

func documentPath(d rules.Document) string { return "/" + string(d.Kind) + "s/" + d.ID }

func (b *Inbox) approversOf(home rules.Scope, mappings []rules.RoleMapping) []string {
	groups := []string{b.adminGroup}
	for _, mapping := range mappings {
		if (rules.Caller{Grants: []rules.RoleMapping{mapping}}).Can(rules.MayApprove, home) {
			groups = append(groups, mapping.Group)
		}
	}
	return groups
}

// tellOfComment tells a change's authors, and whoever has written in the thread. What was written may
// quote data, so it stays on the page.
func (b *Inbox) tellOfComment(ctx context.Context, d rules.Document, comment rules.Comment) {
	comments, err := b.state.Comments(ctx, d.ID)
	if err != nil {
		slog.ErrorContext(ctx, "a thread could not be read", "error", err)
	}
	notice := rules.Notice{
		ID: comment.ID, Topic: rules.TopicReply, To: append([]string{d.Current.Author}, d.Hands...), Home: d.Current.Tables.Home(), Actor: comment.Author,
		Subject: fmt.Sprintf("%s commented on “%s”", comment.Author, d.Current.Title), Detail: d.Current.Table.String(), Path: documentPath(d), At: timeOf(ctx),
	}
	for _, other := range comments {
		if other.ThreadID == comment.ThreadID {
			notice.To = append(notice.To, other.Author)
		}
	}
	b.tellLater(ctx, notice)
}

// tellLater is tell for what has already been done, and must not be reported as a failure.
func (b *Inbox) tellLater(ctx context.Context, notices ...rules.Notice) {
	if err := b.tell(context.WithoutCancel(ctx), nil, notices...); err != nil {
		slog.ErrorContext(ctx, "a notice could not be stored", "error", err)
	}
}

// tell stores notices, and mails them to those who have asked for that. Producers who are addresses
// are mailed unless they have said otherwise, since they may never open the studio.
func (b *Inbox) tell(ctx context.Context, producers []string, notices ...rules.Notice) error {
	for i := range notices {
		notices[i].To = slices.DeleteFunc(lists.Set(notices[i].To), func(name string) bool { return name == "" })
	}
	notices = slices.DeleteFunc(notices, func(notice rules.Notice) bool { return len(notice.To) == 0 })
	if err := b.state.AddNotices(ctx, notices...); err != nil || len(notices) == 0 || !b.alerts.CanMail() {
		return err
	}
	readers, err := b.readers(ctx)
	if err != nil {
		return err
	}
	var queued []rules.Delivery
	for _, notice := range notices {
		addresses := map[string]bool{}
		for _, producer := range producers {
			if address, err := rules.ParseEmail(producer); err == nil && !readers[address].Chosen {
				addresses[address] = true
			}
		}
		for address, reader := range readers {
			if reader.wants(notice) {
				addresses[address] = true
			}
		}
		message := rules.Message{Subject: notice.Subject, Lines: strings.Split(notice.Detail, "\n"), Path: notice.Path, Action: "Open it in DQ Studio", At: notice.At}
		for _, address := range slices.Sorted(maps.Keys(addresses)) {
			queued = append(queued, rules.Delivery{Head: rules.Head{ID: derivedID(notice.ID, address)}, Address: address, Message: message})
		}
	}
	return b.alerts.queue(ctx, queued)
}

// reader is someone's choices, and what they may now do.
type reader struct {
	rules.Inbox
	caller rules.Caller
}

func (r reader) wants(notice rules.Notice) bool {
	return slices.Contains(r.Mailed, notice.Topic) && r.ID != notice.Actor && r.caller.Can(rules.MaySeeRuns, notice.Home) &&
		slices.ContainsFunc(r.caller.Names(), func(name string) bool { return lists.ContainsFold(notice.To, name) })
}

func (b *Inbox) readers(ctx context.Context) (map[string]reader, error) {
	inboxes, err := b.state.Inboxes(ctx)
	if err != nil || len(inboxes) == 0 {
		return nil, err
	}
	mappings, err := b.state.Mappings(ctx)
	if err != nil {
		return nil, err
	}
	people, err := b.state.PeopleByEmail(ctx, lists.Map(inboxes, func(inbox rules.Inbox) string { return inbox.ID }))
	readers := map[string]reader{}
	for _, inbox := range inboxes {
		person := rules.Person{Email: inbox.ID, Groups: inbox.Groups}
		if at := slices.IndexFunc(people, func(known rules.Person) bool { return known.Email == inbox.ID }); at >= 0 {
			person = people[at]
		}
		if person.Removed {
			inbox.Mailed, inbox.Chosen = nil, true
		}
		readers[inbox.ID] = reader{inbox, rules.NewCaller(person, mappings, b.adminGroup)}
	}
	return readers, err
}
