package ddl

import (
	"cmp"
	"slices"

	"dqstudio/rules/schema"
)

// handling refuses a class that is not known, for a guess would store or keep personal data.
func (p *printer) handling(c schema.Column) schema.PIIClass {
	class := p.t.HandlingOf(c)
	if class.Unknown {
		p.fail("how the PII class %s of the column %s is handled is unknown: supply the file that defines it, or declare it", class.Name, c.Name)
	}
	return class
}

// erasures gives the value that each personal column takes on delete.
func (p *printer) erasures() map[string]string {
	values := map[string]string{}
	for _, c := range p.t.Columns {
		class := p.handling(c)
		if value := cmp.Or(when(class.DropOn == schema.OnDelete, "NULL"), fill(class.TransformOnDelete, "{quoted_name}", p.quote(c.Name))); value != "" {
			values[c.Name] = value
		}
	}
	if len(values) == 0 {
		p.fail("no column of %s is dropped or transformed on delete", p.t.FullName())
	}
	return values
}

// person picks one person's rows, in every partition.
func (p *printer) person() string {
	return p.need(p.o.Condition, "the condition that finds the person's rows, such as user_id = 42")
}

// due prints a statement for exactly the partition that a policy names.
func (p *printer) due(policy *schema.Policy, kind, statement string) string {
	if policy == nil {
		p.fail("%s has no %s policy", p.t.FullName(), kind)
		return ""
	} else if len(policy.Partition) == 0 {
		p.fail("the %s policy of %s names no partition value: add one, as in partition: {ds: \"'2024-05-17'\"}", kind, p.t.FullName())
	}
	values := map[string]string{}
	for _, given := range policy.Partition {
		values[given.Name] = given.Value
	}
	partitions := p.t.Partitions()
	p.o = Options{Schema: p.o.Schema, Suffix: p.o.Suffix, Partitions: p.resolveKeys(values, schema.ByName(partitions), "partition")}
	p.o.IgnoredPartitions = slices.DeleteFunc(schema.Names(partitions), func(name string) bool { _, isNamed := p.o.Partitions[name]; return isNamed })
	return p.statements[statement](p)
}
