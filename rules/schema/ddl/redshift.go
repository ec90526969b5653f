package ddl

import (
	"cmp"
	"encoding/json"
	"strings"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

var materializedViews = printers{
	"create_materialized_view_via_select": func(p *printer) string { return p.createAs("MATERIALIZED VIEW", p.redshiftProperties()) },
	"refresh_materialized_view":           func(p *printer) string { return "REFRESH MATERIALIZED VIEW " + p.name() + ";" },
	"drop_materialized_view":              func(p *printer) string { return "DROP MATERIALIZED VIEW " + p.name() + ";" },
}

var redshift = &Dialect{
	Name: "redshift", Title: "Redshift", plainPartitions: true, end: ";", as: " AS ", sample: "MAX({c})",
	types: typesWith(map[schema.Kind]string{
		schema.Tinyint: "SMALLINT", schema.Double: "FLOAT", schema.Decimal: "NUMERIC", schema.Varbinary: "", schema.JSON: "", schema.Time: "", schema.IPAddress: "",
	}),
	properties: []schema.PropertyKind{schema.Sortkey, schema.DistributionKey, schema.DistributionStyle},
	refuses: func(c schema.Column) string {
		return cmp.Or(when(c.Type.Kind == schema.Varchar && c.Type.Size == 0, "needs a length, as in varchar(256)"),
			when(c.Type.Kind != schema.Boolean && c.Encode == "", "needs an encoding, such as ZSTD"))
	},
	statements: common.with(staging).with(materializedViews).with(printers{
		"create_table": func(p *printer) string {
			return lines(bracketed("CREATE TABLE IF NOT EXISTS "+p.name()+" ", p.columns(), p.encodedColumn), p.redshiftProperties()) + ";"
		},
		"create_staging_table": func(p *printer) string {
			return bracketed("CREATE TABLE IF NOT EXISTS "+p.stagingName()+" ", p.dataColumns(), p.encodedColumn) + ";"
		},
		"create_table_as":                   func(p *printer) string { return p.createAs("TABLE IF NOT EXISTS", p.redshiftProperties()) },
		"create_external_table":             redshiftCreateExternal,
		"add_external_current_partition":    func(p *printer) string { return p.alterPartition("ADD IF NOT EXISTS") + " LOCATION " + p.location() },
		"delete_external_current_partition": func(p *printer) string { return p.alterPartition("DROP IF EXISTS") },
		"update_current_partition":          (*printer).updatePartition,
		"jsonpaths":                         jsonPaths,
		"copy_to_staging":                   copyToStaging,
		"unload_table":                      func(p *printer) string { return unload(p, p.selectWhere(p.o.Condition)) },
		"unload_via_select":                 func(p *printer) string { return unload(p, p.query()) },
	}),
	alter: redshiftAlter,
}

func encoding(c schema.Column) string {
	return when(c.Type.Kind != schema.Boolean, strings.ToUpper(c.Encode))
}

func (p *printer) encodedColumn(c schema.Column) string {
	return p.defaultedColumn(c) + clause(" ENCODE ", encoding(c), "")
}

func (p *printer) redshiftProperties() string {
	return lines(lists.Map(p.t.Properties, func(property schema.Property) string {
		columns := p.quoteAll(property.Columns)
		return when(p.engine == "", map[schema.PropertyKind]string{
			schema.Sortkey: "SORTKEY(" + columns + ")", schema.DistributionKey: "DISTKEY(" + columns + ")", schema.DistributionStyle: "DISTSTYLE " + property.Value,
		}[property.Kind])
	})...)
}

func redshiftCreateExternal(p *printer) string {
	return lines(bracketed("CREATE EXTERNAL TABLE "+p.name()+" ", p.dataColumns(), p.nameAndType), bracketed("PARTITIONED BY ", p.t.Partitions(), p.nameAndType),
		p.o.RowFormat, "STORED AS "+p.need(p.o.FileFormat, "the format of the files"), "LOCATION "+p.location(), clause("TABLE PROPERTIES (", p.tableProperties(), ")"))
}

func jsonPaths(p *printer) string {
	paths := lists.Map(nonEmpty(lists.Map(p.t.Columns, func(c schema.Column) string { return c.JSONPath })...), func(path string) string {
		quoted, _ := json.Marshal(path) // Text always encodes.
		return string(quoted)
	})
	return `{"jsonpaths": [` + strings.Join(paths, ", ") + "]}"
}

func credentials(p *printer) string {
	if p.o.AccessKey != "" && p.o.SecretKey != "" {
		return "WITH CREDENTIALS " + p.text("aws_access_key_id="+p.o.AccessKey+";aws_secret_access_key="+p.o.SecretKey)
	}
	return "IAM_ROLE " + p.text(p.need(p.o.IAMRole, "an IAM role, or both keys of a pair"))
}

func copyToStaging(p *printer) string {
	return lines(bracketed("COPY "+p.stagingName()+" ", p.dataColumns(), p.columnName), "FROM "+p.location(), credentials(p), p.o.CopyOptions, ";")
}

var unloadEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func unload(p *printer, query string) string {
	return lines("UNLOAD ('", unloadEscapes.Replace(query), "')", "TO "+p.location(), credentials(p), p.o.CopyOptions) + ";"
}

func redshiftAlter(a *alteration) {
	a.rename(a.quote(a.t.FullName()))
	for _, c := range a.added {
		a.add(c, "ADD COLUMN "+a.encodedColumn(c))
	}
	for _, change := range a.kept {
		old, c := change.before, change.after
		if a.isRetyped(change) {
			isResized := old.Type.Kind == schema.Varchar && c.Type.Kind == schema.Varchar
			a.retype(change, when(isResized, "ALTER COLUMN "+a.quote(c.Name)+" TYPE "+a.typeName(c.Type)))
		}
		if encoding(c) != "" && encoding(old) != encoding(c) {
			a.alterTable(false, "ALTER COLUMN "+a.quote(c.Name)+" ENCODE "+encoding(c), "Changes the encoding of %s", c.Name)
		}
		if old.Default != c.Default {
			a.byHand(false, "Redshift cannot change the default of %s: add a new column, and copy the values", c.Name)
		}
	}
	if sortkey, changed := a.property(schema.Sortkey); changed {
		a.alterTable(false, "ALTER SORTKEY "+cmp.Or(clause("(", a.quoteAll(sortkey.Columns), ")"), "NONE"), "Changes the sort key")
	}
	key, keyChanged := a.property(schema.DistributionKey)
	if style, changed := a.property(schema.DistributionStyle); changed || keyChanged {
		a.alterTable(false, "ALTER DISTSTYLE "+cmp.Or(clause("KEY DISTKEY ", a.quoteAll(key.Columns), ""), style.Value, "AUTO"), "Changes the distribution")
	}
	a.dropEach()
}
