package studio

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

// promoted returns live rules with a target's names and values.
func (e *Exports) promoted(ctx context.Context, caller rules.Caller, status rules.ExportStatus, live []rules.Version) (list []rules.Rule, err error) {
	target := status.Target
	for _, version := range live {
		rule, err := e.filled(ctx, caller, version, target.Variables)
		if err != nil {
			return nil, err
		}
		for _, name := range version.Tables {
			if !target.Mapped(name).Is(name) && check.HidesTable(rule, name) {
				return nil, rules.Errorf(rules.ErrInvalid, "“%s” names %s in SQL that cannot be read until its variables have values. Set them on the target.", version.Title, name)
			}
		}
		list = append(list, check.Exported(status.Table, check.MapTables(rule, version.Tables, target.Mapped)))
	}
	return list, nil
}

// filled puts values into a rule, and refuses those that break it.
func (e *Exports) filled(ctx context.Context, caller rules.Caller, version rules.Version, values map[string]string) (rules.Rule, error) {
	approved := e.rules.parse(version).rule
	used := variablesIn([]rules.Rule{approved}, values)
	if len(used) == 0 {
		return approved, nil
	}
	rule := dqx.Substitute(approved, values)
	request, err := e.rules.request(ctx, caller, version.Table, []rules.Rule{approved, rule}, extent{})
	if err != nil {
		return rule, err
	}
	// Tables that only the target's environment has cannot be looked at from here.
	problems := []rules.Problems{check.Validate(request.Rules[0]), check.Validate(request.Rules[1])}
	if slices.Equal(check.Tables(request.Rules[0]), check.Tables(request.Rules[1])) {
		problems = e.rules.runner.Validate(ctx, request)
	}
	for _, problem := range problems[1].Blocking().WithoutLines() {
		if !slices.Contains(problems[0].WithoutLines(), problem) {
			return rule, rules.Errorf(rules.ErrInvalid, "“%s” does not work with the target's value of %s (%s). Change that on the target.", version.Title, strings.Join(used, " or "), problem)
		}
	}
	// Whether a variable's value is a column or a word depends on the table.
	return check.Normalize(rule, request.Table.Table), nil
}

// variablesIn names those of some variables that any of the rules uses.
func variablesIn(list []rules.Rule, variables map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(variables)), func(name string) bool {
		without := map[string]string{name: ""}
		return !slices.ContainsFunc(list, func(rule rules.Rule) bool { return !dqx.Substitute(rule, without).Equal(rule.Value) })
	})
}

// idleRenames returns those that apply to no table that the rules name.
func idleRenames(renames []rules.Rename, live []rules.Version) []rules.Rename {
	return slices.DeleteFunc(slices.Clone(renames), func(rename rules.Rename) bool {
		return slices.ContainsFunc(live, func(version rules.Version) bool { return slices.ContainsFunc(version.Tables, rename.Applies) })
	})
}

// Doubts lists the settings of a target that do nothing as yet, and so may be mistyped.
func (e *Exports) Doubts(ctx context.Context, caller rules.Caller, target rules.ExportTarget) (doubts []string, err error) {
	if target.AppliesTo.IsZero() && len(target.Renames)+len(target.Variables) == 0 {
		return nil, nil
	}
	query := ruleQuery(caller, rules.MayView, rules.DocumentFilter{Status: rules.StatusLive})
	if within := target.AppliesTo.Scope(); target.AppliesTo.Table != "" {
		query.Table = target.AppliesTo
	} else if caller.Can(rules.MayView, within) {
		query.Scopes = []rules.Scope{within}
	}
	live, err := e.state.Documents(ctx, query)
	if err != nil {
		return nil, err
	}
	var versions []rules.Version
	var list []rules.Rule
	for _, d := range live.Items {
		if target.Covers(d.Approved.Table, d.Approved.Tables.Home()) {
			versions, list = append(versions, d.Approved), append(list, e.rules.parse(d.Approved).rule)
		}
	}
	if len(versions) == 0 && !target.AppliesTo.IsZero() {
		return []string{fmt.Sprintf("%s has no live rule yet: check its spelling.", target.AppliesTo)}, nil
	}
	for _, rename := range idleRenames(target.Renames, versions) {
		doubts = append(doubts, fmt.Sprintf("No live rule names a table in %s, so that rename does nothing.", rename.From))
	}
	used := variablesIn(list, target.Variables)
	for _, name := range slices.Sorted(maps.Keys(target.Variables)) {
		if !slices.Contains(used, name) {
			doubts = append(doubts, fmt.Sprintf("No live rule uses the variable %s.", name))
		}
	}
	return doubts, nil
}
