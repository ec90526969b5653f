package studio

import (
	"cmp"
	"context"
	"errors"

	"dqstudio/rules"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/ddl"
	"dqstudio/rules/schema/declared"
	"dqstudio/store"
)

// Schemas writes, imports and prints tables' schemas. Reviews takes them from there. It never runs a
// statement that it prints.
type Schemas struct {
	*schemaKind
	state   *store.State
	reviews *Reviews
	rules   *Rules
	runs    *Runs
}

// schemaDocumentID gives a table one schema, wherever that comes from.
func schemaDocumentID(name rules.TableName) string { return derivedID("schema " + name.Key()) }

// Of returns a table's schema, or the zero document if none is live or on its way.
func (s *Schemas) Of(ctx context.Context, caller rules.Caller, name rules.TableName) (rules.Document, error) {
	d, err := s.reviews.Get(ctx, caller, schemaDocumentID(name))
	if errors.Is(err, rules.ErrNotFound) || err == nil && !inUse(d) {
		return rules.Document{}, nil
	}
	return d, err
}

func inUse(d rules.Document) bool { return d.IsLive() || d.IsOpen() }

// Save stores a table's YAML as a new version of the target or, when that is zero, as a new schema.
func (s *Schemas) Save(ctx context.Context, caller rules.Caller, target Target, text string, source rules.Source, submission Submission) (rules.Document, error) {
	ready := s.prepare(ctx, caller, []rules.Content{{Body: text}})[0]
	if err := cmp.Or(ready.err, caller.RequireOnAll(rules.MayAuthor, ready.Tables)); err != nil {
		return rules.Document{}, err
	}
	id := schemaDocumentID(ready.Table)
	stored, err := s.state.DocumentsByID(ctx, []string{id})
	switch d := stored[id]; {
	case err != nil:
		return d, err
	case target.ID == "" && inUse(d):
		return d, rules.Errorf(rules.ErrConflict, "The table %s has a schema already. Edit that one, or import this as its next version.", ready.Table)
	case target.ID == "":
		target = Target{id, d.Current.Number}
	case target.ID != id:
		return d, errSchemaMoved
	case target.Seen < 1:
		return d, errNoVersion
	case text == d.Current.Body && submission.Submit && d.Allows(rules.ActionSubmit) && !d.Current.Retires:
		return Only(s.reviews.Act(ctx, caller, rules.ActionSubmit, []Target{target}, submission.Comment))
	}
	return Only(s.reviews.propose(ctx, caller, rules.KindSchema, []proposal{{target, ready, submission, source}}))
}

// Draft declares a live table as it is.
func (s *Schemas) Draft(ctx context.Context, caller rules.Caller, name rules.TableName) (schema.Table, error) {
	live, err := s.describe(ctx, caller, name)
	return schema.Draft(live), err
}

func (s *Schemas) describe(ctx context.Context, caller rules.Caller, name rules.TableName) (rules.Table, error) {
	if name.IsCrossTable() {
		return rules.Table{}, rules.Errorf(rules.ErrNotFound, "There is no table %s.", name)
	}
	return s.tables.Describe(ctx, caller, name)
}

// AsLive is a declared table as it stands in the warehouse, for the statements that would alter it.
func (s *Schemas) AsLive(ctx context.Context, caller rules.Caller, t schema.Table) (schema.Table, error) {
	name, err := declared.Place(t)
	if err != nil {
		return t, err
	}
	live, err := s.describe(ctx, caller, name)
	if err != nil {
		return t, notMadeYet(name, err)
	}
	engine, _ := s.tables.engine(name) // it has just described the table
	return schema.AsLive(t, engine.Dialect(), live.Columns), nil
}

// Dialect finds one by name; "" is that of the engine which holds the table, or else Databricks'.
func (s *Schemas) Dialect(name string, t schema.Table) (*ddl.Dialect, error) {
	if name != "" {
		return ddl.Named(name)
	}
	place, _ := declared.Place(t) // a table that is nowhere has no engine
	if engine, ok := s.tables.engine(place); ok {
		return ddl.For(engine.Dialect()), nil
	}
	return ddl.For(rules.Spark), nil
}
