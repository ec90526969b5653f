package studio

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/library"
	"dqstudio/store"
)

// Library keeps reusable rules. A change to one reaches tables only through review.
type Library struct {
	state       *store.State
	tables      *Tables
	rules       *Rules
	suggestions *Suggestions
}

// List returns the library: people's own rules by title, and then the starters.
func (l *Library) List(ctx context.Context, caller rules.Caller) ([]rules.Template, error) {
	if !caller.CanSomewhere(rules.MayAuthor) {
		return nil, caller.Require(rules.MayAuthor, everywhere)
	}
	stored, err := l.state.Templates(ctx)
	starters := slices.Clone(library.Starters())
	own := slices.DeleteFunc(stored, func(t rules.Template) bool {
		i := slices.IndexFunc(starters, func(starter rules.Template) bool { return starter.ID == t.ID })
		if i >= 0 {
			starters[i] = t
		}
		return i >= 0
	})
	slices.SortFunc(own, func(a, b rules.Template) int { return cmp.Compare(a.Title, b.Title) })
	return slices.DeleteFunc(append(own, starters...), func(t rules.Template) bool { return t.Deleted || mayReadNamed(caller, t.Rule()) != nil }), err
}

// Get returns one rule of the library.
func (l *Library) Get(ctx context.Context, caller rules.Caller, id string) (rules.Template, error) {
	all, err := l.List(ctx, caller)
	if i := slices.IndexFunc(all, func(t rules.Template) bool { return t.ID == id }); i >= 0 && err == nil {
		return all[i], nil
	}
	return rules.Template{}, cmp.Or(err, rules.Errorf(rules.ErrNotFound, "The library has no such rule."))
}

// TemplateChange is a new rule of the library or, if it has an ID, a change to the Revision that was seen.
type TemplateChange struct {
	ID           string
	Revision     int64
	Title, Group string
	Rule         rules.Rule
	// Slots need not list every column of the rule. The others match their own name.
	Slots []rules.Slot
}

// Save stores a rule of the library. If the rule itself has changed, the new version is submitted
// for review on each use that can take it as it is, as Proposed tells.
func (l *Library) Save(ctx context.Context, caller rules.Caller, change TemplateChange) (t rules.Template, proposed Proposed, err error) {
	action := rules.ActionCreate
	t.ID, t.CreatedBy = rules.NewID(), caller.Email
	if change.ID != "" {
		action = rules.ActionUpdate
		t, err = l.seen(ctx, caller, change.ID, change.Revision)
	} else if !caller.CanSomewhere(rules.MayAuthor) {
		err = caller.Require(rules.MayAuthor, everywhere)
	}
	if err == nil {
		t, err = changed(t, change)
	}
	if err == nil {
		err = mayReadNamed(caller, change.Rule)
	}
	if err != nil {
		return t, proposed, err
	}
	isNewVersion := len(t.Versions) == 0 || !t.Rule().Equal(library.Generic(change.Rule).Value)
	if isNewVersion {
		if err := l.mayChangeUses(ctx, caller, t.ID); err != nil {
			return t, proposed, err
		}
		t.Versions = append(slices.Clip(t.Versions), library.Generic(change.Rule))
	}
	if t, err = l.commit(ctx, caller, t, action, fmt.Sprintf("Saved “%s” in the library, at v%d", t.Title, t.Version())); err != nil || !isNewVersion || change.ID == "" {
		return t, proposed, err
	}
	proposed, err = l.propose(ctx, caller, t)
	return t, proposed, err
}

func changed(t rules.Template, change TemplateChange) (_ rules.Template, err error) {
	if t.Title, err = oneLine("title", change.Title); err != nil {
		return t, err
	} else if t.Title == "" {
		return t, rules.InvalidField("title", "Give it a title.")
	}
	if t.Group, err = oneLine("group", change.Group); err != nil {
		return t, err
	}
	if err := checkSlotNames(change.Slots, slices.Concat(t.Slots, library.SlotsOf(change.Rule, nil))); err != nil {
		return t, err
	}
	t.Group, t.Slots = cmp.Or(t.Group, "Your own"), library.SlotsOf(change.Rule, slices.Concat(change.Slots, t.Slots))
	switch err := check.Validate(change.Rule).Err(); {
	case err != nil:
		return t, rules.InvalidField("rule", "%v", err)
	case check.IsCrossTable(change.Rule):
		return t, rules.InvalidField("rule", "A cross-table rule names its own tables, so it cannot be applied to others.")
	case len(change.Rule.String()) > maxRuleBytes/8:
		return t, rules.InvalidField("rule", "A rule of the library may hold at most %d KiB.", maxRuleBytes/8>>10)
	}
	return t, checkSlots(t.Slots)
}

// mayReadNamed checks the tables that a template names in full. A name of one part is found beside each use.
func mayReadNamed(caller rules.Caller, rule rules.Rule) error {
	for _, text := range check.Tables(rule) {
		if name, err := rules.ParseTableName(text); err == nil && len(rules.SplitName(text)) > 1 && !caller.Can(rules.MayRead, name.Scope()) {
			return caller.Require(rules.MayRead, name.Scope())
		}
	}
	return nil
}

func checkSlotNames(given, known []rules.Slot) error {
	for _, slot := range given {
		if !slices.ContainsFunc(known, func(own rules.Slot) bool { return own.Name == slot.Name }) {
			return rules.InvalidField("slots", "The rule has no column called %s, so that is not a slot.", slot.Name)
		}
	}
	return nil
}

func checkSlots(slots []rules.Slot) error {
	for _, slot := range slots {
		if len(slot.Pattern) > library.LongestPattern || len(slot.Tag) > library.LongestPattern {
			return rules.InvalidField("pattern", "Keep a pattern to %d characters.", library.LongestPattern)
		} else if slot.Type != "" && !slices.Contains(library.Types, slot.Type) {
			return rules.InvalidField("type", "A slot's type is one of %v.", library.Types)
		}
	}
	return nil
}

// Delete takes a rule out of the library. The rules that were made from it stay.
func (l *Library) Delete(ctx context.Context, caller rules.Caller, id string) error {
	t, err := l.Get(ctx, caller, id)
	if err == nil && !t.MayBeDeletedBy(caller) {
		err = rules.Errorf(rules.ErrForbidden, "Only whoever added a rule to the library, or an admin, may delete it.")
	}
	t.Deleted = true
	if err == nil {
		_, err = l.commit(ctx, caller, t, rules.ActionDelete, "Deleted “"+t.Title+"” from the library")
	}
	return err
}

func (l *Library) seen(ctx context.Context, caller rules.Caller, id string, revision int64) (rules.Template, error) {
	t, err := l.Get(ctx, caller, id)
	if err == nil && t.Revision != revision {
		err = rules.Errorf(rules.ErrConflict, "%s has changed this since you opened it. It now says: %s. Copy your work, and open it again.", cmp.Or(t.UpdatedBy, "Someone"), check.Sentence(t.Rule()))
	}
	return t, err
}

func (l *Library) commit(ctx context.Context, caller rules.Caller, t rules.Template, action rules.Action, summary string) (rules.Template, error) {
	t.UpdatedBy, t.UpdatedAt = caller.Email, now()
	t.Record(entry(caller.Email, action, rules.SubjectTemplate, summary))
	err := l.state.SaveTemplate(ctx, t)
	t.Revision++
	return t, err
}
