package studio

import (
	"context"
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
	if err := checkSlotNames(where.Slots, t.Slots); err != nil {
		return rules.Run{}, err
	}
	t.Slots = library.SlotsOf(t.Rule(), slices.Concat(where.Slots, t.Slots))
	if err := checkSlots(append(slices.Clip(t.Slots), rules.Slot{Pattern: where.Tables})); err != nil {
		return rules.Run{}, err
	}
	pattern := rules.ParsePattern(where.Tables)
	names := slices.DeleteFunc(l.tables.Names(ctx, caller, rules.MayAuthor), func(name rules.TableName) bool { return !pattern.MatchesTable(name) })
	if len(names) == 0 {
		return rules.Run{}, rules.InvalidField("tables", "No table on which you may write rules matches that. Use * for any text, as in sales.*.")
	} else if err := checkTables(caller, names); err != nil {
		return rules.Run{}, err
	}
	return startTask(ctx, l.suggestions.runs, caller, taskOn(names, "Looking for columns in", CandidatesPath), func(ctx context.Context, extent extent) (found rules.Suggestions, err error) {
		found.Source, found.Template = rules.SourceLibrary, t.Title
		tags := map[rules.Scope]map[string]rules.TableTags{}
		byTag, tagged := slices.ContainsFunc(t.Slots, func(slot rules.Slot) bool { return slot.Tag != "" }), false
		passed, err := forEachTable(ctx, names, extent, func(ctx context.Context, name rules.TableName) (err error) {
			if _, known := tags[name.Scope()]; !known && byTag {
				if tags[name.Scope()], err = l.tables.Tags(ctx, caller, name.Scope()); err != nil {
					return err
				}
			}
			tagged = tagged || len(tags[name.Scope()][name.Key()].Columns) > 0
			matched, err := l.matches(ctx, caller, t, name, tags[name.Scope()][name.Key()])
			found.Add(matched)
			return err
		})
		found.Omissions = append(found.Omissions, passed...)
		if byTag && !tagged {
			found.Omissions = append(found.Omissions, rules.Omission{Text: "Tags", Reason: "No column of these tables has a tag. Only Unity Catalog has them."})
		}
		return found, err
	})
}

func (l *Library) matches(ctx context.Context, caller rules.Caller, t rules.Template, name rules.TableName, tags rules.TableTags) (found rules.Findings, err error) {
	table, err := l.tables.read(ctx, caller, name)
	if err != nil {
		return found, err
	}
	matches, unpaired := library.Matches(t.Slots, table.Table, tags)
	for _, columns := range matches {
		reason := "From “" + t.Title + "”"
		if len(columns) > 0 {
			reason += ", for " + strings.Join(columns, " and ")
		}
		found.Candidates = append(found.Candidates, rules.Candidate{Table: table.Name, Rule: check.Normalize(library.Filled(t, columns), table.Table), Reason: reason + "."})
	}
	if len(unpaired) > 0 {
		found.Omissions = []rules.Omission{{Text: table.Name.String(), Reason: "It is not clear which column goes with " + strings.Join(unpaired, " or ") + ". Narrow the patterns."}}
	}
	return found, l.suggestions.try(ctx, caller, found.Candidates)
}
