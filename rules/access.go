package rules

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Role is what a group's members may do.
type Role string

// The roles. Runner and unmasker are independent of the others; each of the rest includes those after it.
const (
	RoleAdmin    Role = "admin"
	RoleApprover Role = "rule_approver"
	RoleAuthor   Role = "rule_author"
	RoleViewer   Role = "viewer"
	RoleRunner   Role = "runner"
	RoleUnmasker Role = "unmasker"
)

// Roles lists them in the order that pages show.
var Roles = []Role{RoleAdmin, RoleApprover, RoleAuthor, RoleViewer, RoleRunner, RoleUnmasker}

// Permission is one thing that a role allows. Its text completes "You may not …".
type Permission string

// The permissions.
const (
	MayView       Permission = "see rules"
	MayRead       Permission = "read rows"
	MayAuthor     Permission = "write rules"
	MayApprove    Permission = "approve rules"
	MayRun        Permission = "run live rules"
	MaySeeRuns    Permission = "see runs"
	MayAdminister Permission = "manage the studio"
	MayUnmask     Permission = "see personal data unmasked"
)

// Permissions lists them from the least to the most trusted.
var Permissions = []Permission{MayView, MaySeeRuns, MayRead, MayAuthor, MayApprove, MayRun, MayAdminister, MayUnmask}

var permissionsOf = map[Role][]Permission{
	RoleAdmin:    {MayView, MaySeeRuns, MayRead, MayAuthor, MayApprove, MayRun, MayAdminister},
	RoleApprover: {MayView, MaySeeRuns, MayRead, MayAuthor, MayApprove},
	RoleAuthor:   {MayView, MaySeeRuns, MayRead, MayAuthor},
	RoleViewer:   {MayView, MaySeeRuns},
	RoleRunner:   {MaySeeRuns, MayRun},
	RoleUnmasker: {MayUnmask},
}

// Scope is a catalog, a schema in it, or, when zero, everything.
type Scope struct{ Catalog, Schema string }

// Scope returns the schema that holds the table.
func (n TableName) Scope() Scope { return Scope{n.Catalog, n.Schema} }

// Covers reports whether inner lies within the scope.
func (s Scope) Covers(inner Scope) bool {
	if s.Catalog == "" {
		return true
	}
	s, inner = s.Folded(), inner.Folded()
	return s.Catalog == inner.Catalog && (s.Schema == "" || s.Schema == inner.Schema)
}

// Overlaps reports whether either scope covers the other.
func (s Scope) Overlaps(other Scope) bool { return s.Covers(other) || other.Covers(s) }

// Folded returns the scope in the form that is compared and indexed.
func (s Scope) Folded() Scope { return Scope{strings.ToLower(s.Catalog), strings.ToLower(s.Schema)} }

func (s Scope) String() string { return JoinName(s.Catalog, s.Schema) }

// RoleMapping gives a group's members a role within a scope.
type RoleMapping struct {
	Head
	Role    Role
	Group   string
	Scope   Scope
	Deleted bool
}

// EveryoneViews is the one mapping that needs no group.
var EveryoneViews = RoleMapping{Head: Head{ID: "everyone"}, Role: RoleViewer}

// Caller is a signed-in person and the mappings that apply to them.
type Caller struct {
	Email, Name string
	Groups      []string
	Grants      []RoleMapping
	// ByToken is set when they sent an API token rather than a browser's session.
	ByToken bool
}

// NewCaller works out what a person ends up with. Groups match exactly, since an identity provider
// may have two that differ only in case.
func NewCaller(person Person, mappings []RoleMapping, adminGroup string) Caller {
	caller := Caller{Email: person.Email, Name: person.Name, Groups: person.Groups}
	for _, mapping := range append([]RoleMapping{{Role: RoleAdmin, Group: adminGroup}}, mappings...) {
		if slices.Contains(person.Groups, mapping.Group) || mapping.ID == EveryoneViews.ID {
			caller.Grants = append(caller.Grants, mapping)
		}
	}
	if caller.CanSomewhere(MayAuthor) && !caller.Can(MayAuthor, caller.Uploads()) {
		caller.Grants = append(caller.Grants, RoleMapping{Role: RoleAuthor, Scope: caller.Uploads()})
	}
	return caller
}

// Scopes returns where the caller has a permission.
func (c Caller) Scopes(permission Permission) []Scope {
	var scopes []Scope
	for _, grant := range c.Grants {
		if slices.Contains(permissionsOf[grant.Role], permission) {
			scopes = append(scopes, grant.Scope)
		}
	}
	return scopes
}

// Can reports whether the caller has a permission throughout a scope.
func (c Caller) Can(permission Permission, in Scope) bool {
	return slices.ContainsFunc(c.Grants, func(grant RoleMapping) bool {
		return slices.Contains(permissionsOf[grant.Role], permission) && grant.Scope.Covers(in)
	})
}

// CanSomewhere reports whether the caller has a permission in any scope.
func (c Caller) CanSomewhere(permission Permission) bool { return len(c.Scopes(permission)) > 0 }

// CanSomewhereIn reports whether the caller has a permission in all or part of a scope.
func (c Caller) CanSomewhereIn(permission Permission, in Scope) bool {
	return slices.ContainsFunc(c.Scopes(permission), in.Overlaps)
}

// Require returns an ErrForbidden unless the caller has a permission throughout a scope.
func (c Caller) Require(permission Permission, in Scope) error {
	switch {
	case c.Can(permission, in):
		return nil
	case in == Scope{} || !c.CanSomewhere(permission):
		return Errorf(ErrForbidden, "You may not %s. An admin can give your group a role that allows it.", permission)
	}
	return Errorf(ErrForbidden, "You may not %s in %s. An admin can give your group a role there.", permission, in)
}

// RequireAdmin returns an ErrForbidden unless the caller is an admin.
func (c Caller) RequireAdmin() error { return c.Require(MayAdminister, Scope{}) }

// RequireOnAll is Require for the schema of each table.
func (c Caller) RequireOnAll(permission Permission, tables NamedTables) error {
	for _, table := range tables {
		if err := c.Require(permission, table.Scope()); err != nil {
			return err
		}
	}
	return c.Require(permission, tables.Home())
}

var notInSchemaName = regexp.MustCompile(`[^a-z0-9]+`)

// Uploads is the schema that holds the caller's own files. The hash keeps namesakes apart.
func (c Caller) Uploads() Scope {
	name, _, _ := strings.Cut(c.Email, "@")
	sum := sha256.Sum256([]byte(c.Email))
	return Scope{UploadCatalog, fmt.Sprintf("%s_%x", notInSchemaName.ReplaceAllString(name, "_"), sum[:4])}
}
