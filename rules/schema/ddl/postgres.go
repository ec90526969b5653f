package ddl

import (
	"cmp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/schema"
)

// postgresLike is shared with DuckDB. In both, partitions are plain columns.
var postgresLike = common.with(staging).with(printers{
	"create_table": postgresCreate,
	"create_staging_table": func(p *printer) string {
		return bracketed("CREATE TABLE IF NOT EXISTS "+p.stagingName()+" ", p.dataColumns(), p.defaultedColumn) + ";"
	},
	"update_current_partition": func(p *printer) string { return clause("", p.updatePartition(), ";") },
})

var postgres = &Dialect{
	Name: "postgres", Title: "Postgres", engine: rules.Postgres, plainPartitions: true, end: ";", as: " AS ", sample: "MAX(CAST({c} AS TEXT))",
	types: typesWith(map[schema.Kind]string{
		schema.Tinyint: "SMALLINT", schema.Double: "DOUBLE PRECISION", schema.Decimal: "NUMERIC", schema.Varchar: "TEXT", schema.Varbinary: "BYTEA",
		schema.JSON: "JSONB", schema.IPAddress: "INET", schema.Array: "%s[]",
	}),
	unsized: []schema.Kind{schema.Varbinary},
	refuses: func(c schema.Column) string {
		return when(c.Type.Kind == schema.Array && c.Type.Element.IsNested(), "is an array of arrays, which has no type of its own there")
	},
	statements: postgresLike.with(materializedViews),
	alter:      postgresAlter,
}

var duckDB = &Dialect{
	Name: "duckdb", Title: "DuckDB", engine: rules.DuckDB, plainPartitions: true, end: ";", as: " AS ", sample: "ANY_VALUE({c})",
	types: typesWith(map[schema.Kind]string{
		schema.Varbinary: "BLOB", schema.IPAddress: "VARCHAR", schema.Array: "%s[]", schema.Map: "MAP(%s, %s)", schema.Row: "STRUCT(%s)",
	}),
	field: "%s %s", unsized: []schema.Kind{schema.Varbinary},
	statements: postgresLike,
	alter:      postgresAlter,
}

func (p *printer) defaultedColumn(c schema.Column) string {
	return p.nameAndType(c) + clause(" DEFAULT ", p.defaultOf(c), "")
}

// setComment is the standard's COMMENT ON, for a column or, with none, the table.
func (p *printer) setComment(column, comment string) string {
	target := cmp.Or(when(column != "", "COLUMN "+p.name()+"."+p.quote(column)), "TABLE "+p.name())
	return "COMMENT ON " + target + " IS " + cmp.Or(when(comment != "", p.text(comment)), "NULL")
}

func postgresCreate(p *printer) string {
	statements := []string{bracketed("CREATE TABLE IF NOT EXISTS "+p.name()+" ", p.columns(), p.defaultedColumn), when(p.t.Comment != "", p.setComment("", p.t.Comment))}
	for _, c := range p.columns() {
		statements = append(statements, when(c.Comment != "", p.setComment(c.Name, c.Comment)))
	}
	return strings.Join(nonEmpty(statements...), ";\n") + ";"
}

func postgresAlter(a *alteration) {
	a.rename(a.quote(a.t.FullName()))
	for _, c := range a.added {
		a.add(c, "ADD COLUMN "+a.defaultedColumn(c))
	}
	for _, change := range a.kept {
		old, c := change.before, change.after
		column, isRetyped := a.quote(old.Name), a.isRetyped(change)
		if old.Default != "" && (isRetyped || c.Default == "") {
			a.alterTable(false, "ALTER COLUMN "+column+" DROP DEFAULT", "Removes the default of %s", c.Name)
		}
		if isRetyped {
			// An explicit cast to a length would cut longer text short, where the column refuses it.
			target := c.Type
			if target.Kind == schema.Varchar || target.Kind == schema.Char {
				target = schema.Type{Kind: schema.Varchar}
			}
			a.retype(change, "ALTER COLUMN "+column+" TYPE "+a.typeName(c.Type)+" USING CAST("+column+" AS "+a.typeName(target)+")")
		}
		if c.Default != "" && (isRetyped || c.Default != old.Default) {
			a.alterTable(false, "ALTER COLUMN "+column+" SET DEFAULT "+a.defaultOf(c), "Sets the default of %s", c.Name)
		}
		if old.Name != c.Name {
			a.alterTable(false, "RENAME COLUMN "+column+" TO "+a.quote(c.Name), "Spells %s as %s", old.Name, c.Name)
		}
	}
	a.commentOn(a.added)
	a.dropEach()
}
