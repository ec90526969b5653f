package studio

import (
	"context"
	"errors"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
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
	entries, stale, err := c.rules.pairWithEarlier(ctx, caller, planned.Table, labelContract+"="+read.ID, list, func(offered rules.Rule, earlier rules.RuleSummary) (rules.Rule, error) {
		imported, err := c.lastImported(ctx, offered, earlier)
		return withContractsChanges(earlier.Rule, imported, offered), err
	})
	planned.Entries, planned.Omitted, planned.Stale = entries, omitted, lists.Map(stale, func(rule rules.RuleSummary) string { return rule.Rule.Name() })
	return planned, err
}

func contractVersionOf(rule rules.Rule) rules.Value {
	return rule.Get("user_metadata").Get(labelContractVersion)
}

// lastImported is a rule as the contract last gave it, before anyone edited it.
func (c *Contracts) lastImported(ctx context.Context, offered rules.Rule, earlier rules.RuleSummary) (rules.Rule, error) {
	if earlier.LastNumber == 1 || offered.WithMetadata(labelContractVersion, contractVersionOf(earlier.Rule)).Equal(earlier.Rule.Value) {
		return earlier.Rule, nil
	}
	versions, err := c.state.Versions(ctx, earlier.ID)
	for _, version := range versions {
		if rule := c.rules.parse(version).rule; contractVersionOf(rule).Equal(contractVersionOf(earlier.Rule)) {
			return rule, err
		}
	}
	return earlier.Rule, err
}

// withContractsChanges gives a rule the contract's check, and whatever else the contract has changed
// since it was imported. A new version number alone is no change.
func withContractsChanges(rule, imported, offered rules.Rule) rules.Rule {
	changed := rule.WithKey("check", offered.Get("check"))
	for _, field := range slices.Concat(offered.Fields, imported.Fields) {
		if key := field.Key; key != "user_metadata" && !offered.Get(key).Equal(imported.Get(key)) {
			changed = changed.WithKey(key, offered.Get(key))
		}
	}
	now, then := offered.Get("user_metadata"), imported.Get("user_metadata")
	for _, field := range slices.Concat(now.Fields, then.Fields) {
		if key := field.Key; key != labelContractVersion && !now.Get(key).Equal(then.Get(key)) {
			changed = changed.WithMetadata(key, now.Get(key))
		}
	}
	if changed.Equal(rule.Value) {
		return rule
	}
	return changed.WithMetadata(labelContractVersion, contractVersionOf(offered))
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
			changes = append(changes, changesOf(table.Table, table.Entries)...)
		}
	}
	_, err = c.rules.saveOffered(ctx, caller, changes, given.Submission)
	return plan, err
}
