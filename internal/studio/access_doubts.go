package studio

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
)

// Doubts lists the reasons to think that a mapping is mistyped. It may also just be ahead of its
// tables or its people, so none refuses it.
func (a *Access) Doubts(ctx context.Context, caller rules.Caller, mapping rules.RoleMapping, tables []rules.TableName) (doubts []string, err error) {
	scope := mapping.Scope
	if scope != everywhere && !slices.ContainsFunc(tables, func(t rules.TableName) bool { return scope.Covers(t.Scope()) }) {
		doubt := fmt.Sprintf("There is no table in %s yet.", scope)
		if at := slices.IndexFunc(tables, func(t rules.TableName) bool { return strings.EqualFold(t.Schema, scope.Catalog) }); at >= 0 {
			doubt += fmt.Sprintf(" Did you mean %s?", tables[at].Scope())
		}
		doubts = append(doubts, doubt)
	}
	people, err := a.People(ctx, caller, rules.Search{})
	var groups []string
	for _, person := range people.Items {
		groups = append(groups, person.Groups...)
	}
	at := slices.IndexFunc(groups, func(group string) bool { return strings.EqualFold(group, mapping.Group) })
	if at >= 0 && !slices.Contains(groups, mapping.Group) {
		doubts = append(doubts, fmt.Sprintf("Nobody is in %s, but some are in %s, and capitals count.", mapping.Group, groups[at]))
	}
	return doubts, err
}
