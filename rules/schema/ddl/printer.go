package ddl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

// printer prints the statements of one table. It keeps its first error, after which what it prints is not used.
type printer struct {
	*Dialect
	t   schema.Table
	o   Options
	err error
}

func newPrinter(d *Dialect, t schema.Table, o Options) *printer {
	p := &printer{Dialect: d, t: t, o: o}
	partitions, columns := schema.ByName(t.Partitions()), schema.ByName(t.Columns)
	p.o.Partitions = p.resolveKeys(o.Partitions, partitions, "partition")
	p.o.IgnoredPartitions = p.resolve(o.IgnoredPartitions, partitions, "partition")
	p.o.Set, p.o.Transforms = p.resolveKeys(o.Set, columns, "column"), p.resolveKeys(o.Transforms, columns, "column")
	p.o.Columns, p.o.PrimaryKey = p.resolve(o.Columns, columns, "column"), p.resolve(o.PrimaryKey, columns, "column")
	if p.o.Condition = strings.TrimSpace(o.Condition); strings.Contains(p.o.Condition[strings.LastIndex(p.o.Condition, "\n")+1:], "--") {
		p.o.Condition += "\n" // or a comment would take in what follows
	}
	for _, c := range partitions {
		p.o.Partitions[c.Name] = cmp.Or(p.o.Partitions[c.Name], p.valueFor(c, c.Value))
	}
	return p
}

func (p *printer) fail(format string, args ...any) { p.err = cmp.Or(p.err, invalid(format, args...)) }

// need returns an option that the statement cannot do without.
func (p *printer) need(value, what string) string {
	if strings.TrimSpace(value) == "" {
		p.fail("give %s", what)
	}
	return value
}

// resolve spells names as the table does, and refuses those that it lacks.
func (p *printer) resolve(names []string, known map[string]schema.Column, what string) []string {
	return lists.Map(names, func(name string) string {
		c, exists := known[strings.ToLower(name)]
		if !exists {
			p.fail("%s has no %s %s", p.t.FullName(), what, name)
		}
		return c.Name
	})
}

func (p *printer) resolveKeys(values map[string]string, known map[string]schema.Column, what string) map[string]string {
	given, resolved := slices.Sorted(maps.Keys(values)), map[string]string{}
	for i, name := range p.resolve(given, known, what) {
		resolved[name] = p.valueFor(known[strings.ToLower(name)], strings.TrimSpace(values[given[i]]))
	}
	return resolved
}

func (p *printer) name() string { return p.inSchema(p.t.FullName() + p.o.Suffix) }

func (p *printer) viewName() string {
	return p.inSchema(p.t.FullName() + cmp.Or(p.o.Suffix, "_latest"))
}

func (p *printer) inSchema(table string) string {
	written := cmp.Or(p.o.Schema, p.t.Schema)
	parts := rules.SplitName(written)
	if written != "" && parts == nil {
		p.fail("write schema or catalog.schema, not %q", written)
	} else if p.o.Schema == "" && len(parts) == 2 {
		parts = rules.SplitName(p.SchemaOf(rules.TableName{Catalog: parts[0], Schema: parts[1]}))
	}
	return strings.Join(lists.Map(append(parts, table), p.quote), ".")
}

// columns returns those that the caller wants, in their order.
func (p *printer) columns() []schema.Column {
	return slices.DeleteFunc(slices.Clone(p.t.Columns), func(c schema.Column) bool {
		return len(p.o.Columns) > 0 && !slices.Contains(p.o.Columns, c.Name)
	})
}

// dataColumns is columns without the partitions, for statements that need at least one.
func (p *printer) dataColumns() []schema.Column {
	columns := slices.DeleteFunc(p.columns(), isPartition)
	if len(columns) == 0 {
		p.fail("%s needs a column that is not a partition", p.Title)
	}
	return columns
}

func isPartition(c schema.Column) bool { return c.Partition }

func (p *printer) columnName(c schema.Column) string { return p.quote(c.Name) }

func (p *printer) nameAndType(c schema.Column) string {
	return p.quote(c.Name) + " " + p.typeName(c.Type)
}

// partitionTests returns "p = value" for each partition that is not ignored.
func (p *printer) partitionTests() (tests []string) {
	for _, c := range p.t.Partitions() {
		if !slices.Contains(p.o.IgnoredPartitions, c.Name) {
			tests = append(tests, p.quote(c.Name)+" = "+p.need(p.o.Partitions[c.Name], "a value for the partition "+c.Name))
		}
	}
	return tests
}

// narrowTests is partitionTests for a statement that must not reach the whole table.
func (p *printer) narrowTests() []string {
	tests := p.partitionTests()
	if len(p.t.Partitions()) == 0 {
		p.fail("%s has no partitions, so this would reach every row", p.t.FullName())
	} else if len(tests) == 0 {
		p.fail("every partition of %s is ignored, so this would reach every row", p.t.FullName())
	}
	return tests
}

var disjunction = regexp.MustCompile(`(?i)\bOR\b`)

// andCondition joins tests and the caller's condition, which cannot reach past them.
func (p *printer) andCondition(tests []string) string {
	if condition := p.o.Condition; len(tests) > 0 && disjunction.MatchString(condition) {
		tests = append(tests, "("+condition+")")
	} else if condition != "" {
		tests = append(tests, condition)
	}
	return strings.Join(tests, " AND ")
}

func (p *printer) onePartition() string { return p.andCondition(p.narrowTests()) }

// alterPartition adds or drops the partition itself, which no condition can narrow.
func (p *printer) alterPartition(action string) string {
	return "ALTER TABLE " + p.name() + " " + action + " PARTITION(\n  " + strings.Join(append(p.narrowTests(), nonEmpty(p.o.Condition)...), ", ") + "\n)"
}

func (p *printer) location() string { return p.text(p.need(p.o.Location, "the location of the files")) }

func (p *printer) tableProperties() string {
	pairs := lists.Map(slices.Sorted(maps.Keys(p.o.TableProperties)), func(key string) string { return p.text(key) + "=" + p.text(p.o.TableProperties[key]) })
	return strings.Join(pairs, ",")
}

// lines joins the parts that are not empty.
func lines(parts ...string) string { return strings.Join(nonEmpty(parts...), "\n") }

func nonEmpty(parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// clause is a value between two fixed texts, or nothing without a value.
func clause(before, value, after string) string {
	if value == "" {
		return ""
	}
	return before + value + after
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// listed puts each item on an indented line.
func listed[T any](items []T, spell func(T) string) string {
	return clause("  ", strings.Join(lists.Map(items, spell), ",\n  "), "")
}

// bracketed is listed, in brackets after a heading.
func bracketed[T any](heading string, items []T, spell func(T) string) string {
	return clause(heading+"(\n", listed(items, spell), "\n)")
}

func verbatim(text string) string { return text }
