package studio

import (
	"context"
	"errors"
	"fmt"

	"dqstudio/rules"
	"dqstudio/store"
)

// Forwarded returns the caller of a request to a Databricks App.
func (a *Access) Forwarded(ctx context.Context) (rules.Caller, error) {
	person, err := a.platform.Person(ctx)
	if err != nil {
		return rules.Caller{}, err
	}
	// People are stored for the Access page and for their inboxes: once, and again if they change.
	description := fmt.Sprint(person)
	if known, _ := a.forwarded.Load(person.Email); known != description {
		if err := a.putPerson(ctx, person.Email, person); err != nil && !errors.Is(err, rules.ErrConflict) {
			return rules.Caller{}, err
		}
		a.forwarded.Store(person.Email, description)
	}
	return a.CallerOf(ctx, person)
}

// mappingsOf is at least the mappings of some groups and, in a Databricks App, the one that makes everyone a viewer.
func (a *Access) mappingsOf(ctx context.Context, groups []string) ([]rules.RoleMapping, error) {
	mappings, err := a.state.MappingsOf(store.Recent(ctx), groups)
	if a.platform != nil {
		mappings = append(mappings, rules.EveryoneViews)
	}
	return mappings, err
}
