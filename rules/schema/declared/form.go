package declared

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

// Form is a table as it is typed into the editor's controls, right or wrong. The controls are named
// as schema.Validate names its problems.
type Form struct {
	Name, Prefix, Schema, Comment string
	Columns                       []ColumnForm
	Classes                       []schema.PIIClass
	// Properties holds each one's value, or its columns with commas between.
	Properties               map[schema.PropertyKind]string
	BucketCount              string
	Retention, Anonymisation PolicyForm
	ManualAnonymisation      bool
}

// ColumnForm is a column whose type has not been read yet.
type ColumnForm struct {
	schema.Column
	TypeText string
}

// PolicyForm has a line "partition = value" for each partition.
type PolicyForm struct{ Days, Partition string }

// MaxFormColumns is the widest table that the form shows. A wider one is edited as YAML.
const MaxFormColumns = 300

var propertyKinds = []schema.PropertyKind{schema.Format, schema.Bucket, schema.Sortkey, schema.DistributionKey, schema.DistributionStyle}

// FormOf fills the controls in.
func FormOf(t schema.Table) Form {
	f := Form{
		Name: t.Name, Prefix: t.Prefix, Schema: t.Schema, Comment: t.Comment, Classes: t.Classes, Properties: map[schema.PropertyKind]string{},
		Retention: policyForm(t.Retention), Anonymisation: policyForm(t.Anonymisation), ManualAnonymisation: t.ManualAnonymisation,
	}
	for _, c := range t.Columns {
		f.Columns = append(f.Columns, ColumnForm{c, c.Type.String()})
	}
	for _, p := range t.Properties {
		f.Properties[p.Kind] = p.Value + strings.Join(p.Columns, ", ")
		if p.Kind == schema.Bucket {
			f.BucketCount = strconv.Itoa(p.Count)
		}
	}
	return f
}

func policyForm(policy *schema.Policy) PolicyForm {
	if policy == nil {
		return PolicyForm{}
	}
	return PolicyForm{flag(policy.Days > 0, strconv.Itoa(policy.Days)), assignmentsText(policy.Partition, "\n")}
}

// ReadForm reads what a browser has sent.
func ReadForm(sent url.Values) Form {
	get := func(name string) string { return strings.TrimSpace(strings.ReplaceAll(sent.Get(name), "\r\n", "\n")) }
	policy := func(name string) PolicyForm { return PolicyForm{get(name + ".days"), get(name)} }
	f := Form{
		Name: get("table"), Prefix: get("prefix"), Schema: get("schema"), Comment: get("description"), Properties: map[schema.PropertyKind]string{},
		BucketCount: get("bucket_count"), Retention: policy("retention"), Anonymisation: policy("anonymisation"), ManualAnonymisation: get("manual_anonymisation") != "",
	}
	for i := 0; sent.Has(ColumnField(i, "name")); i++ {
		part := func(name string) string { return get(ColumnField(i, name)) }
		f.Columns = append(f.Columns, ColumnForm{TypeText: part("type"), Column: schema.Column{
			Name: part("name"), Comment: part("comment"), Partition: part("partition") != "", PII: part("pii"), Value: part("value"),
			Default: part("default"), Encode: part("encode"), JSONPath: part("jsonpath"), Hidden: part("hidden") != "",
		}})
	}
	for i := 0; sent.Has(ClassField(i)); i++ {
		part := func(name string) string { return get(ClassField(i) + "." + name) }
		f.Classes = append(f.Classes, schema.PIIClass{
			Name: get(ClassField(i)), DropOn: schema.Moment(part("drop_on")), TransformOnInsert: part("on_insert"), TransformOnDelete: part("on_delete"),
		})
	}
	for _, kind := range propertyKinds {
		f.Properties[kind] = get("properties." + string(kind))
	}
	return f
}

// ColumnField names one of a column's controls.
func ColumnField(i int, part string) string { return fmt.Sprintf("columns.%d.%s", i, part) }

// ClassField names the control of a PII class's name.
func ClassField(i int) string { return "pii." + strconv.Itoa(i) }

