package handlers

import (
	"context"
	"net/http"

	"dqstudio/rules"
)

// NewMapping is the body that gives a group a role. It alone takes no unknown field, since a
// misspelt scope would give the role everywhere.
type NewMapping struct {
	Role  rules.Role `json:"role" enum:"admin,rule_approver,rule_author,viewer,runner,unmasker"`
	Group string     `json:"group"`
	Scope string     `json:"scope,omitempty" doc:"A catalog, or catalog.schema. Without it, the role applies everywhere."`
}

// MappingResource is a role mapping.
type MappingResource struct {
	ID string `json:"id"`
	NewMapping
}

func mappingResource(mapping rules.RoleMapping) MappingResource {
	return MappingResource{mapping.ID, NewMapping{mapping.Role, mapping.Group, mapping.Scope.String()}}
}

func (a api) addRoles() {
	serveAs(a, http.StatusCreated, endpoint{"POST /role-mappings", rules.MayAdminister, "create-role-mapping", "Give a group a role"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body NewMapping }) (*answer[MappingResource], error) {
			mapping, err := a.Access.MapGroup(ctx, caller, in.Body.Role, in.Body.Group, in.Body.Scope)
			return &answer[MappingResource]{mappingResource(mapping)}, err
		})
	serve(a, endpoint{"GET /role-mappings", rules.MayAdminister, "list-role-mappings", "List the role mappings"},
		func(ctx context.Context, caller rules.Caller, in *OptionalPaging) (*answer[List[MappingResource]], error) {
			mappings, err := a.Access.Mappings(ctx, caller, rules.Search{Paging: in.parse()})
			return listOf(mappings, mappingResource), err
		})
	serveAs(a, http.StatusNoContent, endpoint{"DELETE /role-mappings/{id}", rules.MayAdminister, "delete-role-mapping", "Take a role from a group"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*struct{}, error) {
			return &struct{}{}, a.Access.Unmap(ctx, caller, in.ID)
		})
}
