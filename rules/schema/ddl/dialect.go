// Package ddl prints a declared table's SQL statements and its Markdown dictionary. It runs nothing.
package ddl

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/sqlexpr"
)

// Dialect is one engine's SQL. Its fields hold only what differs between engines.
type Dialect struct {
	Name, Title string

	// engine is the one that the studio reads this dialect's tables with, if any.
	engine rules.Dialect
	// backticks is set where names stand in them, and a backslash escapes in text.
	backticks bool
	// plainPartitions is set where a partition is a column like any other.
	plainPartitions bool
	// typedDates is set where text is not converted to be compared with a date.
	typedDates bool
	// end follows most statements.
	end string
	// types has a name for each plain kind that the dialect holds, and a pattern for each nested one.
	types map[schema.Kind]string
	// field is the pattern of a row's field. unsized lists the kinds that take no length.
	field   string
	unsized []schema.Kind
	// properties are those that it prints. Any other refuses the table, unless engine is set.
	properties []schema.PropertyKind
	// refuses says why a column cannot be held, beyond its type's being unknown, or returns "".
	refuses func(schema.Column) string
	// as stands between a value and its alias in an insert. sample is a pattern for any value of {c}.
	as, sample string
	// statements has a printer for each statement that it knows.
	statements printers
	alter      func(*alteration)
}

// Dialects lists them all.
var Dialects = []*Dialect{databricks, postgres, duckDB, presto, trino, hive, redshift}

// Named finds a dialect.
func Named(name string) (*Dialect, error) {
	for _, d := range Dialects {
		if strings.EqualFold(d.Name, name) {
			return d, nil
		}
	}
	return nil, invalid("there is no dialect %q: choose one of %s", name, strings.Join(lists.Map(Dialects, func(d *Dialect) string { return d.Name }), ", "))
}

// For returns the dialect of one of the studio's engines.
func For(engine rules.Dialect) *Dialect {
	return Dialects[max(0, slices.IndexFunc(Dialects, func(d *Dialect) bool { return d.engine == engine }))]
}

// Engine is the engine that describes this dialect's tables best.
func (d *Dialect) Engine() rules.Dialect {
	if d.engine == "" {
		return rules.Spark
	}
	return d.engine
}

// SchemaOf is what statements call the schema of one of the studio's tables. Only on Databricks is
// the studio's catalog the engine's own.
func (d *Dialect) SchemaOf(name rules.TableName) string {
	if d.engine == rules.Spark {
		return rules.JoinName(name.Catalog, name.Schema)
	}
	return rules.JoinName(name.Schema)
}

// Check says why the dialect cannot hold a table, or returns nil. The first problem is reported.
func (d *Dialect) Check(t schema.Table) error {
	refusal := func(format string, args ...any) error {
		return invalid("%s cannot hold %s: %s", d.Title, t.FullName(), fmt.Sprintf(format, args...))
	}
	for _, c := range t.Columns {
		if kind, lacks := d.lacks(c.Type); lacks {
			return refusal("it has no %s type, which the column %s needs", kind, c.Name)
		} else if d.refuses != nil && d.refuses(c) != "" {
			return refusal("the column %s %s", c.Name, d.refuses(c))
		}
	}
	for _, p := range t.Properties {
		if d.engine == "" && !slices.Contains(d.properties, p.Kind) {
			return refusal("it has no %s property", p.Kind)
		}
	}
	return nil
}

// Omits lists the table's properties that are meant for other engines, and that this one does without.
func (d *Dialect) Omits(t schema.Table) (omitted []string) {
	for _, p := range t.Properties {
		if !slices.Contains(d.properties, p.Kind) {
			omitted = append(omitted, string(p.Kind))
		}
	}
	return omitted
}

func (d *Dialect) lacks(t schema.Type) (schema.Kind, bool) {
	if d.types[t.Kind] == "" {
		return t.Kind, true
	}
	for _, inner := range t.Inner() {
		if kind, lacks := d.lacks(inner); lacks {
			return kind, true
		}
	}
	return "", false
}

func (d *Dialect) typeName(t schema.Type) string {
	name := d.types[t.Kind]
	switch {
	case t.Kind == schema.Array:
		return fmt.Sprintf(name, d.typeName(*t.Element))
	case t.Kind == schema.Map:
		return fmt.Sprintf(name, d.typeName(*t.Key), d.typeName(*t.Element))
	case t.Kind == schema.Row:
		fields := lists.Map(t.Fields, func(f schema.Field) string { return fmt.Sprintf(d.field, d.quote(f.Name), d.typeName(f.Type)) })
		return fmt.Sprintf(name, strings.Join(fields, ", "))
	case slices.Contains(d.unsized, t.Kind):
		return name
	case t.Kind == schema.Varchar && t.Size > 0:
		return "VARCHAR" + t.Sizes()
	}
	return name + t.Sizes()
}

// typesWith returns the standard's type names, with some changed, added, or removed by an empty name.
func typesWith(changes map[schema.Kind]string) map[schema.Kind]string {
	types := map[schema.Kind]string{}
	for _, kind := range schema.Kinds {
		if name, isChanged := changes[kind]; isChanged {
			types[kind] = name
		} else if !(schema.Type{Kind: kind}).IsNested() {
			types[kind] = strings.ToUpper(string(kind))
		}
	}
	return types
}

func (d *Dialect) quote(name string) string {
	if d.backticks {
		return sqlexpr.Identifier(rules.Spark, name)
	}
	return sqlexpr.Identifier(rules.Postgres, name)
}

func (d *Dialect) quoteAll(names []string) string {
	return strings.Join(lists.Map(names, d.quote), ", ")
}

// text is a string literal.
func (d *Dialect) text(s string) string {
	if d.backticks {
		return sqlexpr.QuoteString(s)
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

func invalid(format string, args ...any) error {
	return rules.Errorf(rules.ErrInvalid, format, args...)
}
