package dbsa

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules/schema"
)

// class is a table, a base of tables, or a mixin.
type class struct {
	name, doc string
	line      int
	// isTable is set below dbsa.Table, and basesRead once it is known whether it is.
	isTable, basesRead bool
	members            dict
	bases              []*class
	// ancestors holds every class above it, the nearest first.
	ancestors []*class
}

func (c *class) inherit(base *class) {
	lineage := append([]*class{base}, base.ancestors...)
	c.ancestors = append(slices.DeleteFunc(c.ancestors, func(known *class) bool { return slices.Contains(lineage, known) }), lineage...)
	c.bases, c.isTable = append(c.bases, base), c.isTable || base.isTable
}

func (c *class) attribute(name string) (value, bool) {
	for _, owner := range append([]*class{c}, c.ancestors...) {
		if v, exists := owner.members.get(name); exists {
			return v, true
		}
	}
	return nil, false
}

// allMembers lets a later base override an earlier one, as dbsa does, and both override those above them.
func (c *class) allMembers() (members dict) {
	for _, ancestor := range slices.Backward(c.ancestors) {
		if !slices.Contains(c.bases, ancestor) {
			members = append(members, ancestor.members...)
		}
	}
	for _, base := range c.bases {
		members = append(members, base.members...)
	}
	return append(members, c.members...).merged()
}

var capitals = regexp.MustCompile(`[A-Z]+`)

// tableName is dbsa's rule, by which HTTPLogs is h_ttplogs. Real tables carry these names.
func tableName(className string) string {
	return strings.ToLower(className[:1] + capitals.ReplaceAllString(className[1:], "_$0"))
}

// table declares what a class holds.
func (e *expression) table(c *class) schema.Table {
	prefix, _ := c.attribute("table_prefix")
	t := schema.Table{Name: tableName(c.name), Class: c.name, Prefix: e.text(prefix, "table_prefix"), Comment: cleanDoc(c.doc), Line: c.line}
	var columns []column
	for _, member := range c.allMembers() {
		e.spend(1)
		switch v := member.value.(type) {
		case column:
			e.spend(v.size + len(v.Comment))
			v.Name = member.key
			columns = append(columns, v)
		case schema.Property:
			t.Properties = append(slices.DeleteFunc(t.Properties, func(p schema.Property) bool { return p.Kind == v.Kind }), v)
		case policy:
			v.applyTo(&t)
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return a.order - b.order })
	classes := classList{named: map[schema.PIIClass]string{}, taken: map[string]int{}}
	for _, c := range columns {
		c.PII = classes.nameOf(c)
		t.Columns = append(t.Columns, c.Column)
	}
	t.Classes = classes.list
	return t
}

func (p policy) applyTo(t *schema.Table) {
	switch p.kind {
	case retentionPolicy:
		t.Retention = &p.Policy
	case anonymisationPolicy:
		t.Anonymisation = &p.Policy
	case manualPolicy:
		t.ManualAnonymisation = true
	}
}

// classList collects the PII classes that a table uses, each under a name of its own.
type classList struct {
	list  []schema.PIIClass
	named map[schema.PIIClass]string
	taken map[string]int
}

func (l *classList) nameOf(c column) string {
	var class schema.PIIClass
	switch {
	case c.class != nil:
		class = *c.class
	case c.innerClass != nil:
		// dbsa does nothing with the class of a nested type, yet the column holds personal data.
		class = schema.PIIClass{Name: "HOLDS_" + cmp.Or(c.innerClass.Name, "PII"), Unnamed: true}
	default:
		return ""
	}
	if class.Name == "" {
		class.Name, class.Unnamed = strings.ToUpper(c.Name), true
	}
	if l.named[class] == "" {
		renamed := class
		if l.taken[class.Name]++; l.taken[class.Name] > 1 {
			renamed.Name += "_" + strconv.Itoa(l.taken[class.Name])
		}
		l.named[class], l.list = renamed.Name, append(l.list, renamed)
	}
	return l.named[class]
}
