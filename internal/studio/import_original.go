package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"dqstudio/internal/auth"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Adoption is what came of importing a DQX Studio.
type Adoption struct {
	Live, Open, Mappings int
	// Known counts the rules that an earlier import had brought.
	Known int
	// Troubles names each rule or mapping that did not come over as it was, and why.
	Troubles []string
}

// Adopt imports the rules and role mappings of a DQX Studio, for whoever runs the command line. Rules
// keep their status, except that one which DQX itself would refuse becomes a draft. It can be repeated.
func Adopt(ctx context.Context, state *store.State, original store.Original) (adoption Adoption, err error) {
	idOf := func(rule store.OriginalRule) string { return auth.Hash("DQX Studio " + rule.ID)[:16] }
	known, err := state.DocumentsByID(ctx, lists.Map(original.Rules, idOf))
	if err != nil {
		return adoption, err
	}
	var added []rules.Document
	for _, rule := range original.Rules {
		if _, there := known[idOf(rule)]; there {
			adoption.Known++
			continue
		}
		d, trouble := adoptRule(idOf(rule), rule)
		if trouble != nil {
			adoption.Troubles = append(adoption.Troubles, fmt.Sprintf("The rule %s on %s %v", rule.ID, rule.Table, trouble))
		}
		if d.IsLive() {
			adoption.Live++
		} else if d.Current.Number == 0 {
			continue
		} else {
			adoption.Open++
		}
		added, known[d.ID] = append(added, d), d
	}
	if _, err := state.CommitDocuments(ctx, added); err != nil {
		return adoption, err
	}
	return adoption, adoptMappings(ctx, state, original.Mappings, &adoption)
}

var stepsTo = map[rules.Status][]rules.Action{
	rules.StatusPending:  {rules.ActionSubmit},
	rules.StatusApproved: {rules.ActionSubmit, rules.ActionApprove},
	rules.StatusRejected: {rules.ActionSubmit, rules.ActionReject},
}

// adoptRule returns a document, a trouble, or a draft with the trouble that kept it one.
func adoptRule(id string, original store.OriginalRule) (d rules.Document, trouble error) {
	table, tableErr := rules.ParseTableName(original.Table)
	value, err := rules.ParseJSON([]byte(original.Check))
	if err = cmp.Or(tableErr, err); err != nil || value.Kind != rules.MapValue {
		return d, fmt.Errorf("was left out: %w", cmp.Or(err, errors.New("it is not an entry of a checks file")))
	}
	rule := rules.Rule{Value: value}
	if weight := rule.Get("weight"); weight.IsSet() {
		rule = rule.WithKey("weight", rules.Value{}).WithMetadata("weight", rules.Text(weight.String()))
	}
	var named rules.NamedTables
	if !table.IsCrossTable() {
		named = append(named, table)
	}
	for _, text := range check.Tables(rule) {
		if name, err := rules.ParseTableName(text); err == nil && len(rules.SplitName(text)) == 3 {
			named = named.With(name)
		}
	}
	content := describeRule(table, rule, named)
	content.Columns = columnsRead(table, rule, named)
	step := func(actor string) rules.Step {
		return rules.Step{Actor: strings.ToLower(cmp.Or(actor, operator)), At: now(), Seen: d.Current.Number, Comment: "Imported from DQX Studio.", AllowOwn: true}
	}
	d = rules.Document{Head: rules.Head{ID: id}, Kind: rules.KindRule, Source: rules.SourceImport}
	if d, err = d.Propose(content, step(original.CreatedBy)); err != nil {
		return d, fmt.Errorf("was left out: %w", err)
	}
	if err := check.Validate(rule).WithoutLines().Err(); err != nil {
		return d, fmt.Errorf("is a draft, since it is not valid: %w", err)
	}
	for _, action := range stepsTo[rules.Status(original.Status)] {
		actor := original.UpdatedBy
		if action == rules.ActionSubmit {
			actor = original.CreatedBy
		}
		if d, err = d.Take(action, step(actor)); err != nil {
			return d, fmt.Errorf("did not keep its status: %w", err)
		}
	}
	return d, nil
}

// adoptMappings never brings back a mapping that has been removed here.
func adoptMappings(ctx context.Context, state *store.State, originals []store.OriginalMapping, adoption *Adoption) error {
	for _, original := range originals {
		mapping, err := parseMapping(rules.Role(original.Role), original.Group, "")
		if err != nil {
			adoption.Troubles = append(adoption.Troubles, fmt.Sprintf("The mapping of %q was left out: %v", original.Group, err))
			continue
		}
		mapping.Record(entry(operator, rules.ActionCreate, rules.SubjectMapping, "Gave "+describeMapping(mapping)+", as DQX Studio had"))
		if err := state.SaveMapping(ctx, mapping); err == nil {
			adoption.Mappings++
		} else if !errors.Is(err, rules.ErrConflict) {
			return err
		}
	}
	return nil
}
