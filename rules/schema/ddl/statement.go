package ddl

import (
	"maps"
	"slices"
	"strings"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

// Statement is a kind of statement that a dialect can print.
type Statement struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Group string `json:"group"`
	// Destructive marks one that removes or overwrites data.
	Destructive bool `json:"destructive"`
}

var catalogue = []Statement{
	{"create_table", "Create the table", "Table", false},
	{"create_external_table", "Create it on existing files", "Table", false},
	{"create_table_as", "Create it from a query", "Table", false},
	{"truncate_table", "Empty the table", "Table", true},
	{"drop_table", "Drop the table", "Table", true},
	{"select", "Select every row", "Reading", false},
	{"select_current_partition", "Select a partition", "Reading", false},
	{"sample_column_value", "Sample a value of each column", "Reading", false},
	{"insert_into_from_table", "Insert from a table", "Writing", false},
	{"insert_into_via_select", "Insert from a query", "Writing", false},
	{"insert_overwrite_via_select", "Overwrite from a query, without PII handling", "Writing", true},
	{"delete_from", "Delete rows", "Writing", true},
	{"add_current_partition", "Add a partition", "Partitions", false},
	{"add_external_current_partition", "Add an external partition", "Partitions", false},
	{"msck_table", "Find new partitions", "Partitions", false},
	{"update_current_partition", "Update a partition", "Partitions", true},
	{"delete_current_partition", "Delete a partition", "Partitions", true},
	{"delete_external_current_partition", "Drop an external partition", "Partitions", true},
	{"retention", "Delete the partition that is past its retention", "Personal data", true},
	{"anonymisation", "Anonymise the partition that is due", "Personal data", true},
	{"anonymise_current_partition", "Anonymise a partition", "Personal data", true},
	{"erase_personal_data", "Erase one person's data", "Personal data", true},
	{"create_current_partition_view", "Create the view of a partition", "Views", false},
	{"drop_current_partition_view", "Drop the view of a partition", "Views", false},
	{"create_materialized_view_via_select", "Create a materialized view", "Views", false},
	{"refresh_materialized_view", "Refresh the materialized view", "Views", false},
	{"drop_materialized_view", "Drop the materialized view", "Views", true},
	{"create_staging_table", "Create the staging table", "Loading", false},
	{"jsonpaths", "The JSONPaths file", "Loading", false},
	{"copy_to_staging", "Copy files to the staging table", "Loading", false},
	{"delete_upsert", "Delete the rows that staged ones replace", "Loading", true},
	{"drop_staging_table", "Drop the staging table", "Loading", true},
	{"unload_table", "Unload the table", "Loading", false},
	{"unload_via_select", "Unload a query", "Loading", false},
}

// printers holds, by a statement's name, the function that prints it.
type printers map[string]func(*printer) string

// common is what every dialect prints alike, unless it says otherwise.
var common = printers{
	"drop_table":               func(p *printer) string { return "DROP TABLE IF EXISTS " + p.name() + p.end },
	"truncate_table":           func(p *printer) string { return "TRUNCATE TABLE " + p.name() + p.end },
	"select":                   func(p *printer) string { return p.selectWhere(p.o.Condition) },
	"select_current_partition": (*printer).selectPartition,
	"sample_column_value":      (*printer).sampleValues,
	"insert_into_from_table":   func(p *printer) string { return p.insert(p.sourceTable()) },
	"insert_into_via_select":   func(p *printer) string { return p.insert(p.sourceQuery()) },
	"delete_from":              func(p *printer) string { return p.deleteWhere(p.o.Condition) },
	"delete_current_partition": func(p *printer) string { return p.deleteWhere(p.onePartition()) },
	"retention":                func(p *printer) string { return p.due(p.t.Retention, "retention", "delete_current_partition") },
	"anonymisation": func(p *printer) string {
		return p.due(p.t.Anonymisation, "anonymisation", "anonymise_current_partition")
	},
	"anonymise_current_partition":   func(p *printer) string { return p.update(p.erasures(), p.onePartition()) + p.end },
	"erase_personal_data":           func(p *printer) string { return p.update(p.erasures(), p.person()) + p.end },
	"create_current_partition_view": (*printer).createView,
	"drop_current_partition_view":   func(p *printer) string { return "DROP VIEW IF EXISTS " + p.viewName() + p.end },
}

// with returns the printers with more laid over them. A nil printer removes a statement.
func (ps printers) with(more printers) printers {
	all := maps.Clone(ps)
	maps.Copy(all, more)
	return all
}

// Statements lists those that the dialect has, by group.
func (d *Dialect) Statements() []Statement {
	return slices.DeleteFunc(slices.Clone(catalogue), func(s Statement) bool { return d.statements[s.Name] == nil })
}

// SQL prints one statement for a valid table. The error says why the dialect cannot hold the table,
// or what the options lack.
func (d *Dialect) SQL(t schema.Table, statement string, o Options) (string, error) {
	spell := d.statements[statement]
	if err := d.Check(t); err != nil {
		return "", err
	} else if spell == nil {
		names := lists.Map(d.Statements(), func(s Statement) string { return s.Name })
		return "", invalid("%s has no statement %q: choose one of %s", d.Title, statement, strings.Join(names, ", "))
	}
	p := newPrinter(d, t, o)
	sql := spell(p)
	if p.err != nil {
		return "", p.err
	}
	return sql, nil
}
