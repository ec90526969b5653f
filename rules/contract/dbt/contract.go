package dbt

import (
	"cmp"
	"regexp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
)

var dialects = map[string]rules.Dialect{
	"databricks": rules.Spark, "spark": rules.Spark, "postgres": rules.Postgres, "redshift": rules.Postgres, "duckdb": rules.DuckDB,
}

// builder makes a model's clauses.
type builder struct {
	*Model
	contract.Reading
	dialect rules.Dialect
	clauses contract.Clauses
}

// Contract bundles a schema assertion, the model's constraints and its tagged tests.
func (m *Model) Contract() contract.Contract {
	m = m.unpacked()
	b := builder{Model: m, dialect: dialects[m.Adapter]}
	location := rules.SplitName(m.Location)
	table := contract.Table{Name: location[len(location)-1], Location: m.Location, Columns: lists.Map(m.Columns, func(c Column) contract.Column {
		return contract.Column{Name: c.Name, Type: b.Type(m.Line, c.Type), Description: c.Description, PII: c.PII}
	})}
	if len(table.Columns) > 0 {
		// dbt allows no other columns, but only where it enforces the contract itself.
		shape := contract.Shape{Columns: table.Columns, Closed: m.Contracted == ownContract}
		b.clauses.Add(contract.Clause{Name: table.Name + "_schema", Origin: "columns", Line: m.Line, Promise: shape})
	}
	for _, constraint := range m.Constraints {
		b.constraint(constraint)
	}
	for _, test := range m.Tests {
		b.test(test)
	}
	table.Clauses = b.clauses.List()
	c := contract.Contract{
		Format: contract.DBT, ID: m.ID, Name: m.Title(), Version: m.Version, Owner: m.Owner, Description: m.Description, Consumers: m.Consumers,
		SQL: b.dialect, Tables: []contract.Table{table}, Problems: b.Sorted(),
		Model: &contract.Model{Checksum: m.Checksum, AliasTypes: m.AliasTypes, DependsOn: m.DependsOn},
	}
	if m.Deprecation != "" {
		c.Notes = append(c.Notes, contract.Describe("deprecation_date", rules.Text(m.Deprecation), nil))
	}
	return c
}

func tableSQL(location string) string { return native.Quote(rules.SplitName(location)...) }

// unquoted takes off the quotes that dbt puts around a column with quote: true.
func unquoted(column string) string {
	if parts := rules.SplitName(native.Name(column)); len(parts) == 1 {
		return parts[0]
	}
	return column
}

func paths(columns []string) []contract.Path {
	return lists.Map(columns, func(column string) contract.Path { return contract.Path{unquoted(column)} })
}

// foreignExpression is the older way to give a foreign key: schema.table (column, …).
var foreignExpression = regexp.MustCompile(`^([^()]+?)\s*\(([^()]+)\)`)

func (b *builder) constraint(c Constraint) {
	key := paths(c.Columns)
	add := func(kind string, columns []contract.Path, promise contract.Promise) {
		clause := contract.Clause{Origin: c.Type, Line: c.Line, Promise: promise}
		clause.Name = strings.Join(append([]string{kind}, lists.Map(columns, contract.Path.String)...), "_")
		if kind == c.Type {
			clause.Name = cmp.Or(c.Name, clause.Name)
		}
		if len(columns) == 1 {
			clause.On = columns[0]
		}
		b.clauses.Add(clause)
	}
	unsupported := func(reason string) {
		add(c.Type, key, contract.Unsupported{Text: cmp.Or(c.Expression, c.To, strings.Join(c.Columns, ", ")), Reason: reason})
	}
	switch {
	case b.NoConstraints:
		add(c.Type, key, contract.Note{Text: cmp.Or(c.Expression, strings.Join(c.Columns, ", ")), Reason: "ingest_column_constraints_as_assertions is off"})
	case c.Type == "check" && c.Expression != "":
		add(c.Type, key, b.condition(c.Expression, "", contract.IsZero()))
	case c.Type == "custom":
		unsupported("a custom constraint is raw DDL, which cannot be checked against rows")
	case len(key) == 0 || c.Type == "check":
		unsupported("the constraint names no columns or expression")
	case c.Type == "foreign_key":
		if older := foreignExpression.FindStringSubmatch(c.Expression); older != nil && c.To == "" {
			c.To, c.ToColumns = older[1], lists.Map(strings.Split(older[2], ","), strings.TrimSpace)
		}
		if table := native.Name(c.To); table != "" && len(c.ToColumns) == len(key) {
			add(c.Type, key, contract.Reference{Columns: key, Table: table, To: paths(c.ToColumns)})
		} else {
			unsupported("a foreign key needs its table and a column there for each of its own")
		}
	case c.Type != "not_null" && c.Type != "unique" && c.Type != "primary_key":
		unsupported("the constraint type " + c.Type + " is not known")
	default:
		for i := 0; i < len(key) && c.Type != "unique"; i++ {
			add("not_null", key[i:i+1], contract.Present{})
		}
		if c.Type != "not_null" {
			add(c.Type, key, contract.Unique{Columns: key})
		}
	}
}

// condition promises an expression in the warehouse's dialect. Where Spark SQL means the same, it
// joins the table's one scan and has failing rows. Otherwise the warehouse counts them, as written.
func (b *builder) condition(expression, where string, count contract.Assertion) contract.Promise {
	if hasJinja(expression + where) {
		return contract.Unsupported{Text: expression, Reason: needsJinja}
	}
	if spark, err := native.SparkExpression(expression, b.dialect); err == nil && where == "" {
		return contract.Condition{SQL: spark}
	}
	sql := "SELECT count(*) FROM " + tableSQL(b.Location) + " WHERE NOT (\n" + expression + "\n)"
	if where != "" {
		sql += " AND (\n" + where + "\n)"
	}
	return contract.Query{SQL: sql, Assertion: count}
}

const needsJinja = "it holds Jinja that only dbt can render"
