package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/schema"
)

var databricks = &Dialect{
	Name: "databricks", Title: "Databricks", engine: rules.Spark, backticks: true, as: " AS ", sample: "ANY_VALUE({c})",
	types: hiveTypes, field: "%s: %s", unsized: []schema.Kind{schema.Varbinary},
	refuses: func(c schema.Column) string {
		return when(c.Partition && c.Type.IsNested(), "is nested, which a partition cannot be")
	},
	statements: common.with(printers{
		"create_table": func(p *printer) string { return databricksCreate(p, "DELTA", "") },
		"create_external_table": func(p *printer) string {
			format, _ := p.t.Property(schema.Format)
			return databricksCreate(p, cmp.Or(p.o.FileFormat, format.Value, "DELTA"), "LOCATION "+p.location())
		},
		"insert_overwrite_via_select": (*printer).overwrite,
		"update_current_partition":    (*printer).updatePartition,
	}),
	alter: databricksAlter,
}

// Delta needs column mapping to drop a column, and for names that Parquet cannot hold.
const (
	columnMapping    = "delta.columnMapping.mode"
	setColumnMapping = "SET TBLPROPERTIES ('" + columnMapping + "' = 'name')"
)

func needsMapping(c schema.Column) bool {
	return strings.ContainsAny(c.Name, " ,;{}()\n\t=") ||
		slices.ContainsFunc(c.Type.Fields, func(f schema.Field) bool { return needsMapping(schema.Column{Name: f.Name}) }) ||
		slices.ContainsFunc(c.Type.Inner(), func(t schema.Type) bool { return needsMapping(schema.Column{Type: t}) })
}

func databricksCreate(p *printer, format, location string) string {
	p.dataColumns()
	if strings.EqualFold(format, "DELTA") && slices.ContainsFunc(p.columns(), needsMapping) {
		properties := map[string]string{columnMapping: "name"}
		maps.Copy(properties, p.o.TableProperties)
		p.o.TableProperties = properties
	}
	return lines(bracketed("CREATE TABLE IF NOT EXISTS "+p.name()+" ", p.columns(), p.commentedColumn), "USING "+format,
		clause("PARTITIONED BY (", p.quoteAll(schema.Names(p.t.Partitions())), ")"), location, p.comment(p.t.Comment),
		clause("TBLPROPERTIES (", p.tableProperties(), ")"))
}

func databricksAlter(a *alteration) {
	a.rename(a.name())
	a.rebuildForPartitions()
	if len(a.dropped) > 0 || slices.ContainsFunc(a.added, needsMapping) {
		a.alterTable(false, setColumnMapping, "Turns on column mapping, which older readers of the table do not support")
	}
	for _, c := range a.added {
		a.add(c, "ADD COLUMN "+a.commentedColumn(c))
	}
	mayWiden := false
	for _, change := range a.retyped() {
		from, to := change.before.Type, change.after.Type
		isPossible := schema.Widens(from, to) && !to.IsNested()
		if isText := from.Kind == schema.Varchar || from.Kind == schema.Char; isPossible && !isText && !mayWiden {
			mayWiden = true
			a.alterTable(false, "SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')", "Turns on type widening, which older readers of the table do not support")
		}
		a.retype(change, when(isPossible, "ALTER COLUMN "+a.quote(change.after.Name)+" TYPE "+a.typeName(to)))
	}
	for _, change := range a.kept {
		if c := change.after; c.Comment != change.before.Comment {
			a.alterTable(false, "ALTER COLUMN "+a.quote(c.Name)+" COMMENT "+a.text(c.Comment), "Changes the comment of %s", c.Name)
		}
	}
	a.commentOnTable()
	a.dropEach()
}
