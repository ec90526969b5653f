package studio

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"dqstudio/rules"
)

// Assignment changes an owner, a domain or both. A nil field is left alone, and "" clears one, so
// that a table inherits it from its schema again.
type Assignment struct{ Owner, Domain *string }

// Assign sets the owner and domain of tables, or of schemas where a name has no Table.
func (t *Tables) Assign(ctx context.Context, caller rules.Caller, names []rules.TableName, assignment Assignment) error {
	if len(names) == 0 {
		return rules.Errorf(rules.ErrInvalid, "Tick at least one table.")
	}
	return t.changeSettings(ctx, caller, names, func(settings *rules.TableSettings) (summary string, err error) {
		var done []string
		for _, part := range []struct {
			field       string
			given, kept *string
		}{{"owner", assignment.Owner, &settings.Owner}, {"domain", assignment.Domain, &settings.Domain}} {
			if part.given == nil {
				continue
			}
			if *part.kept, err = oneLine(part.field, *part.given); err != nil {
				return "", err
			}
			done = append(done, fmt.Sprintf("the %s to %s", part.field, cmp.Or(*part.kept, "none")))
		}
		if len(done) == 0 {
			return "", rules.InvalidField("owner", "Give an owner, a domain or both.")
		}
		return fmt.Sprintf("Set %s for %s", strings.Join(done, " and "), settings.Name), nil
	})
}

// Ownerships lists the owners and domains in use.
func (t *Tables) Ownerships(ctx context.Context, caller rules.Caller) ([]rules.Ownership, error) {
	return t.state.Ownerships(ctx, caller.Scopes(rules.MayView))
}

// SetReading overrides how a file is read, unless it cannot be read that way. That can change what
// live rules find, so where there are any it takes an approver. An upload is its author's to replace
// in any case.
func (t *Tables) SetReading(ctx context.Context, caller rules.Caller, name rules.TableName, options rules.ReadOptions) error {
	return t.changeSettings(ctx, caller, []rules.TableName{name}, func(settings *rules.TableSettings) (string, error) {
		tallies, err := t.state.Tallies(ctx, rules.KindRule, []string{name.Key()})
		if err != nil {
			return "", err
		}
		if tallies[name.Key()].Live > 0 && !caller.Can(rules.MayApprove, name.Scope()) && !caller.Uploads().Covers(name.Scope()) {
			return "", rules.Errorf(rules.ErrForbidden, "This table has live rules, and how it is read decides what they find. Ask an approver to change it.")
		}
		engine, ok := t.engine(name)
		if !ok {
			return "", rules.Errorf(rules.ErrNotFound, "There is no table %s.", name)
		}
		if options.Sheet != settings.Reading.Sheet {
			options = rules.ReadOptions{Sheet: options.Sheet} // what suited one sheet could misread another
		}
		before, _ := engine.Open(ctx, name, settings.Reading) // that it fails may be the reason for the change
		after, err := engine.Open(ctx, name, options)
		if err == nil {
			err = t.masking.keepsMaskedColumns(ctx, caller, before.Table, after.Table)
		}
		if err != nil {
			return "", err
		}
		settings.Reading = options
		described, err := json.Marshal(options)
		return fmt.Sprintf("Set how %s is read to %s", name, described), err
	})
}

func (t *Tables) changeSettings(ctx context.Context, caller rules.Caller, names []rules.TableName, change func(*rules.TableSettings) (summary string, err error)) error {
	if err := caller.RequireOnAll(rules.MayAuthor, names); err != nil {
		return err
	}
	stored, err := t.state.TableSettings(ctx, names...)
	if err != nil {
		return err
	}
	var changed []rules.TableSettings
	for _, settings := range stored {
		summary, err := change(&settings)
		if err != nil {
			return err
		}
		settings.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectTable, summary))
		changed = append(changed, settings)
	}
	return t.state.SaveTableSettings(ctx, changed...)
}