// Pointing has each problem of a column or a property say which it is, for a list away from the controls.
func Pointing(problems rules.Problems) rules.Problems {
	return lists.Map(problems, func(problem rules.Problem) rules.Problem {
		section, rest, _ := strings.Cut(problem.Field, ".")
		part, _, _ := strings.Cut(rest, ".")
		if i, err := strconv.Atoi(part); err == nil && section == "columns" {
			problem.Message = fmt.Sprintf("Column %d: %s", i+1, problem.Message)
		} else if section == "properties" {
			problem.Message = propertyLabels[schema.PropertyKind(part)] + ": " + problem.Message
		} else if section == "retention" || section == "anonymisation" {
			problem.Message = section + ": " + problem.Message
		}
		return problem
	})
}

// Apply does what a button of the form says: "add-column", "add-class", or "remove-column", "raise-column"
// or "remove-class" with a position after a colon.
func (f *Form) Apply(command string) {
	verb, position, _ := strings.Cut(command, ":")
	at, _ := strconv.Atoi(position) // none is the first
	switch {
	case verb == "add-column":
		f.Columns = append(f.Columns, ColumnForm{})
	case verb == "add-class":
		f.Classes = append(f.Classes, schema.PIIClass{})
	case verb == "remove-column" && at >= 0 && at < len(f.Columns):
		f.Columns = slices.Delete(f.Columns, at, at+1)
	case verb == "raise-column" && at > 0 && at < len(f.Columns):
		f.Columns[at-1], f.Columns[at] = f.Columns[at], f.Columns[at-1]
	case verb == "remove-class" && at >= 0 && at < len(f.Classes):
		f.Classes = slices.Delete(f.Classes, at, at+1)
	}
	f.Classes = f.withNamedClasses()
}

// withNamedClasses adds the classes that only a column names. They are masked, and nothing more.
func (f Form) withNamedClasses() []schema.PIIClass {
	classes := slices.Clone(f.Classes)
	for _, c := range f.Columns {
		if c.PII != "" && !slices.ContainsFunc(classes, func(class schema.PIIClass) bool { return class.Name == c.PII }) {
			classes = append(classes, schema.PIIClass{Name: c.PII})
		}
	}
	return classes
}

// Text is the form as YAML. earlier is the text that the form was filled from: it gives what no
// control shows, and comes back as it is, comments and all, if the form says the same.
func (f Form) Text(earlier string) (string, rules.Problems) {
	base, _ := schema.ParseYAML(earlier) // a new schema has none
	reading := formReading{Form: f, base: base}
	t := reading.table()
	if _, err := Place(t); len(reading.problems) == 0 {
		reading.problems = append(schema.Validate(t), rules.ProblemsOf(err)...)
	}
	if text := schema.YAML(t); text != schema.YAML(base) {
		return text, reading.problems
	}
	return earlier, reading.problems
}

// IsEmpty reports whether nothing has been typed that names a table or a column.
func (f Form) IsEmpty() bool {
	return f.Name == "" && !slices.ContainsFunc(f.Columns, func(c ColumnForm) bool { return !c.isEmpty() })
}

// AsYAML is Text for going on in YAML, which is refused only if something typed would be lost.
func (f Form) AsYAML(earlier string) (string, error) {
	if f.IsEmpty() && f.Schema+f.Comment == "" {
		return "", nil
	}
	reading := formReading{Form: f}
	reading.table()
	text, _ := f.Text(earlier)
	return text, reading.problems.Err()
}

// FormOfText is for going on in the form, which cannot show a text that has problems.
func FormOfText(text string) (Form, error) {
	if strings.TrimSpace(text) == "" {
		return NewForm(), nil
	}
	t, problems := schema.ParseYAML(text)
	if err := problems.Err(); err != nil {
		return Form{}, rules.InvalidField("text", "Mend this first, so that nothing is lost: %v", err)
	} else if len(t.Columns) > MaxFormColumns {
		return Form{}, rules.InvalidField("text", "A table of more than %d columns is edited as YAML.", MaxFormColumns)
	}
	return FormOf(t), nil
}

// NewForm has a few empty rows.
func NewForm() Form { return Form{Columns: make([]ColumnForm, 3)} }
