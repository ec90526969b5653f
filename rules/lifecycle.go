package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Step is one person's move on a document.
type Step struct {
	Actor string
	At    time.Time
	// Seen is the number of the version that the person was looking at; 0 for a new document.
	Seen    int
	Comment string
	// AllowOwn lets a person approve a change that they had a hand in.
	AllowOwn bool
}

// StaleError refuses a step that was taken on a version that is no longer the current one.
type StaleError struct {
	Seen int
	Now  Document
}

func (e *StaleError) Error() string {
	return fmt.Sprintf("%s changed “%s” while you had version %d open. It is now at version %d (%s).",
		e.Now.UpdatedBy, e.Now.Current.Title, e.Seen, e.Now.Current.Number, e.Now.Status.words())
}

func (e *StaleError) Unwrap() error { return ErrConflict }

// Propose adds a draft version. Whatever is live stays so until that version is approved.
func (d Document) Propose(content Content, step Step) (Document, error) {
	if step.Seen != d.Current.Number {
		return d, &StaleError{step.Seen, d}
	}
	if content.Retires && !d.IsLive() {
		return d, Errorf(ErrConflict, "“%s” is not live, so there is nothing to retire.", d.Current.Title)
	}
	if d.LastNumber++; d.LastNumber == 1 {
		d.CreatedAt = step.At
	}
	d.Current = Version{Content: content, ID: NewID(), Number: d.LastNumber, Author: step.Actor, CreatedAt: step.At}
	d.Status = StatusDraft
	return d.withHand(step.Actor).recorded(ActionSave, step), nil
}

// Adopt puts a version in service at once, because it has been reviewed elsewhere.
func (d Document) Adopt(content Content, step Step) (Document, error) {
	d, err := d.Propose(content, step)
	if err != nil {
		return d, err
	}
	step.At = step.At.Add(time.Microsecond) // so that the log keeps the two entries in order
	d.Approved, d.Hands = d.Current, nil
	return d.recorded(ActionApprove, step).settled(), nil
}

// transitions gives the statuses that each action starts from, and its verb in the past tense.
var transitions = map[Action]struct {
	from []Status
	done string
}{
	ActionSave:    {nil, "saved"},
	ActionSubmit:  {[]Status{StatusDraft}, "submitted"},
	ActionApprove: {[]Status{StatusPending}, "approved"},
	ActionReject:  {[]Status{StatusPending}, "rejected"},
	ActionRevoke:  {[]Status{StatusPending}, "withdrawn"},
	ActionDiscard: {[]Status{StatusDraft, StatusRejected}, "discarded"},
}

// Done is a lifecycle action's past participle: "approved".
func (a Action) Done() string { return transitions[a].done }

// Allows reports whether the document's status admits an action.
func (d Document) Allows(action Action) bool {
	return slices.Contains(transitions[action].from, d.Status)
}

// Take submits, approves, rejects, revokes or discards the current version.
func (d Document) Take(action Action, step Step) (Document, error) {
	switch {
	case step.Seen != d.Current.Number:
		return d, &StaleError{step.Seen, d}
	case !d.Allows(action):
		return d, Errorf(ErrConflict, "Version %d of “%s” is %s, so it cannot be %s.", d.Current.Number, d.Current.Title, d.Status.words(), action.Done())
	case action == ActionReject && strings.TrimSpace(step.Comment) == "":
		return d, InvalidField("comment", "Say why, so that the author knows what to change.")
	case action == ActionApprove && d.HadHand(step.Actor) && !step.AllowOwn:
		return d, Errorf(ErrForbidden, "You had a hand in this change to “%s”, so someone else has to approve it.", d.Current.Title)
	}
	d = d.recorded(action, step)
	switch action {
	case ActionSubmit:
		d = d.withHand(step.Actor)
		d.Status = StatusPending
	case ActionApprove:
		d.Approved, d.Hands = d.Current, nil
		d = d.settled()
	case ActionReject:
		d.Status, d.Verdict = StatusRejected, step.Comment
	case ActionRevoke:
		d.Status = StatusDraft
	case ActionDiscard:
		// Hands stay: a discarded version can be proposed again, and is still its author's work.
		d = d.settled()
	}
	return d, nil
}

// settled returns the document with no open change.
func (d Document) settled() Document {
	switch {
	case d.Approved.Number == 0:
		d.Status = StatusDiscarded
	case d.Approved.Retires:
		d.Current, d.Status = d.Approved, StatusRetired
	default:
		d.Current, d.Status = d.Approved, StatusApproved
	}
	return d
}

func (d Document) withHand(email string) Document {
	if !d.HadHand(email) {
		d.Hands = append(slices.Clip(d.Hands), email)
	}
	return d
}

func (d Document) recorded(action Action, step Step) Document {
	summary := fmt.Sprintf("Version %d of “%s” on %s %s", d.Current.Number, d.Current.Title, d.Current.Table, action.Done())
	if d.Current.Retires {
		summary += " (retirement)"
	}
	if action == ActionApprove && d.HadHand(step.Actor) {
		summary += " (self-approval)"
	}
	d.UpdatedAt, d.UpdatedBy, d.Verdict = step.At, step.Actor, ""
	d.Record(AuditEntry{
		At: step.At, Actor: step.Actor, Action: action, Subject: Subject(d.Kind), Summary: summary,
		Comment: step.Comment, Version: d.Current.Number, VersionID: d.Current.ID,
	})
	return d
}

func (s Status) words() string {
	switch s {
	case StatusDraft:
		return "a draft"
	case StatusPending:
		return "in review"
	default:
		return string(s)
	}
}
