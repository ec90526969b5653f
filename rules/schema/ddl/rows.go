package ddl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules/schema"
)

// fill puts a column into a transform as Python's str.format does, for which doubled braces are one.
func fill(transform, placeholder, column string) string {
	return strings.NewReplacer("{{", "{", "}}", "}", placeholder, column).Replace(transform)
}

func (p *printer) selectWhere(condition string) string {
	values := listed(p.columns(), func(c schema.Column) string {
		return clause("", fill(p.o.Transforms[c.Name], "{c}", p.quote(c.Name)), " AS ") + p.quote(c.Name)
	})
	if p.o.Star && len(p.o.Transforms) == 0 {
		values = "  *"
	}
	sortkey, _ := p.t.Property(schema.Sortkey)
	return lines("SELECT", values, "FROM "+p.name(), clause("WHERE ", condition, ""),
		when(p.o.Sorted, clause("ORDER BY ", p.quoteAll(sortkey.Columns), "")), when(p.o.Limit > 0, "LIMIT "+strconv.Itoa(p.o.Limit)))
}

func (p *printer) selectPartition() string { return p.selectWhere(p.andCondition(p.partitionTests())) }

func (p *printer) sampleValues() string {
	p.o.Sorted = false
	for _, c := range p.t.Columns {
		p.o.Transforms[c.Name] = p.sample
	}
	return p.selectPartition()
}

// createView gives the suffix to the view, and reads the table itself.
func (p *printer) createView() string {
	view := p.viewName()
	p.o.Suffix = ""
	return lines("CREATE OR REPLACE VIEW "+view+" AS", p.selectPartition(), p.end)
}

func (p *printer) sourceTable() string { return p.need(p.o.From, "the table to insert from") }

func (p *printer) query() string {
	return p.need(strings.TrimRight(strings.TrimSpace(p.o.Query), ";"), "the query")
}

func (p *printer) sourceQuery() string {
	query := p.query()
	endsInComment := strings.Contains(query[strings.LastIndex(query, "\n")+1:], "--")
	return "(" + query + when(endsInComment, "\n") + ")" + p.as + "vw"
}

func (p *printer) insert(source string) string {
	return lines(bracketed("INSERT INTO "+p.name()+" ", p.columns(), p.columnName), p.load(p.columns(), source))
}

// load selects what is to be stored.
func (p *printer) load(columns []schema.Column, source string) string {
	return lines("SELECT", listed(columns, p.loadValue), "FROM "+source+p.end)
}

func (p *printer) loadValue(c schema.Column) string {
	name, value := p.quote(c.Name), p.o.Set[c.Name]
	switch {
	case c.Partition:
		value = cmp.Or(value, p.o.Partitions[c.Name], name)
	case value == "":
		class := p.handling(c)
		value = cmp.Or(when(class.DropOn == schema.OnInsert, "NULL"), fill(class.TransformOnInsert, "{quoted_name}", name))
	}
	return clause("", value, p.as) + name
}

// createAs fills a new table or materialized view from a query.
func (p *printer) createAs(what, properties string) string {
	return lines(lines("CREATE "+what+" "+p.name(), properties)+" AS", p.load(p.columns(), p.sourceQuery()))
}

func (p *printer) deleteWhere(condition string) string {
	if p.o.Using != "" && p.statements["delete_upsert"] == nil {
		p.fail("%s cannot join another table in a delete", p.Title)
	}
	return lines("DELETE FROM "+p.name(), clause("USING ", p.o.Using, " AS u"), clause("WHERE ", condition, "")) + p.end
}

func (p *printer) update(values map[string]string, condition string) string {
	changed := slices.DeleteFunc(slices.Clone(p.t.Columns), func(c schema.Column) bool { return c.Partition || values[c.Name] == "" })
	if len(changed) == 0 {
		return ""
	}
	assignments := listed(changed, func(c schema.Column) string { return p.quote(c.Name) + " = " + values[c.Name] })
	return lines("UPDATE "+p.name(), "SET", assignments, clause("WHERE ", condition, ""))
}

func (p *printer) updatePartition() string {
	if len(p.o.Set) == 0 {
		return ""
	}
	return p.update(p.o.Set, p.andCondition(p.partitionTests()))
}
