package studio

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
)

// maxRuleTables is how many tables one import makes rules for, each of which has to be opened.
const maxRuleTables = 200

// PreviewRules says which rules a file's contracts give, and which of them their tables lack.
func (c *Contracts) PreviewRules(ctx context.Context, caller rules.Caller, given ContractImport, options contract.RuleOptions) (registry.Import, error) {
	file, err := c.readFile(ctx, caller, &given)
	if err != nil {
		return registry.Import{}, err
	}
	plan, opened := registry.Import{Format: file.Format, Problems: file.Problems, Without: file.ModelsWithout()}, 0
	for i, entry := range file.Entries {
		parsed := entry.Contract()
		read := registry.New(parsed, entry.Text(), settingsFor(given, parsed, registry.Settings{}))
		item := registry.Item{ID: read.ID, Title: read.Title(), Outcome: registry.Added, Problems: read.Problems}
		if i < maxDetails {
			item.Detail = &read
		}
		for _, table := range read.Tables {
			planned := registry.TableRules{Name: table.Name, Table: read.TableFor(table.Location), Trouble: "The studio has no such table. Choose one."}
			if !given.Locator.Exists(planned.Table) {
				item.Missing = append(item.Missing, planned.Table)
			} else if opened++; opened > maxRuleTables {
				return plan, rules.Errorf(rules.ErrTooLarge, "One import makes rules for at most %d tables. Select some of them, or register the contracts.", maxRuleTables)
			} else if planned, err = c.planRules(ctx, caller, read, table, options); err != nil {
				return plan, err
			}
			item.Rules = append(item.Rules, planned)
		}
		plan.Items = append(plan.Items, item)
	}
	return plan, nil
}

// planRules pairs a table's clauses, by name, with the rules that an earlier import made of them.
func (c *Contracts) planRules(ctx context.Context, caller rules.Caller, read registry.Registered, promised contract.Table, options contract.RuleOptions) (registry.TableRules, error) {
	planned := registry.TableRules{Name: promised.Name, Table: read.TableFor(promised.Location)}
	table, err := c.tables.read(ctx, caller, planned.Table)
	if known, forUsers := errors.AsType[*rules.Error](err); forUsers {
		planned.Trouble = known.Message
		return planned, nil
	} else if err != nil {
		return planned, err
	}
	options.Live, options.Locate = table.Table, read.Locate
	list, omitted := read.Rules(promised, options)
	entries, err := c.rules.PreviewImport(ctx, caller, planned.Table, list)
	if err != nil {
		return planned, err
	}
	earlier, err := c.rules.List(ctx, caller, rules.DocumentFilter{Table: planned.Table, Label: labelContract + "=" + read.ID})
	byName := map[string]rules.RuleSummary{}
	for _, rule := range earlier.Items {
		byName[rule.Rule.Name()] = rule
	}
	unversioned := func(rule rules.Rule) rules.Value { return rule.WithMetadata(labelContractVersion, rules.Value{}).Value }
	for _, entry := range entries {
		previous, found := byName[entry.Name]
		delete(byName, entry.Name)
		if found && entry.IsNew() {
			entry.Known, entry.Problems = unversioned(previous.Rule).Equal(unversioned(entry.Rule)), nil
		}
		planned.Entries = append(planned.Entries, registry.RuleEntry{ImportEntry: entry, Replaces: previous.Document})
	}
	planned.Omitted, planned.Stale = omitted, slices.Sorted(maps.Keys(byName))
	return planned, err
}

// ImportRules saves the rules that are new, and a new version of each whose clause has changed.
func (c *Contracts) ImportRules(ctx context.Context, caller rules.Caller, given ContractImport, options contract.RuleOptions) (registry.Import, error) {
	plan, err := c.PreviewRules(ctx, caller, given, options)
	if err != nil {
		return plan, err
	}
	var changes []RuleChange
	for _, item := range plan.Items {
		for _, table := range item.Rules {
			for _, entry := range table.Entries {
				if entry.IsNew() {
					changes = append(changes, RuleChange{Target{entry.Replaces.ID, entry.Replaces.Current.Number}, table.Table, entry.Rule})
				}
			}
		}
	}
	attempts, err := c.rules.Save(ctx, caller, changes, rules.SourceImport, given.Submission)
	for _, attempt := range attempts {
		err = cmp.Or(err, attempt.Err)
	}
	return plan, err
}
