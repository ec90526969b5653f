package studio

import (
	"context"
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/library"
	"dqstudio/store"
)

// Uses lists a page of the rules that were made from a template, among those that the caller may see.
func (l *Library) Uses(ctx context.Context, caller rules.Caller, id string, paging rules.Paging) (uses rules.Page[rules.TemplateUse], err error) {
	page, err := l.rules.List(ctx, caller, rules.DocumentFilter{Label: library.Label + "=" + id, Paging: paging})
	for _, rule := range page.Items {
		if !rule.Current.Retires {
			uses.Items = append(uses.Items, rules.TemplateUse{RuleSummary: rule, Version: library.VersionOf(rule.Rule)})
		}
	}
	uses.Next = page.Next
	return uses, err
}

// updates returns a template's newest version for each use that lacks it. One that would lose a
// change of its own, or carry along someone else's unapproved one, is optional.
func (l *Library) updates(ctx context.Context, caller rules.Caller, t rules.Template) (found rules.Findings, err error) {
	uses, err := l.Uses(ctx, caller, t.ID, rules.Paging{})
	for _, use := range uses.Items {
		if use.Version == t.Version() {
			continue
		}
		candidate, err := l.update(ctx, caller, t, use)
		if ctx.Err() != nil {
			return found, ctx.Err()
		} else if err != nil {
			found.Omissions = append(found.Omissions, rules.Omission{Text: use.Current.Table.String() + ": " + use.Current.Title, Reason: err.Error()})
		} else {
			found.Candidates = append(found.Candidates, candidate)
		}
	}
	return found, err
}

func (l *Library) update(ctx context.Context, caller rules.Caller, t rules.Template, use rules.TemplateUse) (rules.Candidate, error) {
	candidate := rules.Candidate{
		Table: use.Current.Table, Changes: &rules.ChangedRule{ID: use.ID, Version: use.Current.Number, Before: use.Sentence},
		Reason: fmt.Sprintf("“%s” is now at v%d.", t.Title, t.Version()),
	}
	if err := caller.RequireOnAll(rules.MayAuthor, use.Current.Tables); err != nil {
		return candidate, err
	}
	table, err := l.tables.read(ctx, caller, candidate.Table)
	if err != nil {
		return candidate, err
	}
	if candidate.Rule, candidate.Optional, err = library.Updated(t, use.Rule, table.Table); err != nil {
		return candidate, err
	}
	if criticality := candidate.Rule.Criticality(); criticality != use.Rule.Criticality() {
		candidate.Reason += " Its criticality becomes " + string(criticality) + "."
	}
	if candidate.Optional {
		candidate.Reason += " This rule had changed the same part for its own table, and would lose that."
	} else if use.IsOpen() && (use.Status != rules.StatusPending || !use.HadHand(caller.Email)) {
		candidate.Optional, candidate.Reason = true, candidate.Reason+" This rule has an unapproved change, which would go along."
	}
	return candidate, l.rules.prepareRules(ctx, caller, candidate.Table, []rules.Rule{candidate.Rule})[0].err
}

// Proposed is what became of a template's new version among its uses.
type Proposed struct {
	Submitted []rules.Document
	// HeldBack are the uses that someone has to look at first.
	HeldBack []rules.Omission
}

func (l *Library) propose(ctx context.Context, caller rules.Caller, t rules.Template) (proposed Proposed, err error) {
	found, err := l.updates(ctx, caller, t)
	if err != nil {
		return proposed, err
	}
	proposed.HeldBack = found.Omissions
	ready := slices.DeleteFunc(found.Candidates, func(c rules.Candidate) bool {
		if c.Optional {
			proposed.HeldBack = append(proposed.HeldBack, rules.Omission{Text: c.Table.String() + ": " + c.Changes.Before.String(), Reason: c.Reason})
		}
		return c.Optional
	})
	note := fmt.Sprintf("The library's “%s” is now at v%d.", t.Title, t.Version())
	proposed.Submitted, err = l.suggestions.save(ctx, caller, ready, rules.SourceLibrary, Submission{Submit: true, Comment: note})
	return proposed, err
}

// mayChangeUses keeps someone from changing a template for tables on which they could not propose that.
func (l *Library) mayChangeUses(ctx context.Context, caller rules.Caller, id string) error {
	uses, err := l.state.Documents(ctx, store.DocumentQuery{
		Kind: rules.KindRule, Scopes: []rules.Scope{everywhere}, DocumentFilter: rules.DocumentFilter{Label: library.Label + "=" + id},
	})
	if slices.ContainsFunc(uses.Items, func(d rules.Document) bool { return caller.RequireOnAll(rules.MayAuthor, d.Current.Tables) != nil }) {
		return rules.Errorf(rules.ErrForbidden, "This is also used on tables where you may not write rules, and the change could not be proposed there. Save yours as a new library rule.")
	}
	return err
}

// Update offers, in the background, a template's newest version for each use that lacks it.
func (l *Library) Update(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	t, err := l.Get(ctx, caller, id)
	if err != nil {
		return rules.Run{}, err
	}
	return startTask(ctx, l.suggestions.runs, caller, task{Title: "Trying the new version", ResultPath: CandidatesPath}, func(ctx context.Context, _ extent) (found rules.Suggestions, err error) {
		found.Source, found.Template = rules.SourceLibrary, t.Title
		found.Findings, err = l.updates(ctx, caller, t)
		for i := 0; i < len(found.Candidates) && err == nil; i++ {
			err = l.suggestions.try(ctx, caller, found.Candidates[i:i+1])
		}
		return found, err
	})
}
