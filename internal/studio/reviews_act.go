package studio

import (
	"context"
	"errors"

	"dqstudio/rules"
)

// Act submits, approves, rejects, revokes or discards documents. Each succeeds or fails by itself.
func (r *Reviews) Act(ctx context.Context, caller rules.Caller, action rules.Action, targets []Target, comment string) ([]Attempt, error) {
	if err := checkComment("comment", comment); err != nil {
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
		if attempt.Err == nil {
			step := newStep(caller, targets[i].Seen, comment)
			step.AllowOwn = settings.SelfApproval
			attempt.Document, attempt.Err = attempt.Take(action, step)
		}
	}
	if action == rules.ActionSubmit || action == rules.ActionApprove {
		r.revalidate(ctx, caller, attempts)
	}
	return attempts, r.commit(ctx, attempts, targets)
}

func mayTake(caller rules.Caller, action rules.Action, d rules.Document) error {
	permission := rules.MayAuthor
	switch action {
	case rules.ActionApprove, rules.ActionReject:
		permission = rules.MayApprove
	case rules.ActionRevoke, rules.ActionDiscard:
		if d.IsOpen() && !d.HadHand(caller.Email) && requireOn(caller, rules.MayApprove, d) != nil {
			return rules.Errorf(rules.ErrForbidden, "Only those who worked on this change, or an approver, may %s it.", action)
		}
	case rules.ActionSubmit:
	default:
		return rules.Errorf(rules.ErrInvalid, "There is no action %q.", action)
	}
	if err := requireOn(caller, permission, d); err != nil {
		return err
	}
	if action == rules.ActionSubmit || action == rules.ActionApprove {
		// Once live, it is run with the studio's own rights.
		return caller.RequireOnAll(rules.MayRead, d.Current.Tables)
	}
	return nil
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
			if open[i].Err = ready.err; errors.Is(ready.err, rules.ErrInvalid) {
				open[i].Err = rules.Errorf(rules.ErrInvalid, "%s no longer fits its table: %v", contents[i].Title, ready.err)
			}
		}
	}
}

func checkComment(field, comment string) error {
	if len(comment) > rules.MaxCommentLength {
		return rules.InvalidField(field, "A comment may hold at most %d characters.", rules.MaxCommentLength)
	}
	return nil
}
