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

// mappingsInForce includes, in a Databricks App, the one that makes everyone a viewer.
func (a *Access) mappingsInForce(ctx context.Context) ([]rules.RoleMapping, error) {
	return a.withEveryone(a.state.Mappings(store.Recent(ctx)))
}

// mappingsOf is at least those of mappingsInForce that apply to a person.
func (a *Access) mappingsOf(ctx context.Context, person rules.Person) ([]rules.RoleMapping, error) {
	return a.withEveryone(a.state.MappingsOf(store.Recent(ctx), person.Groups))
}

func (a *Access) withEveryone(mappings []rules.RoleMapping, err error) ([]rules.RoleMapping, error) {
	if a.platform != nil {
		mappings = append(mappings, rules.EveryoneViews)
	}
	return mappings, err
}
