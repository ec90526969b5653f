package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

const (
	// otherAlias is the alias of the rows that the judged row is matched with.
	otherAlias = "dq_other"
	// originColumn is "" for the table's own rows, else the name of the addition that made the row.
	originColumn = "dq_origin"
)

// value is a computed column.
type value struct{ name, sql string }

func (v value) String() string { return v.sql + " AS " + v.name }

// summary is a named query that runs once in a statement: a user's, or aggregates by key.
type summary struct {
	name, query  string
	from         string
	keys, values []value
}

// join brings values from other rows to the judged row. Without a condition, there is one such row.
type join struct {
	alias, from, on string
	values          []value
}

// window is an expression that needs every row of the table.
type window struct {
	value
	reads []rules.Column
}

// addition is rows that are judged as if the table had them.
type addition struct{ cells, from string }

func (a addition) name() string { return nameFor("added", a.cells, a.from) }

func selectFrom(items []value, from string) string {
	return fmt.Sprintf("(SELECT %s FROM %s %s)", commas(lists.Map(items, value.String)), from, rowAlias)
}

// extended gives rows more columns. Joins may follow their alias.
func extended(rows string, values []value, joins string) string {
	if len(values) == 0 {
		return rows
	}
	return fmt.Sprintf("(SELECT %s.*, %s FROM %s %[1]s%[4]s)", rowAlias, commas(lists.Map(values, value.String)), rows, joins)
}

func withWindows(rows string, windows []window) string {
	return extended(rows, lists.Map(windows, func(w window) value { return w.value }), "")
}

func withJoins(rows string, joins []join) string {
	var values []value
	var clauses strings.Builder
	for _, j := range joins {
		for _, v := range j.values {
			values = append(values, value{v.name, j.alias + "." + v.sql})
		}
		if j.on == "" {
			fmt.Fprintf(&clauses, " CROSS JOIN %s %s", j.from, j.alias)
		} else {
			fmt.Fprintf(&clauses, " LEFT JOIN %s %s ON %s", j.from, j.alias, j.on)
		}
	}
	return extended(rows, values, clauses.String())
}

// with starts a statement with its summaries.
func with(summaries []summary) string {
	if len(summaries) == 0 {
		return ""
	}
	return "WITH " + strings.Join(lists.Map(summaries, summary.String), ",\n") + "\n"
}

func (s summary) String() string {
	if s.query != "" {
		return fmt.Sprintf("%s AS (%s)", s.name, s.query)
	}
	positions := make([]string, len(s.keys))
	for i := range positions {
		positions[i] = strconv.Itoa(i + 1)
	}
	query := strings.TrimSuffix(selectFrom(slices.Concat(s.keys, s.values), s.from), ")")
	if len(positions) > 0 {
		query += " GROUP BY " + commas(positions)
	}
	return fmt.Sprintf("%s AS %s)", s.name, query)
}

// rows is the rows to judge, with every column that the steps refer to.
func (p Plan) rows(n needs) string {
	rows := p.judged().Relation
	if len(n.additions) > 0 {
		rows = fmt.Sprintf("(SELECT %s.*, '' AS %s FROM %s %[1]s", rowAlias, originColumn, rows)
		for _, added := range n.additions {
			rows += fmt.Sprintf(" UNION ALL SELECT %s%s, '%s' FROM %s", added.cells, strings.Repeat(", NULL", p.writtenColumns()), added.name(), added.from)
		}
		rows += ")"
	}
	if p.Sample == nil {
		return withJoins(withWindows(rows, n.windows), n.joins)
	}
	for _, w := range n.windows {
		rows = p.withWindowOfWhole(rows, w)
	}
	return withJoins(rows, n.joins)
}

// withWindowOfWhole gives each sampled row the value that a window has in the whole table. Rows have
// no identity, but those that agree in every column that the window reads are interchangeable, so
// the nth such row of the sample takes the value of the nth such row of the table.
func (p Plan) withWindowOfWhole(sample string, w window) string {
	twin := w.name + "_twin"
	on := []string{fmt.Sprintf("%s.%s = %s.%[2]s", rowAlias, twin, otherAlias)}
	var read []value
	partition := ""
	for _, column := range w.reads {
		name := p.name(column.Name)
		read = append(read, value{name, rowAlias + "." + name})
		on = append(on, p.dialect().same(rowAlias+"."+name, otherAlias+"."+name))
		partition = "PARTITION BY " + commas(lists.Map(read, func(v value) string { return v.sql }))
	}
	whole := extended(selectFrom(append(read, w.value), p.Table.Relation), []value{{twin, fmt.Sprintf("row_number() OVER (%s ORDER BY %s)", partition, w.name)}}, "")
	return extended(extended(sample, []value{{twin, fmt.Sprintf("row_number() OVER (%s ORDER BY 1)", partition)}}, ""),
		[]value{{w.name, otherAlias + "." + w.name}}, fmt.Sprintf(" LEFT JOIN %s %s ON %s", whole, otherAlias, strings.Join(on, " AND ")))
}
