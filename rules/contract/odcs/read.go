// Package odcs reads and writes the Open Data Contract Standard, versions 3.0 and 3.1.
package odcs

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// Is reports whether a document is meant as an ODCS contract.
func Is(document rules.Value) bool {
	return document.Get("kind").Text == "DataContract" || document.Get("apiVersion").IsSet() && (!document.Get("kind").IsSet() || document.Get("schema").IsSet())
}

// The keys of each level: those that the reader gives a meaning, and those that only describe.
var (
	contractKeys      = strings.Fields("apiVersion kind id version name schema slaProperties slaDefaultElement")
	contractNoteKeys  = strings.Fields("status domain tenant dataProduct tags description servers team roles support price customProperties authoritativeDefinitions contractCreatedTs")
	elementKeys       = strings.Fields("id name physicalName physicalType logicalType description properties quality relationships")
	elementNoteKeys   = strings.Fields("businessName tags authoritativeDefinitions customProperties dataGranularityDescription")
	propertyKeys      = slices.Concat(elementKeys, strings.Fields("logicalTypeOptions required unique primaryKey primaryKeyPosition items enum"))
	propertyNoteKeys  = slices.Concat(elementNoteKeys, strings.Fields("classification partitioned partitionKeyPosition criticalDataElement examples encryptedName transformSourceObjects transformLogic transformDescription"))
	supportedVersions = []string{"v3.0.0", "v3.0.1", "v3.0.2", "v3.1.0"}
)

type reader struct {
	contract.Reading
	document, server rules.Value
	objects          []*object
}

// object is a table while it is being read.
type object struct {
	contract.Table
	written rules.Value
	clauses contract.Clauses
	// paths finds a property by its name or its id, in lower case.
	paths map[string]contract.Path
	key   []keyPart
}

// Read reads a contract. A key that the standard lacks is a warning.
func Read(document rules.Value) contract.Contract {
	r := &reader{document: document}
	c := contract.Contract{
		Format: contract.ODCS, ID: r.Text(document, "id"), Name: r.Text(document, "name"), Version: r.Text(document, "version"),
		Standard: r.Text(document, "apiVersion"), Owner: owner(document.Get("team")), Consumers: contract.Names(customProperty(document, "consumers")),
		Description: strings.TrimSpace(cmp.Or(document.Get("description").Get("purpose").Text, document.Get("description").Text)),
	}
	r.header(c)
	r.server, c.SQL = r.chooseServer()
	for _, written := range r.List(document, "schema") {
		r.declare(written)
	}
	for _, o := range r.objects {
		r.promises(o)
	}
	for _, field := range document.Fields {
		if !slices.Contains(contractKeys, field.Key) && field.Value.IsSet() {
			c.Notes = append(c.Notes, notesOf(field)...)
		}
	}
	c.Notes = append(c.Notes, r.serviceLevels()...)
	for _, o := range r.objects {
		o.Clauses = o.clauses.List()
		c.Tables = append(c.Tables, o.Table)
	}
	c.Problems = r.Sorted()
	return c
}

// notesOf gives each part of a description, and each custom property, a note of its own.
func notesOf(field rules.Field) []contract.Clause {
	switch {
	case field.Key == "description" && field.Value.Kind == rules.MapValue:
		return lists.Map(field.Value.Fields, func(part rules.Field) contract.Clause {
			return contract.Describe(strings.Replace(part.Key, "purpose", field.Key, 1), part.Value, nil)
		})
	case field.Key == "customProperties" && field.Value.Kind == rules.ListValue:
		return lists.Map(field.Value.Items, func(item rules.Value) contract.Clause {
			return contract.Describe(cmp.Or(item.Get("property").Text, field.Key), item.Get("value"), nil)
		})
	}
	return []contract.Clause{contract.Describe(field.Key, field.Value, nil)}
}

func (r *reader) header(c contract.Contract) {
	for _, key := range []string{"apiVersion", "kind", "id", "version", "status"} {
		if r.document.Get(key).String() == "" {
			r.Invalid(cmp.Or(r.document.Get(key).Line, r.document.Line), "the contract has no %s, which ODCS requires", key)
		}
	}
	if kind := r.document.Get("kind"); kind.Text != "" && kind.Text != "DataContract" {
		r.Invalid(kind.Line, "kind must be DataContract")
	}
	if line := r.document.Get("apiVersion").Line; c.Standard != "" && !strings.HasPrefix(c.Standard, "v3.") {
		r.Invalid(line, "apiVersion %s cannot be read: the versions are %s", c.Standard, strings.Join(supportedVersions, ", "))
	} else if c.Standard != "" && !slices.Contains(supportedVersions, c.Standard) {
		r.Warn(line, "apiVersion %s is read as v3.1.0", c.Standard)
	}
	r.Unknown(r.document, slices.Concat(contractKeys, contractNoteKeys))
}

