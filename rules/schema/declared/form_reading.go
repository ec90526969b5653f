package declared

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/schema"
)

// formReading makes a table of a form, and collects what it cannot read.
type formReading struct {
	Form
	base     schema.Table
	problems rules.Problems
}

func (r *formReading) refuse(field, format string, args ...any) {
	r.problems = append(r.problems, rules.Problem{Field: field, Message: fmt.Sprintf(format, args...)})
}

func (r *formReading) table() schema.Table {
	return schema.Table{
		Name: r.Name, Prefix: r.Prefix, Schema: r.Schema, Class: r.base.Class, Comment: r.Comment,
		Columns: r.columns(), Classes: r.classes(), Properties: r.properties(), ManualAnonymisation: r.ManualAnonymisation,
		Retention: r.policy("retention", r.Retention), Anonymisation: r.policy("anonymisation", r.Anonymisation),
	}
}

// columns passes over the empty rows at the end, which keeps the others at their positions.
func (r *formReading) columns() (columns []schema.Column) {
	rows := r.Columns
	for len(rows) > 0 && rows[len(rows)-1].isEmpty() {
		rows = rows[:len(rows)-1]
	}
	for i, row := range rows {
		var err error
		row.Type, err = schema.ParseType(row.TypeText)
		if row.TypeText == "" {
			r.refuse(ColumnField(i, "type"), "give it a type, such as varchar or bigint")
		} else if err != nil {
			r.refuse(ColumnField(i, "type"), "%v", err)
		}
		columns = append(columns, row.Column)
	}
	return columns
}

func (c ColumnForm) isEmpty() bool { return c.Name+c.TypeText+c.Comment+c.PII == "" }

func (r *formReading) classes() []schema.PIIClass {
	classes := r.withNamedClasses()
	for i, class := range classes {
		earlier := r.base.ClassOf(schema.Column{PII: class.Name})
		classes[i].Unnamed = earlier.Unnamed
		classes[i].Unknown = earlier.Unknown && string(class.DropOn)+class.TransformOnInsert+class.TransformOnDelete == ""
	}
	return slices.DeleteFunc(classes, func(class schema.PIIClass) bool { return class == schema.PIIClass{} })
}

// properties keeps the order that they had, in which they are printed.
func (r *formReading) properties() (properties []schema.Property) {
	var kinds []schema.PropertyKind
	for _, p := range r.base.Properties {
		kinds = append(kinds, p.Kind)
	}
	for _, kind := range propertyKinds {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	for _, kind := range kinds {
		p, text := schema.Property{Kind: kind}, r.Properties[kind]
		switch kind {
		case schema.Format, schema.DistributionStyle:
			p.Value = text
		case schema.Bucket:
			p.Count = r.count("bucket_count", r.BucketCount)
			fallthrough
		default:
			for name := range strings.SplitSeq(text, ",") {
				if name = strings.TrimSpace(name); name != "" {
					p.Columns = append(p.Columns, name)
				}
			}
		}
		if text != "" || p.Count > 0 {
			properties = append(properties, p)
		}
	}
	return properties
}

func (r *formReading) count(field, text string) int {
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 1) {
		r.refuse(field, "“%s” is not a whole number above 0.", text)
	}
	return n
}

func (r *formReading) policy(field string, typed PolicyForm) *schema.Policy {
	if typed == (PolicyForm{}) {
		return nil
	}
	policy := &schema.Policy{Days: r.count(field+".days", typed.Days)}
	for line := range strings.Lines(typed.Partition) {
		name, value, assigns := strings.Cut(line, "=")
		if assigns {
			policy.Partition = append(policy.Partition, schema.Assignment{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
		} else if strings.TrimSpace(line) != "" {
			r.refuse(field, "write each line of the partition as name = value, such as ds = '2024-05-17'")
		}
	}
	return policy
}
