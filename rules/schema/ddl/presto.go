package ddl

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

var presto, trino = prestoNamed("Presto"), prestoNamed("Trino")

func prestoNamed(title string) *Dialect {
	return &Dialect{
		Name: strings.ToLower(title), Title: title, as: " AS ", sample: "ARBITRARY({c})", typedDates: true,
		types: typesWith(map[schema.Kind]string{schema.Array: "ARRAY(%s)", schema.Map: "MAP(%s, %s)", schema.Row: "ROW(%s)"}),
		field: "%s %s", unsized: []schema.Kind{schema.Varbinary},
		properties: []schema.PropertyKind{schema.Format, schema.Bucket},
		statements: common.with(printers{"create_table": prestoCreate}),
		alter:      prestoAlter,
	}
}

func (p *printer) comment(text string) string { return when(text != "", "COMMENT "+p.text(text)) }

func (p *printer) commentedColumn(c schema.Column) string {
	return p.nameAndType(c) + clause(" ", p.comment(c.Comment), "")
}

func prestoCreate(p *printer) string {
	partitions := slices.DeleteFunc(p.columns(), func(c schema.Column) bool { return !c.Partition })
	columns := append(slices.DeleteFunc(p.columns(), isPartition), partitions...)
	properties := nonEmpty(clause("partitioned_by = ARRAY[\n    ", strings.Join(lists.Map(schema.Names(p.t.Partitions()), p.text), ",\n    "), "\n  ]"))
	for _, property := range p.t.Properties {
		if property.Kind == schema.Format {
			properties = append(properties, "format = "+p.text(property.Value))
		} else {
			properties = append(properties, fmt.Sprintf("bucketed_by = ARRAY[%s], bucket_count = %d", strings.Join(lists.Map(property.Columns, p.text), ", "), property.Count))
		}
	}
	return lines(bracketed("CREATE TABLE IF NOT EXISTS "+p.name()+" ", columns, p.commentedColumn),
		p.comment(strings.TrimSpace(p.t.Comment)), bracketed("WITH ", properties, verbatim))
}

func prestoAlter(a *alteration) {
	a.rename(a.name())
	a.rebuildForPartitions()
	a.rebuildForProperties()
	for _, c := range a.added {
		a.add(c, "ADD COLUMN "+a.commentedColumn(c))
	}
	for _, change := range a.retyped() {
		a.retype(change, "ALTER COLUMN "+a.quote(change.after.Name)+" SET DATA TYPE "+a.typeName(change.after.Type))
	}
	a.commentOn(nil)
	a.dropEach()
}