// owner is the team's member with that role, or else the team's name.
func owner(team rules.Value) string {
	for _, member := range slices.Concat(team.Items, team.Get("members").Items) {
		if strings.Contains(strings.ToLower(member.Get("role").Text), "owner") && !member.Get("dateOut").IsSet() {
			return member.Get("username").Text
		}
	}
	return team.Get("name").Text
}

func customProperty(of rules.Value, name string) rules.Value {
	for _, item := range of.Get("customProperties").Items {
		if item.Get("property").Text == name {
			return item.Get("value")
		}
	}
	return rules.Value{}
}

// chooseServer returns the production server or else the first, and the dialect that all servers share.
func (r *reader) chooseServer() (server rules.Value, dialect rules.Dialect) {
	dialects := map[string]rules.Dialect{"databricks": rules.Spark, "postgres": rules.Postgres, "postgresql": rules.Postgres, "redshift": rules.Postgres}
	for i, candidate := range r.List(r.document, "servers") {
		if i == 0 || strings.HasPrefix(cmp.Or(candidate.Get("environment").Text, candidate.Get("server").Text), "prod") {
			server = candidate
		}
		if own := dialects[candidate.Get("type").Text]; i == 0 {
			dialect = own
		} else if own != dialect {
			dialect = ""
		}
	}
	return server, dialect
}

// declare reads a table's columns, so that the clauses of any table can then refer to them.
func (r *reader) declare(written rules.Value) {
	o := &object{written: written, paths: map[string]contract.Path{}}
	if o.Name = r.Text(written, "name"); o.Name == "" {
		r.Invalid(written.Line, "each item of schema needs a name")
		return
	} else if slices.ContainsFunc(r.objects, func(other *object) bool { return other.Name == o.Name }) {
		r.Invalid(written.Line, "two items of schema are named %s", o.Name)
	}
	r.Unknown(written, slices.Concat(elementKeys, elementNoteKeys))
	physical := cmp.Or(r.Text(written, "physicalName"), o.Name)
	parts := rules.SplitName(physical)
	if len(parts) == 0 || len(parts) > 3 {
		parts = []string{physical}
	}
	if schema := cmp.Or(r.server.Get("schema").Text, r.server.Get("dataset").Text); len(parts) == 1 && schema != "" {
		parts = slices.DeleteFunc([]string{r.server.Get("catalog").Text, schema, parts[0]}, func(part string) bool { return part == "" })
	}
	o.Location, o.Description, o.Columns = rules.JoinName(parts...), r.description(written), r.columns(o, written, nil, "")
	r.objects = append(r.objects, o)
}

func (r *reader) description(of rules.Value) string {
	if written := of.Get("description"); written.Kind == rules.NullValue {
		r.Invalid(written.Line, "description is empty: write some text after it, or remove it")
	}
	return r.Text(of, "description")
}

func physicalName(property rules.Value) string {
	return strings.TrimSpace(cmp.Or(property.Get("physicalName").Text, property.Get("name").Text))
}

func (r *reader) columns(o *object, parent rules.Value, path contract.Path, prefix string) (columns []contract.Column) {
	for _, written := range r.List(parent, "properties") {
		if r.Text(written, "name") == "" {
			r.Invalid(written.Line, "each item of properties needs a name")
			continue
		}
		name, here := strings.ToLower(prefix+written.Get("name").Text), path.With(physicalName(written))
		o.paths[name], o.paths["#"+written.Get("id").Text] = here, here
		columns = append(columns, r.column(o, written, here, name+"."))
	}
	return columns
}

func (r *reader) column(o *object, written rules.Value, path contract.Path, prefix string) contract.Column {
	r.Unknown(written, slices.Concat(propertyKeys, propertyNoteKeys))
	column := contract.Column{
		Name: physicalName(written), Description: r.description(written), Fields: r.columns(o, written, path, prefix),
		Type: contract.ParseLogicalType(r.Text(written, "logicalType"), r.Text(written, "physicalType")),
		PII:  cmp.Or(contract.PIIClass(written.Get("classification")), contract.PIIClass(customProperty(written, "pii"))),
	}
	if logical := written.Get("logicalType"); logical.IsSet() && len(contract.ParseLogicalType(logical.Text, "").Kinds) == 0 {
		r.Invalid(logical.Line, "logicalType must be string, integer, number, boolean, date, timestamp, time, object or array, not %s", logical)
	}
	if column.Type.Written == "" && column.Type.Logical == "date" && !strings.HasPrefix(r.document.Get("apiVersion").Text, "v3.0") {
		column.Type.Kinds = column.Type.Kinds[:1] // From version 3.1, a timestamp has a category of its own.
	}
	if physical := written.Get("physicalType"); physical.IsSet() && column.Type.Logical != "" && len(contract.ParseType(physical.Text).Kinds) == 0 {
		r.Warn(physical.Line, "the physicalType %s is not known, so only the logicalType is checked", physical)
	}
	if items := written.Get("items"); items.Kind == rules.MapValue {
		column.Items = new(r.column(o, items, path.With(contract.Items), prefix))
	}
	return column
}
