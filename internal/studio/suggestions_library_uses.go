package studio

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/library"
)

// Application says where to apply a rule of the library.
type Application struct {
	// Tables is a pattern of tables' names. A blank one matches all on which the caller may write rules.
	Tables string
	// Slots replace the template's own of the same name.
	Slots []rules.Slot
}

// Apply finds, in the background, the columns that fit a template's slots, and tries the rule on each.
func (l *Library) Apply(ctx context.Context, caller rules.Caller, id string, where Application) (rules.Run, error) {
	t, err := l.Get(ctx, caller, id)
	if err != nil {
		return rules.Run{}, err
	}
	for _, slot := range where.Slots {
		if !slices.ContainsFunc(t.Slots, func(own rules.Slot) bool { return own.Name == slot.Name }) {
			return rules.Run{}, rules.InvalidField("slots", "“%s” has no slot called %s.", t.Title, slot.Name)
		}
	}
	t.Slots = library.SlotsOf(t.Rule(), slices.Concat(where.Slots, t.Slots))
	if err := checkSlots(append(slices.Clip(t.Slots), rules.Slot{Pattern: where.Tables})); err != nil {
		return rules.Run{}, err
	}
	pattern := library.ParsePattern(where.Tables)
	names := slices.DeleteFunc(l.tables.Names(ctx, caller, rules.MayAuthor), func(name rules.TableName) bool { return !pattern.MatchesTable(name) })
	if len(names) == 0 {
		return rules.Run{}, rules.InvalidField("tables", "No table on which you may write rules matches that. Use * for any text, as in sales.*.")
	} else if err := checkTables(caller, names); err != nil {
		return rules.Run{}, err
	}
	return startTask(ctx, l.suggestions.runs, caller, taskOn(names, "Looking for columns in", CandidatesPath), func(ctx context.Context, extent extent) (found rules.Suggestions, err error) {
		found.Source, found.Template = rules.SourceLibrary, t.Title
		tags := map[rules.Scope]map[string]rules.TableTags{}
		found.Omissions, err = forEachTable(ctx, names, extent, func(ctx context.Context, name rules.TableName) (err error) {
			if _, known := tags[name.Scope()]; !known && slices.ContainsFunc(t.Slots, func(slot rules.Slot) bool { return slot.Tag != "" }) {
				if tags[name.Scope()], err = l.tables.Tags(ctx, caller, name.Scope()); err != nil {
					return err
				}
			}
			candidates, err := l.matches(ctx, caller, t, name, tags[name.Scope()][name.Key()])
			found.Candidates = append(found.Candidates, candidates...)
			return err
		})
		return found, err
	})
}

func (l *Library) matches(ctx context.Context, caller rules.Caller, t rules.Template, name rules.TableName, tags rules.TableTags) (candidates []rules.Candidate, err error) {
	table, err := l.tables.read(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	for _, columns := range library.Matches(t.Slots, table.Table, tags) {
		reason := "From “" + t.Title + "”"
		if len(columns) > 0 {
			reason += ", for " + strings.Join(columns, " and ")
		}
		candidates = append(candidates, rules.Candidate{Table: table.Name, Rule: check.Normalize(library.Filled(t, columns), table.Table), Reason: reason + "."})
	}
	return candidates, l.suggestions.try(ctx, caller, candidates)
}

// Uses lists the rules that were made from a template, among those that the caller may see.
func (l *Library) Uses(ctx context.Context, caller rules.Caller, id string) (uses []rules.TemplateUse, err error) {
	page, err := l.rules.List(ctx, caller, rules.DocumentFilter{Label: library.Label + "=" + id})
	for _, rule := range page.Items {
		if !rule.Current.Retires {
			uses = append(uses, rules.TemplateUse{RuleSummary: rule, Version: library.VersionOf(rule.Rule)})
		}
	}
	return uses, err
}

// updates returns a template's newest version for each use that lacks it. One that would lose a
// change of its own, or carry along someone else's unapproved one, is optional.
func (l *Library) updates(ctx context.Context, caller rules.Caller, t rules.Template) (found rules.Findings, err error) {
	uses, err := l.Uses(ctx, caller, t.ID)
	for _, use := range uses {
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
	if candidate.Optional {
		candidate.Reason += " This rule had changed the same part for its own table, and would lose that."
	} else if use.IsOpen() && (use.Status != rules.StatusPending || !use.HadHand(caller.Email)) {
		candidate.Optional, candidate.Reason = true, candidate.Reason+" This rule has an unapproved change, which would go along."
	}
	return candidate, l.rules.prepareRules(ctx, caller, candidate.Table, []rules.Rule{candidate.Rule})[0].err
}

func (l *Library) propose(ctx context.Context, caller rules.Caller, t rules.Template) ([]rules.Document, error) {
	found, err := l.updates(ctx, caller, t)
	if err != nil {
		return nil, err
	}
	plain := slices.DeleteFunc(found.Candidates, func(c rules.Candidate) bool { return c.Optional })
	return l.suggestions.save(ctx, caller, plain, rules.SourceLibrary, Submission{Submit: true, Comment: fmt.Sprintf("The library's “%s” is now at v%d.", t.Title, t.Version())})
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
