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
func (r *Reviews) Review(ctx context.Context, caller rules.Caller, id string, span Span) (review rules.Review, err error) {
	if review.Document, review.Versions, err = r.withVersions(ctx, caller, id); err != nil {
		return review, err
	}
	before, after, err := span.resolve(review.Document, review.Versions)
	if err != nil {
		return review, err
	}
	review.Comparison = r.compare(review.Document.Kind, before, after)
	review.Assessment = r.assess(review.Document.Kind, before, after)
	if review.History, err = r.state.History(ctx, id); err != nil {
		return review, err
	}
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

func (r *Reviews) withVersions(ctx context.Context, caller rules.Caller, id string) (rules.Document, []rules.Version, error) {
	d, err := r.Get(ctx, caller, id)
	if err != nil {
		return d, nil, err
	}
	versions, err := r.state.Versions(ctx, id)
	return d, versions, err
}

// version returns a version of a document that the caller has been given. Number 0 is the current one.
func (r *Reviews) version(ctx context.Context, d rules.Document, number int) (rules.Version, error) {
	if number == 0 || number == d.Current.Number {
		return d.Current, nil
	}
	versions, err := r.state.Versions(ctx, d.ID)
	if err != nil {
		return rules.Version{}, err
	}
	return versionNumbered(versions, number)
}

func versionNumbered(versions []rules.Version, number int) (rules.Version, error) {
	if i := slices.IndexFunc(versions, func(v rules.Version) bool { return v.Number == number }); i >= 0 {
		return versions[i], nil
	}
	return rules.Version{}, rules.Errorf(rules.ErrNotFound, "There is no version %d.", number)
}

func (s Span) resolve(d rules.Document, versions []rules.Version) (before, after rules.Version, err error) {
	if after = d.Current; s.To != 0 {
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
	comparison := rules.Comparison{Before: before, After: after, Fields: r.kinds[k].fields(after)}
	if before.Number == 0 {
		comparison.Lines = diffLines("", after.Body)
		return comparison
	}
	comparison.Lines = diffLines(before.Body, after.Body)
	comparison.Fields = mergeFields(r.kinds[k].fields(before), comparison.Fields)
	return comparison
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

// impactSample is large enough that most tables in development are compared whole at once.
const impactSample = 1_000_000

// Impact shows which rows a change would newly fail and newly pass, on a sample of a large table.
func (r *Reviews) Impact(ctx context.Context, caller rules.Caller, id string, span Span) (rules.Impact, error) {
	run, measure, err := r.impactJob(ctx, caller, id, span)
	if err != nil {
		return rules.Impact{}, err
	}
	outcome, err := measure(ctx, extent{sample: impactSample})
	mask := r.runs.rules.tables.masking.maskFor(ctx, caller)
	mask.Outcome(&outcome)
	return *outcome.Impact, maskError(mask, err, run.Tables...)
}

// StartImpact is Impact on every row, as a run.
func (r *Reviews) StartImpact(ctx context.Context, caller rules.Caller, id string, span Span) (rules.Run, error) {
	run, measure, err := r.impactJob(ctx, caller, id, span)
	if err != nil {
		return run, err
	}
	return r.runs.start(ctx, caller, run, 0, measure)
}

func (r *Reviews) impactJob(ctx context.Context, caller rules.Caller, id string, span Span) (rules.Run, job, error) {
	d, versions, err := r.withVersions(ctx, caller, id)
	if err != nil {
		return rules.Run{}, nil, err
	}
	before, after, err := span.resolve(d, versions)
	if err != nil {
		return rules.Run{}, nil, err
	}
	run := rules.Run{Type: rules.DryRun, Table: after.Table, Tables: slices.Concat(after.Tables, before.Tables)}
	return run, func(ctx context.Context, extent extent) (rules.Outcome, error) {
		impact, err := r.kinds[d.Kind].impact(ctx, caller, before, after, extent)
		impact.Table = after.Table
		return rules.Outcome{Result: impact.After, Impact: &impact}, err
	}, caller.RequireOnAll(rules.MayRead, run.Tables)
}
