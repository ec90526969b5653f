package studio

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"dqstudio/rules"
	"dqstudio/store"
)

// Access manages who may sign in and what they may do.
type Access struct {
	state      *store.State
	adminGroup string
	platform   *Platform
	// forwarded describes each person that the platform has sent, as they were last stored.
	forwarded sync.Map
}

// AdminGroup is the group whose members are always admins.
func (a *Access) AdminGroup() string { return a.adminGroup }

// CallerOf works out what a person may do. The caller must already have established who they are.
func (a *Access) CallerOf(ctx context.Context, person rules.Person) (rules.Caller, error) {
	mappings, err := a.mappingsOf(ctx, person.Groups)
	return rules.NewCaller(person, mappings, a.adminGroup), err
}

// Mappings lists a page of the role mappings.
func (a *Access) Mappings(ctx context.Context, caller rules.Caller, search rules.Search) (rules.Page[rules.RoleMapping], error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.Page[rules.RoleMapping]{}, err
	}
	return a.state.FindMappings(ctx, search)
}

// MapGroup gives a group a role, everywhere or in a "catalog" or "catalog.schema". Doing so twice
// changes nothing.
func (a *Access) MapGroup(ctx context.Context, caller rules.Caller, role rules.Role, group, scope string) (rules.RoleMapping, error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.RoleMapping{}, err
	}
	mapping, err := parseMapping(role, group, scope)
	if err != nil {
		return mapping, err
	}
	switch stored, err := a.state.Mapping(ctx, mapping.ID); {
	case err == nil && !stored.Deleted:
		return stored, nil
	case err != nil && !errors.Is(err, rules.ErrNotFound):
		return mapping, err
	default:
		mapping.Revision = stored.Revision
	}
	mapping.Record(entry(caller.Email, rules.ActionCreate, rules.SubjectMapping, "Gave "+describeMapping(mapping)))
	return mapping, a.state.SaveMapping(ctx, mapping)
}

func parseMapping(role rules.Role, group, scope string) (mapping rules.RoleMapping, err error) {
	mapping.Role = role
	if mapping.Group, err = oneLine("group", group); err != nil {
		return mapping, err
	}
	if scope, err = oneLine("scope", scope); err != nil {
		return mapping, err
	}
	parts := rules.SplitName(scope)
	switch {
	case mapping.Group == "":
		return mapping, rules.InvalidField("group", "Name the group.")
	case !slices.Contains(rules.Roles, role):
		return mapping, rules.InvalidField("role", "There is no role %q. The roles are %s.", role, rules.Roles)
	case scope != "" && (len(parts) == 0 || len(parts) > 2 || slices.Contains(parts, "*")):
		return mapping, rules.InvalidField("scope", "Write a catalog, or catalog.schema, or leave this empty for everything.")
	case scope != "" && role == rules.RoleAdmin:
		return mapping, rules.InvalidField("scope", "An admin can change every mapping, so this role cannot be limited. Use approver instead.")
	}
	parts = append(parts, "", "")
	mapping.Scope = rules.Scope{Catalog: parts[0], Schema: parts[1]}
	// The id follows from the content, since a store may have no unique keys.
	mapping.ID = derivedID(string(role), mapping.Group, mapping.Scope.Folded().String())
	return mapping, nil
}

// Unmap takes a role away from a group.
func (a *Access) Unmap(ctx context.Context, caller rules.Caller, id string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	mapping, err := a.state.Mapping(ctx, id)
	if err != nil || mapping.Deleted {
		return err
	}
	mapping.Deleted = true
	mapping.Record(entry(caller.Email, rules.ActionDelete, rules.SubjectMapping, "Took from "+describeMapping(mapping)))
	return a.state.SaveMapping(ctx, mapping)
}

func describeMapping(mapping rules.RoleMapping) string {
	text := fmt.Sprintf("the group %s the role %s", mapping.Group, mapping.Role)
	if mapping.Scope != everywhere {
		text += " in " + mapping.Scope.String()
	}
	return text
}

// Audit searches the audit log.
func (a *Access) Audit(ctx context.Context, caller rules.Caller, filter rules.AuditFilter) (rules.Page[rules.AuditEntry], error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.Page[rules.AuditEntry]{}, err
	}
	return a.state.Audit(ctx, filter)
}
