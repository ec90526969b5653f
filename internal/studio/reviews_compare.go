package studio

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"dqstudio/rules"
)

// Span picks two versions to compare. A zero To is the current version. A zero From is the live
// version if To is a change to it, and otherwise nothing.
type Span struct{ From, To int }

// Review returns a document with its versions, history and threads, and a comparison.
func (r *Reviews) Review(ctx context.Context, caller rules.Caller, id string, span Span) (rules.Review, error) {
	d, err := r.Get(ctx, caller, id)
	if err != nil {
		return rules.Review{}, err
	}
	return r.review(ctx, caller, d, span)
}

// ReviewOf is Review for a document that GetOf finds.
func (r *Reviews) ReviewOf(ctx context.Context, caller rules.Caller, k rules.Kind, id string, span Span) (rules.Review, error) {
	d, err := r.GetOf(ctx, caller, k, id)
	if err != nil {
		return rules.Review{}, err
	}
	return r.review(ctx, caller, d, span)
}

func (r *Reviews) review(ctx context.Context, caller rules.Caller, d rules.Document, span Span) (review rules.Review, err error) {
	review.Document = d
	if review.Versions, err = r.versions(ctx, caller, d); err != nil {
		return review, err
	}
	before, after, err := span.resolve(review.Document, review.Versions)
	if err != nil {
		return review, err
	}
	review.Comparison = r.compare(review.Document.Kind, before, after)
	review.Assessment = r.assess(review.Document.Kind, before, after)
	if review.History, err = r.state.History(ctx, d.ID); err != nil {
		return review, err
	}
	review.History = aboutVersions(review.History, review.Versions)
	if review.Threads, err = r.threads(ctx, review.Document, review.Versions); err != nil {
		return review, err
	}
	if frozen := r.frozen(review.Document); frozen != nil {
		review.Frozen = frozen.Error()
		return review, nil //nolint:nilerr // it is shown, and only its actions are gone
	}
	settings, err := r.state.Settings(ctx)
	review.Actions, review.Blocked = openActions(caller, review.Document, settings)
	return review, err
}

// aboutVersions drops the entries of any other version.
func aboutVersions(history []rules.AuditEntry, versions []rules.Version) []rules.AuditEntry {
	shown := map[int]bool{0: true}
	for _, version := range versions {
		shown[version.Number] = true
	}
	return slices.DeleteFunc(history, func(e rules.AuditEntry) bool { return !shown[e.Version] })
}

func openActions(caller rules.Caller, d rules.Document, settings rules.Settings) (actions []rules.Action, blocked string) {
	if requireOn(caller, rules.MayAuthor, d) == nil {
		actions = append(actions, rules.ActionSave)
	}
	for _, action := range []rules.Action{rules.ActionSubmit, rules.ActionApprove, rules.ActionReject, rules.ActionRevoke, rules.ActionDiscard} {
		if !d.Allows(action) {
			continue
		}
		err := mayTake(caller, action, d)
		if err == nil {
			_, err = d.Take(action, rules.Step{Actor: caller.Email, Seen: d.Current.Number, Comment: "trial", AllowOwn: settings.SelfApproval})
		}
		if err == nil {
			actions = append(actions, action)
		} else if action == rules.ActionApprove && requireOn(caller, rules.MayApprove, d) == nil {
			blocked = err.Error()
		}
	}
	return actions, blocked
}

func (s Span) resolve(d rules.Document, versions []rules.Version) (before, after rules.Version, err error) {
	after = d.Current
	if s.To != 0 {
		if after, err = versionNumbered(versions, s.To); err != nil {
			return before, after, err
		}
	}
	if live, ok := d.Live(); s.From == 0 && ok && live.Number < after.Number {
		before = live
	} else if s.From != 0 && s.From != after.Number {
		before, err = versionNumbered(versions, s.From)
	}
	return before, after, err
}

func (r *Reviews) compare(k rules.Kind, before, after rules.Version) rules.Comparison {
	comparison := rules.Comparison{Before: before, After: after, Fields: r.fields(k, after)}
	if before.Number == 0 {
		comparison.Lines = diffLines("", after.Body)
		return comparison
	}
	comparison.Lines = diffLines(before.Body, after.Body)
	comparison.Fields = mergeFields(r.fields(k, before), comparison.Fields)
	return comparison
}

func (r *Reviews) fields(k rules.Kind, version rules.Version) (fields []rules.FieldChange) {
	if version.Retires {
		fields = append(fields, rules.FieldChange{Key: "retires", Label: "In service", After: "No: the " + string(k) + " is retired"})
	}
	return append(fields, r.kinds[k].fields(version)...)
}

// mergeFields pairs two versions' fields. One that only the older has keeps its place after its neighbour.
func mergeFields(older, newer []rules.FieldChange) []rules.FieldChange {
	position := make(map[string]int, len(newer))
	for i, field := range newer {
		position[field.Key] = i
	}
	removedBefore, next := map[int][]rules.FieldChange{}, 0
	for _, old := range older {
		if i, kept := position[old.Key]; kept {
			newer[i].Before, next = old.After, i+1
		} else {
			removedBefore[next] = append(removedBefore[next], rules.FieldChange{Key: old.Key, Label: old.Label, Before: old.After})
		}
	}
	var merged []rules.FieldChange
	for i, field := range newer {
		merged = append(append(merged, removedBefore[i]...), field)
	}
	return append(merged, removedBefore[len(newer)]...)
}

// diffLines returns every line of both texts, in order, the shared ones once.
func diffLines(before, after string) []rules.LineChange {
	var changes []rules.LineChange
	var oldNumber, newNumber, done int
	add := func(text string, inOld, inNew bool) {
		for line := range strings.Lines(text) {
			change := rules.LineChange{Text: strings.TrimSuffix(line, "\n")}
			if inOld {
				oldNumber++
				change.Before = oldNumber
			}
			if inNew {
				newNumber++
				change.After = newNumber
			}
			changes = append(changes, change)
		}
	}
	for _, edit := range udiff.Lines(before, after) {
		add(before[done:edit.Start], true, true)
		add(before[edit.Start:edit.End], true, false)
		add(edit.New, false, true)
		done = edit.End
	}
	add(before[done:], true, true)
	return changes
}
