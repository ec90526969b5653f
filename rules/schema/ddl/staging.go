package ddl

import (
	"cmp"
	"regexp"
	"strings"

	"dqstudio/rules/lists"
)

// staging is for the dialects that load through a table of their own, beside the real one.
var staging = printers{
	"drop_staging_table": func(p *printer) string { return "DROP TABLE IF EXISTS " + p.stagingName() + p.end },
	"delete_upsert":      (*printer).deleteUpsert,
}

var (
	lastArgument = regexp.MustCompile(`^.*\((.*?)\)$`)
	withoutDash  = strings.NewReplacer("'", "", "{{ ds }}", "{{ ds_nodash }}", "{{ ts }}", "{{ ts_nodash }}")
)

func (p *printer) stagingName() string {
	parts := []string{p.t.Prefix + "stg"}
	for _, c := range p.t.Partitions() {
		parts = append(parts, withoutDash.Replace(lastArgument.ReplaceAllString(p.o.Partitions[c.Name], "$1")))
	}
	return p.inSchema(strings.Join(nonEmpty(append(parts, p.t.Name)...), "_") + p.o.Suffix)
}

func (p *printer) deleteUpsert() string {
	p.o.Using = cmp.Or(p.o.Using, p.stagingName())
	matches := lists.Map(p.o.PrimaryKey, func(key string) string { return "u." + p.quote(key) + " = " + p.name() + "." + p.quote(key) })
	return p.deleteWhere(p.need(strings.Join(matches, " AND "), "the columns of the primary key"))
}
