package studio

import (
	"cmp"
	"context"
	"slices"

	"dqstudio/rules"
)

// Submission says whether a save goes straight to review, and with what note.
type Submission struct {
	Submit  bool
	Comment string
}

// proposal is a new version of the Target or, when that has not been Seen, of a new document.
type proposal struct {
	Target
	prepared
	Submission
	source rules.Source
}

// propose saves new versions. If any is refused, none is saved; only a race can split the batch.
func (r *Reviews) propose(ctx context.Context, caller rules.Caller, k rules.Kind, proposals []proposal) ([]Attempt, error) {
	targets := make([]Target, len(proposals))
	for i, p := range proposals {
		if err := checkComment("comment", p.Comment); err != nil {
			return nil, err
		}
		targets[i] = p.Target
	}
	attempts, err := r.load(ctx, caller, targets)
	if err != nil {
		return nil, err
	}
	for i, p := range proposals {
		attempt := &attempts[i]
		if p.Seen == 0 {
			*attempt = Attempt{Document: rules.Document{Head: rules.Head{ID: p.ID}, Kind: k, Source: p.source, Origin: digest(p.Body)}}
		} else if attempt.Err == nil && attempt.Kind != k {
			attempt.Err = errNoSuch(k)
		} else if attempt.Err == nil {
			attempt.Err = cmp.Or(requireOn(caller, rules.MayAuthor, attempt.Document), r.frozen(attempt.Document), r.keepsProposedClasses(ctx, caller, attempt.Document, p.Content))
		}
		if live, ok := attempt.Live(); ok && attempt.Err == nil && !live.Table.Is(p.Table) {
			attempt.Err = r.kinds[k].mayMove(ctx, live, p.Table)
		}
		if attempt.Err == nil {
			attempt.Document, attempt.Err = r.proposeOne(caller, attempt.Document, p)
		}
	}
	if err := r.refuseTakenNames(ctx, attempts); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Err != nil }) {
		return attempts, nil
	}
	return attempts, r.commit(ctx, caller, attempts, targets)
}

// prepare validates contents. A retirement passes as it is, since what it names may well be gone.
func (r *Reviews) prepare(ctx context.Context, caller rules.Caller, k rules.Kind, contents []rules.Content) []prepared {
	checked := r.kinds[k].prepare(ctx, caller, slices.DeleteFunc(slices.Clone(contents), func(c rules.Content) bool { return c.Retires }))
	all := make([]prepared, len(contents))
	for i, content := range contents {
		all[i].Content = content
		if !content.Retires {
			all[i], checked = checked[0], checked[1:]
		}
	}
	return all
}

func (r *Reviews) proposeOne(caller rules.Caller, d rules.Document, p proposal) (rules.Document, error) {
	next, err := d.Propose(p.Content, newStep(caller, p.Seen, ""))
	err = cmp.Or(err, p.err, caller.RequireOnAll(rules.MayAuthor, p.Tables))
	if err == nil && p.Submit {
		next, err = r.take(next, Decision{Action: rules.ActionSubmit}, newStep(caller, next.Current.Number, p.Comment))
	}
	if err != nil {
		return d, err
	}
	if next.Source == rules.SourceFolder { // It has left its folder, or it would be frozen.
		next.Source = rules.SourceImport
	}
	return next, nil
}

// Retire proposes, and submits, taking a live document out of service.
func (r *Reviews) Retire(ctx context.Context, caller rules.Caller, target Target, comment string) (rules.Document, error) {
	d, err := r.Get(ctx, caller, target.ID)
	if err != nil {
		return d, err
	}
	content := d.Approved.Content
	content.Retires = true
	return r.proposeAnew(ctx, caller, d, target.Seen, content, Submission{Submit: true, Comment: comment})
}

// RollBack proposes an earlier version anew.
func (r *Reviews) RollBack(ctx context.Context, caller rules.Caller, target Target, number int, submission Submission) (rules.Document, error) {
	d, versions, err := r.withVersions(ctx, caller, target.ID)
	if err != nil {
		return d, err
	}
	old, err := versionNumbered(versions, number)
	if err != nil {
		return d, err
	}
	return r.proposeAnew(ctx, caller, d, target.Seen, old.Content, submission)
}

func (r *Reviews) proposeAnew(ctx context.Context, caller rules.Caller, d rules.Document, seen int, content rules.Content, submission Submission) (rules.Document, error) {
	if seen < 1 {
		return d, errNoVersion
	}
	ready := r.prepare(ctx, caller, d.Kind, []rules.Content{content})[0]
	return Only(r.propose(ctx, caller, d.Kind, []proposal{{Target{d.ID, seen}, ready, submission, d.Source}}))
}

var errNoVersion = rules.InvalidField("version", "Give the number of the version that you saw.")
