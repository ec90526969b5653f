package schema

import (
	"fmt"
	"regexp"
	"strings"

	"dqstudio/rules"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 10_000

// keyword matches a format or a distribution style, which statements hold unquoted.
var keyword = regexp.MustCompile(`^\w+$`)

// misspelt matches a name in single braces.
var misspelt = regexp.MustCompile(`(?:^|[^{])\{([A-Za-z_]\w*)\}`)

type validation struct {
	Table
	problems rules.Problems
}

// Validate returns what is wrong with a table in every dialect.
func Validate(t Table) rules.Problems {
	v := validation{Table: t}
	if strings.TrimSpace(t.Name) == "" {
		v.add("table", t.Line, "give the table a name")
	}
	if t.Schema != "" && rules.SplitName(t.Schema) == nil {
		v.add("schema", t.Line, "write schema or catalog.schema, not %q", t.Schema)
	}
	if len(t.Columns) == 0 || len(t.Columns) > MaxColumns {
		v.add("columns", t.Line, "a table has 1 to %d columns", MaxColumns)
		return v.problems
	}
	v.columns(v.classes())
	for _, property := range t.Properties {
		v.property(property)
	}
	v.policy("retention", t.Retention)
	if _, days, ok := t.retainedBy(); days > 0 && !ok && len(t.Partitions()) > 0 {
		v.warn("retention", "no rule can check it: no partition is a date, or is named like ds or order_date")
	}
	v.policy("anonymisation", t.Anonymisation)
	return v.problems
}

func (v *validation) add(field string, line int, format string, args ...any) {
	v.problems = append(v.problems, rules.Problem{Field: field, Line: line, Message: fmt.Sprintf(format, args...)})
}

func (v *validation) warn(field, format string, args ...any) {
	v.add(field, v.Line, format, args...)
	v.problems[len(v.problems)-1].Warning = true
}

func (v *validation) classes() (defined map[string]bool) {
	defined = map[string]bool{}
	for i, class := range v.Classes {
		field := fmt.Sprintf("pii.%d", i)
		switch {
		case class.Name == "" || defined[class.Name]:
			v.add(field, v.Line, "each PII class needs a name of its own, which %q is not", class.Name)
		case class.DropOn != "" && class.DropOn != OnInsert && class.DropOn != OnDelete:
			v.add(field, v.Line, "%s can be dropped on insert or delete, not on %q", class.Name, class.DropOn)
		case class.Unknown:
			v.warn(field, "the options of the PII class %s are unknown: supply the file that defines it, or declare them", class.Name)
		}
		for _, found := range misspelt.FindAllStringSubmatch(class.TransformOnInsert+" "+class.TransformOnDelete, -1) {
			if found[1] != "quoted_name" {
				v.warn(field, "a transform of %s holds {%s}, and only {quoted_name} is filled in", class.Name, found[1])
			}
		}
		defined[class.Name] = true
	}
	return defined
}

func (v *validation) columns(classes map[string]bool) {
	seen := map[string]bool{}
	for i, c := range v.Columns {
		refuse := func(key, format string, args ...any) {
			v.add(fmt.Sprintf("columns.%d.%s", i, key), c.Line, format, args...)
		}
		name := strings.ToLower(c.Name)
		if strings.TrimSpace(name) == "" {
			refuse("name", "give the column a name")
		} else if seen[name] {
			refuse("name", "there is already a column named %s", c.Name)
		}
		seen[name] = true
		if err := c.Type.check(); err != nil {
			refuse("type", "%s: %v", c.Name, err)
		}
		if c.PII != "" && !classes[c.PII] {
			refuse("pii", "the PII class %s is not declared: add it under pii", c.PII)
		}
		if class := v.ClassOf(c); c.Partition && (class.DropOn != "" || class.TransformOnInsert+class.TransformOnDelete != "") {
			v.warn(fmt.Sprintf("columns.%d.pii", i), "%s is a partition, which no statement drops or transforms: its values stay after an erasure", c.Name)
		}
		if c.Encode != "" && !keyword.MatchString(c.Encode) {
			refuse("encode", "an encoding is one word, such as ZSTD, not %q", c.Encode)
		}
	}
}

func (v *validation) property(p Property) {
	field := "properties." + string(p.Kind)
	switch isWord := p.Kind == Format || p.Kind == DistributionStyle; {
	case isWord && !keyword.MatchString(p.Value):
		v.add(field, v.Line, "give one word, such as ORC for a format or EVEN for a distribution style")
	case p.Kind == DistributionKey && len(p.Columns) != 1:
		v.add(field, v.Line, "name one column")
	case !isWord && len(p.Columns) == 0:
		v.add(field, v.Line, "name its columns")
	case p.Kind == Bucket && p.Count < 1:
		v.add(field, v.Line, "give a count of 1 or more")
	}
	columns := ByName(v.Columns)
	for _, name := range p.Columns {
		if _, exists := columns[strings.ToLower(name)]; !exists {
			v.warn(field, "the table has no column %s", name)
		}
	}
}

func (v *validation) policy(field string, p *Policy) {
	if p == nil {
		return
	}
	if p.Days < 0 {
		v.add(field, v.Line, "the number of days cannot be negative")
	}
	partitions := ByName(v.Partitions())
	if len(partitions) == 0 {
		v.warn(field, "the table has no partition for this to apply to")
		return
	}
	for _, given := range p.Partition {
		if _, exists := partitions[strings.ToLower(given.Name)]; !exists {
			v.warn(field, "the table has no partition %s", given.Name)
		}
	}
}
