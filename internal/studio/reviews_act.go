package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"dqstudio/rules"
)

// Act submits, approves, rejects, revokes or discards documents. Each succeeds or fails by itself.
func (r *Reviews) Act(ctx context.Context, caller rules.Caller, action rules.Action, targets []Target, comment string) ([]Attempt, error) {
	return r.Decide(ctx, caller, Decision{Action: action, Comment: comment}, targets)
}

// Decision is an action and what its person says with it.
type Decision struct {
	Action  rules.Action
	Comment string
	// Acknowledged accepts the breaking changes of a version that has no major number to announce them.
	Acknowledged bool
}

// Decide is Act with all that a decision can hold.
func (r *Reviews) Decide(ctx context.Context, caller rules.Caller, decision Decision, targets []Target) ([]Attempt, error) {
	action := decision.Action
	if err := checkComment("comment", decision.Comment); err != nil {
		return nil, err
	}
	settings, err := r.state.Settings(ctx)
	if err != nil {
		return nil, err
	}
	attempts, err := r.load(ctx, caller, targets)
	if err != nil {
		return nil, err
	}
	for i := range attempts {
		attempt := &attempts[i]
		if attempt.Err == nil {
			attempt.Err = mayTake(caller, action, attempt.Document)
		}
		if attempt.Err == nil && action == rules.ActionDiscard {
			live, _ := attempt.Live()
			attempt.Err = r.keepsProposedClasses(ctx, caller, attempt.Document, live.Content)
		}
		if attempt.Err == nil {
			step := newStep(caller, targets[i].Seen, decision.Comment)
			step.AllowOwn = settings.SelfApproval
			attempt.Document, attempt.Err = r.take(attempt.Document, decision, step)
		}
	}
	if action == rules.ActionSubmit || action == rules.ActionApprove {
		r.revalidate(ctx, caller, attempts)
		if err := r.refuseTakenNames(ctx, attempts); err != nil {
			return nil, err
		}
	}
	return attempts, r.commit(ctx, caller, attempts, targets)
}

// take is Document.Take, unless the change would break others without the notice that they are due.
func (r *Reviews) take(d rules.Document, decision Decision, step rules.Step) (rules.Document, error) {
	taken, err := d.Take(decision.Action, step)
	if err != nil || decision.Action != rules.ActionSubmit && decision.Action != rules.ActionApprove {
		return taken, err
	}
	switch assessment := r.assess(d.Kind, d.Approved, d.Current); {
	case assessment.Refusal != "":
		return d, rules.Errorf(rules.ErrInvalid, "“%s” cannot be %s. %s", d.Current.Title, decision.Action.Done(), assessment.Refusal)
	case !assessment.NeedsAcknowledgement || decision.Action == rules.ActionSubmit:
		return taken, nil
	case !decision.Acknowledged:
		return d, rules.InvalidField("acknowledge", "This change to “%s” breaks what its consumers rely on. To approve it, acknowledge that.", d.Current.Title)
	default:
		step.Comment = strings.TrimSpace(fmt.Sprintf("Breaking changes acknowledged: %d. %s", len(assessment.Breaking()), step.Comment))
		return d.Take(decision.Action, step)
	}
}

func mayTake(caller rules.Caller, action rules.Action, d rules.Document) error {
	// An approver of the live version's table may turn a change down, wherever that points.
	oversees := caller.Can(rules.MayApprove, d.Current.Tables.Home()) || d.IsLive() && caller.Can(rules.MayApprove, d.Approved.Tables.Home())
	switch action {
	case rules.ActionSubmit:
		return cmp.Or(requireOn(caller, rules.MayAuthor, d), caller.RequireOnAll(rules.MayRead, d.Current.Tables))
	case rules.ActionApprove:
		// Once live, it is run with the studio's own rights.
		return cmp.Or(requireOn(caller, rules.MayApprove, d), caller.RequireOnAll(rules.MayRead, d.Current.Tables))
	case rules.ActionReject:
		if oversees {
			return nil
		}
		return requireOn(caller, rules.MayApprove, d)
	case rules.ActionRevoke, rules.ActionDiscard:
		own := d.Current.Author == caller.Email || action == rules.ActionRevoke && d.HadHand(caller.Email)
		if oversees {
			return nil
		} else if d.IsOpen() && !own {
			return rules.Errorf(rules.ErrForbidden, "This is someone else's change, so only they or an approver may %s it.", action)
		}
		return requireOn(caller, rules.MayAuthor, d)
	}
	return rules.Errorf(rules.ErrInvalid, "There is no action %q.", action)
}

// revalidate refuses versions that have stopped fitting their tables since they were saved.
func (r *Reviews) revalidate(ctx context.Context, caller rules.Caller, attempts []Attempt) {
	for k := range r.kinds {
		var open []*Attempt
		var contents []rules.Content
		for i := range attempts {
			if attempts[i].Err == nil && attempts[i].Kind == k {
				open, contents = append(open, &attempts[i]), append(contents, attempts[i].Current.Content)
			}
		}
		for i, ready := range r.prepare(ctx, caller, k, contents) {
			open[i].Err = ready.err
			if errors.Is(ready.err, rules.ErrInvalid) || errors.Is(ready.err, rules.ErrNotFound) {
				open[i].Err = rules.Errorf(rules.ErrInvalid, "“%s” no longer fits its table: %v", contents[i].Title, ready.err)
			}
		}
	}
}

func checkComment(field, comment string) error {
	if utf8.RuneCountInString(comment) > rules.MaxCommentLength {
		return rules.InvalidField(field, "A comment may hold at most %d characters.", rules.MaxCommentLength)
	}
	return nil
}
