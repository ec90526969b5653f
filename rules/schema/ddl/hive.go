package ddl

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules/schema"
)

var hiveTypes = typesWith(map[schema.Kind]string{
	schema.Integer: "INT", schema.Real: "FLOAT", schema.Varchar: "STRING", schema.Varbinary: "BINARY", schema.JSON: "STRING", schema.IPAddress: "STRING",
	schema.Time: "", schema.Array: "ARRAY<%s>", schema.Map: "MAP<%s, %s>", schema.Row: "STRUCT<%s>",
})

var hive = &Dialect{
	Name: "hive", Title: "Hive", backticks: true, as: " ", sample: "MAX({c})",
	types: hiveTypes, field: "%s : %s", unsized: []schema.Kind{schema.Varbinary},
	properties: []schema.PropertyKind{schema.Format, schema.Bucket},
	statements: common.with(printers{
		"create_table":          func(p *printer) string { return hiveCreate(p, "TABLE", "") },
		"create_external_table": func(p *printer) string { return hiveCreate(p, "EXTERNAL TABLE", "LOCATION "+p.location()) },
		"drop_table":            func(p *printer) string { return "DROP TABLE IF EXISTS " + p.name() + " PURGE" },
		"msck_table":            func(p *printer) string { return "MSCK REPAIR TABLE " + p.name() },
		"add_current_partition": func(p *printer) string {
			return p.alterPartition("ADD IF NOT EXISTS") + when(p.o.Location != "", " LOCATION "+p.text(p.o.Location))
		},
		"delete_from":                 nil,
		"delete_current_partition":    func(p *printer) string { return p.alterPartition("DROP IF EXISTS") + " PURGE" },
		"insert_into_from_table":      func(p *printer) string { return hiveInsert(p, p.sourceTable()) },
		"insert_into_via_select":      func(p *printer) string { return hiveInsert(p, p.sourceQuery()) },
		"insert_overwrite_via_select": (*printer).overwrite,
		"anonymise_current_partition": func(p *printer) string { return hiveErase(p, p.narrowTests(), p.o.Condition) },
		"erase_personal_data":         func(p *printer) string { return hiveErase(p, nil, p.person()) },
	}),
	alter: hiveAlter,
}

// hiveText spells a comment as dbsa does, except that a last backslash cannot swallow the closing quote.
func hiveText(text string) string {
	backslashes := len(text) - len(strings.TrimRight(text, `\`))
	return "'" + strings.ReplaceAll(text, "'", "`") + strings.Repeat(`\`, backslashes%2) + "'"
}

func hiveComment(text string) string { return when(text != "", "COMMENT "+hiveText(text)) }

func (p *printer) hiveColumn(c schema.Column) string {
	return p.nameAndType(c) + clause(" ", hiveComment(c.Comment), "")
}

func hiveCreate(p *printer, what, location string) string {
	format, _ := p.t.Property(schema.Format)
	bucket, isBucketed := p.t.Property(schema.Bucket)
	return lines(bracketed("CREATE "+what+" IF NOT EXISTS "+p.name()+" ", p.dataColumns(), p.hiveColumn),
		hiveComment(strings.TrimSpace(p.t.Comment)), bracketed("PARTITIONED BY ", p.t.Partitions(), p.hiveColumn),
		when(isBucketed, fmt.Sprintf("CLUSTERED BY (%s) INTO %d BUCKETS", p.quoteAll(bucket.Columns), bucket.Count)),
		p.o.RowFormat, clause("STORED AS ", format.Value, ""), location, clause("TBLPROPERTIES(", p.tableProperties(), ")"))
}

func (p *printer) partitionSpec() string {
	return bracketed("PARTITION ", p.t.Partitions(), func(c schema.Column) string { return p.quote(c.Name) + clause(" = ", p.o.Partitions[c.Name], "") })
}

func (p *printer) overwrite() string {
	return lines("INSERT OVERWRITE TABLE "+p.name(), p.partitionSpec(), p.need(strings.TrimSpace(p.o.Query), "the query"))
}

func hiveInsert(p *printer, source string) string {
	columns := slices.DeleteFunc(p.columns(), func(c schema.Column) bool { return p.o.Partitions[c.Name] != "" })
	return lines("INSERT INTO "+p.name(), p.partitionSpec(), bracketed("", columns, p.columnName), p.load(columns, source))
}

// hiveErase writes every row of the chosen partitions anew, since Hive updates only transactional
// tables. The condition picks the rows that change, and so must never be in the WHERE clause.
func hiveErase(p *printer, partitionTests []string, condition string) string {
	erasures, partitions := p.erasures(), p.t.Partitions()
	values := listed(append(slices.DeleteFunc(slices.Clone(p.t.Columns), isPartition), partitions...), func(c schema.Column) string {
		name, value := p.quote(c.Name), erasures[c.Name]
		if value != "" && condition != "" {
			value = "CASE WHEN " + condition + " THEN " + value + " ELSE " + name + " END"
		}
		return clause("", value, " ") + name
	})
	return lines("INSERT OVERWRITE TABLE "+p.name(), bracketed("PARTITION ", partitions, p.columnName),
		"SELECT", values, "FROM "+p.name(), clause("WHERE ", strings.Join(partitionTests, " AND "), ""))
}

func hiveAlter(a *alteration) {
	a.rename(a.name())
	a.rebuildForPartitions()
	a.rebuildForProperties()
	cascade := when(len(a.t.Partitions()) > 0, " CASCADE")
	for _, change := range a.kept {
		c := change.after
		action := "CHANGE COLUMN " + a.quote(change.before.Name) + " " + a.nameAndType(c) + " COMMENT " + hiveText(c.Comment) + cascade
		switch isCommented := change.before.Comment != c.Comment; {
		case c.Partition && isCommented && !a.isRetyped(change):
			a.byHand(false, "Hive cannot change the comment of the partition %s", c.Name)
		case c.Partition:
		case a.isRetyped(change):
			a.retype(change, action)
		case isCommented:
			a.alterTable(false, action, "Changes the comment of %s", c.Name)
		}
	}
	if len(a.dropped) > 0 {
		isGone := schema.ByName(a.dropped)
		after := schema.ByName(a.t.Columns)
		var left []schema.Column
		for _, c := range a.before.Columns {
			if _, gone := isGone[strings.ToLower(c.Name)]; !gone && !c.Partition {
				left = append(left, after[strings.ToLower(c.Name)])
			}
		}
		a.alterTable(true, bracketed("REPLACE COLUMNS ", left, a.hiveColumn)+cascade,
			"Drops %s. The files are not rewritten, so any that are read by position must be", strings.Join(schema.Names(a.dropped), ", "))
	}
	for _, c := range a.added {
		a.add(c, "ADD COLUMNS ("+a.hiveColumn(c)+")"+cascade)
	}
	if a.before.Comment != a.t.Comment {
		a.alterTable(false, "SET TBLPROPERTIES ('comment' = "+hiveText(a.t.Comment)+")", "Changes the table's comment")
	}
}
