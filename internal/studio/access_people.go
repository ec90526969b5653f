package studio

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// People lists a page of those who are known, with what they end up with.
func (a *Access) People(ctx context.Context, caller rules.Caller, search rules.Search) (known rules.Page[rules.Caller], err error) {
	if err := caller.RequireAdmin(); err != nil {
		return known, err
	}
	people, err := a.state.People(ctx, search)
	if err != nil {
		return known, err
	}
	var groups []string
	for _, person := range people.Items {
		groups = append(groups, person.Groups...)
	}
	mappings, err := a.mappingsOf(ctx, lists.Set(groups))
	known.Items, known.Next = lists.Map(people.Items, func(person rules.Person) rules.Caller { return rules.NewCaller(person, mappings, a.adminGroup) }), people.Next
	return known, err
}

// SavePerson adds a person who signs in by link, or changes their name and groups.
func (a *Access) SavePerson(ctx context.Context, caller rules.Caller, person rules.Person) (rules.Person, error) {
	if err := caller.RequireAdmin(); err != nil {
		return person, err
	}
	person, err := cleanPerson(person)
	if err != nil {
		return person, err
	}
	if person.Email == caller.Email {
		if after, err := a.CallerOf(ctx, person); err != nil {
			return person, err
		} else if !after.Can(rules.MayAdminister, everywhere) {
			return person, rules.InvalidField("groups", "This would take away your own admin role. Ask another admin to do it.")
		}
	}
	return person, a.putPerson(ctx, caller.Email, person)
}

func cleanPerson(given rules.Person) (person rules.Person, err error) {
	if person.Email, err = rules.ParseEmail(given.Email); err != nil {
		return person, err
	}
	if person.Name, err = oneLine("name", given.Name); err != nil {
		return person, err
	}
	for _, group := range given.Groups {
		if group, err = oneLine("groups", group); err != nil {
			return person, err
		} else if group != "" && !slices.Contains(person.Groups, group) {
			person.Groups = append(person.Groups, group)
		}
	}
	return person, nil
}

// putPerson stores a person, unless they are stored like that already.
func (a *Access) putPerson(ctx context.Context, actor string, person rules.Person) error {
	stored, err := a.state.Person(ctx, person.Email)
	action := rules.ActionUpdate
	switch {
	case errors.Is(err, rules.ErrNotFound):
		action = rules.ActionCreate
	case err != nil:
		return err
	case !stored.Removed && stored.Name == person.Name && slices.Equal(stored.Groups, person.Groups):
		return nil
	}
	person.Head = rules.Head{ID: person.Email, Revision: stored.Revision}
	person.Record(entry(actor, action, rules.SubjectPerson, fmt.Sprintf("Set the groups of %s to %s", person.Email, listGroups(person.Groups))))
	return a.state.SavePerson(ctx, person)
}

func listGroups(groups []string) string {
	if len(groups) == 0 {
		return "none"
	}
	return strings.Join(groups, ", ")
}

// RemovePerson ends a person's sessions, links and tokens.
func (a *Access) RemovePerson(ctx context.Context, caller rules.Caller, email string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	email, err := rules.ParseEmail(email)
	if err != nil {
		return err
	}
	// Someone who has only a token from the command line has no record yet.
	person, err := a.state.Person(ctx, email)
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return err
	}
	person.ID, person.Email = email, email
	if email == caller.Email {
		return rules.Errorf(rules.ErrInvalid, "You cannot remove yourself. Ask another admin to do it.")
	}
	held, err := a.state.Credentials(ctx, "", person.Email, now())
	if err != nil {
		return err
	}
	if err := a.revoke(ctx, caller.Email, rules.ActionDelete, held...); err != nil {
		return err
	}
	person.Removed, person.Groups = true, nil
	person.Record(entry(caller.Email, rules.ActionDelete, rules.SubjectPerson, "Removed "+person.Email))
	return a.state.SavePerson(ctx, person)
}
