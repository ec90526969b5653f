package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/schema"
)

var cellEscapes = strings.NewReplacer("|", `\|`, "\r\n", " ", "\n", " ", "\r", " ")

// Markdown prints the data dictionary as dbsa-markdown does. nested drops the title and lifts the
// headings by a level. The problems name the tables that the dialect cannot hold, which are left out.
func (d *Dialect) Markdown(modules []schema.Module, nested bool) (string, rules.Problems) {
	var out strings.Builder
	var problems rules.Problems
	heading := "#"
	if !nested {
		heading = "##"
		out.WriteString("# Schema documentation\n")
	}
	for _, module := range modules {
		if strings.HasPrefix(module.Name, "__") {
			continue
		}
		fmt.Fprintf(&out, "%s %s\n%s\n", heading, module.Name, module.Comment)
		for _, t := range slices.SortedStableFunc(slices.Values(module.Tables), byClass) {
			if err := d.Check(t); err != nil {
				problems = append(problems, rules.Problem{Message: err.Error()})
				continue
			}
			fmt.Fprintf(&out, "\n#%s %s.%s\n%s\n\n", heading, cmp.Or(t.Schema, module.Name), t.Name, t.Comment)
			d.writeColumns(&out, t)
		}
	}
	return out.String(), problems
}

func byClass(a, b schema.Table) int {
	return strings.Compare(cmp.Or(a.Class, a.Name), cmp.Or(b.Class, b.Name))
}

func (d *Dialect) writeColumns(out *strings.Builder, t schema.Table) {
	out.WriteString("| Column name | Column Type | PII | Description |\n| ----------- | ---- | --- | ----------- |\n")
	for _, c := range t.Columns {
		if c.Hidden {
			continue
		}
		bold := when(c.Partition, "**")
		for _, cell := range []string{bold + c.Name + bold, "`" + d.typeName(c.Type) + "`", when(!t.ClassOf(c).Unnamed, c.PII), c.Comment} {
			out.WriteString("| " + cellEscapes.Replace(cell) + " ")
		}
		out.WriteString("|\n")
	}
}
