package store

import (
	"context"
	"strings"
	"time"

	"dqstudio/rules"
)

var mappings = headTable[rules.RoleMapping]{
	head: func(m *rules.RoleMapping) *rules.Head { return &m.Head },
	table: table[rules.RoleMapping]{
		name:    "dq_role_mappings",
		columns: []string{"id", "revision", "role", "group_name", "catalog_name", "schema_name", "deleted"},
		fields: func(m *rules.RoleMapping) []any {
			return []any{&m.ID, &m.Revision, &m.Role, &m.Group, &m.Scope.Catalog, &m.Scope.Schema, &m.Deleted}
		},
	},
}

// Mappings returns the role mappings in force.
func (s *State) Mappings(ctx context.Context) ([]rules.RoleMapping, error) {
	return mappings.read(ctx, s.db, "WHERE NOT deleted"+mappingOrder)
}

// FindMappings returns a page of the mappings in force, by group, role and place. A search is for any of those.
func (s *State) FindMappings(ctx context.Context, search rules.Search) (rules.Page[rules.RoleMapping], error) {
	var w where
	w.and("NOT deleted")
	w.hasTyped("group_name || ' ' || role || ' ' || catalog_name || '.' || schema_name", search.Text)
	return mappings.inOrder(ctx, s.db, w, "group_name", "role || ' ' || catalog_name || ' ' || schema_name || ' ' || id", search.Paging, func(m rules.RoleMapping) position {
		return position{Group: m.Group, ID: strings.Join([]string{string(m.Role), m.Scope.Catalog, m.Scope.Schema, m.ID}, " ")}
	})
}

// MappingsOf returns the mappings in force of some groups. It may return others too: a warehouse gives
// all, so that one statement serves everyone.
func (s *State) MappingsOf(ctx context.Context, groups []string) ([]rules.RoleMapping, error) {
	if s.db.warehouse || len(groups) > rowsPerStatement {
		return s.Mappings(ctx)
	} else if len(groups) == 0 {
		return nil, nil
	}
	return mappings.read(ctx, s.db, "WHERE group_name IN ("+marks(len(groups))+") AND NOT deleted"+mappingOrder, anys(groups)...)
}

const mappingOrder = " ORDER BY group_name, role, catalog_name, schema_name"

// Mapping returns one mapping, deleted or not.
func (s *State) Mapping(ctx context.Context, id string) (rules.RoleMapping, error) {
	return mappings.get(ctx, s.db, "role mapping", id)
}

// SaveMapping stores a mapping. A deleted one stays as a row, which carries its last audit entry.
func (s *State) SaveMapping(ctx context.Context, mapping rules.RoleMapping) error {
	return mappings.save(ctx, s.db, mapping)
}

var people = headTable[rules.Person]{
	head: func(p *rules.Person) *rules.Head { return &p.Head },
	table: table[rules.Person]{
		name:    "dq_people",
		columns: []string{"id", "revision", "email", "name", "group_names", "removed"},
		fields: func(p *rules.Person) []any {
			return []any{&p.ID, &p.Revision, &p.Email, &p.Name, jsonOf(&p.Groups), &p.Removed}
		},
	},
}

// People returns, by address, a page of those who have not been removed. A search is for their names and groups too.
func (s *State) People(ctx context.Context, search rules.Search) (rules.Page[rules.Person], error) {
	var w where
	w.and("NOT removed")
	w.hasTyped("email || ' ' || name || ' ' || group_names", search.Text)
	return people.inOrder(ctx, s.db, w, "email", "id", search.Paging, func(p rules.Person) position { return position{Group: p.Email, ID: p.ID} })
}

// Person returns one person, removed or not. Their id is their address.
func (s *State) Person(ctx context.Context, email string) (rules.Person, error) {
	return people.get(ctx, s.db, "person", email)
}

// PeopleByEmail returns those of some people who are known, removed or not.
func (s *State) PeopleByEmail(ctx context.Context, emails []string) ([]rules.Person, error) {
	return people.byIDs(ctx, s.db, emails)
}

// SavePerson stores a new or changed person.
func (s *State) SavePerson(ctx context.Context, person rules.Person) error {
	return people.save(ctx, s.db, person)
}

var credentials = headTable[rules.Credential]{
	head: func(c *rules.Credential) *rules.Head { return &c.Head },
	table: table[rules.Credential]{
		name:    "dq_credentials",
		columns: []string{"id", "revision", "kind", "email", "label", "group_names", "own_groups", "created_at", "expires_at", "revoked"},
		fields: func(c *rules.Credential) []any {
			return []any{&c.ID, &c.Revision, &c.Kind, &c.Email, &c.Label, jsonOf(&c.Groups), &c.OwnGroups, micros{&c.CreatedAt}, micros{&c.ExpiresAt}, &c.Revoked}
		},
	},
}

// Credential returns the credential whose secret has the given hash.
func (s *State) Credential(ctx context.Context, hash string) (rules.Credential, error) {
	return credentials.get(ctx, s.db, "token", hash)
}

func validAt(now time.Time) (w where) {
	w.and("NOT revoked AND (expires_at = 0 OR expires_at > ?)", micros{&now})
	return w
}

// Credentials returns those of a person that are valid now, newest first. An empty kind matches all.
func (s *State) Credentials(ctx context.Context, kind rules.CredentialKind, email string, now time.Time) ([]rules.Credential, error) {
	w := validAt(now)
	w.key("email = ?", email)
	w.equal("kind", string(kind))
	return credentials.read(ctx, s.db, w.String()+" ORDER BY created_at DESC", w.args...)
}

// Tokens returns a page of everyone's API tokens that are valid now, newest first.
func (s *State) Tokens(ctx context.Context, search rules.Search, now time.Time) (rules.Page[rules.Credential], error) {
	w := validAt(now)
	w.equal("kind", string(rules.APIToken))
	w.hasTyped("email || ' ' || label", search.Text)
	return credentials.newestFirst(ctx, s.db, "c", w, "created_at", search.Paging, func(c rules.Credential) position { return positionAt(c.CreatedAt, c.ID) })
}

// SaveCredentials stores new or changed credentials.
func (s *State) SaveCredentials(ctx context.Context, changed ...rules.Credential) error {
	return credentials.save(ctx, s.db, changed...)
}
