package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/dqx"
	"dqstudio/rules/sqlexpr"
)

// ParseYAML reads and validates one table. With problems, it still returns what it could read.
func ParseYAML(text string) (Table, rules.Problems) {
	documents, err := dqx.ParseDocuments([]byte(text))
	if err != nil {
		return Table{}, rules.ProblemsOf(err)
	} else if len(documents) != 1 {
		return Table{}, rules.Problems{{Message: `write exactly one table here, starting with "table:" and its name`}}
	}
	return FromValue(documents[0])
}

// FromValue reads and validates one YAML document.
func FromValue(document rules.Value) (Table, rules.Problems) {
	var r yamlReader
	t := r.table(document)
	// A value that could not be read would be reported again, as missing.
	if len(r.Problems) == 0 {
		r.Problems = Validate(t)
	}
	for i, problem := range r.Problems {
		if key, _, _ := strings.Cut(problem.Field, "."); problem.Line == t.Line && key != "columns" {
			r.Problems[i].Line = max(t.Line, document.Get(key).Line)
		}
	}
	return t, r.Sorted()
}

type yamlReader struct{ contract.Reading }

// keys refuses unknown keys, since a misspelled "pii" would leave personal data in the open.
func (r *yamlReader) keys(of rules.Value, what string, known ...string) {
	if of.IsSet() && of.Kind != rules.MapValue {
		r.Invalid(of.Line, "%s must be keys and values, among them %s", what, strings.Join(known[:2], " or "))
	}
	for _, field := range of.Fields {
		if !slices.Contains(known, field.Key) {
			advice := cmp.Or(sqlexpr.Nearest(strings.ToLower(field.Key), known), "one of "+strings.Join(known, ", "))
			r.Invalid(field.Value.Line, "%s has no key %s: write %s", what, field.Key, advice)
		}
	}
}

// entries returns a map whose keys are the user's own.
func (r *yamlReader) entries(of rules.Value, key string) []rules.Field {
	value := of.Get(key)
	if value.IsSet() && value.Kind != rules.MapValue {
		r.Invalid(value.Line, `%s must be names, each with ":" and its value`, key)
	}
	return value.Fields
}

func (r *yamlReader) number(of rules.Value, key string) int {
	n, err := strconv.Atoi(cmp.Or(r.Text(of, key), "0"))
	if err != nil {
		r.Invalid(of.Get(key).Line, "%s must be a whole number, not %s", key, of.Get(key))
	}
	return n
}

// names reads one name or a list of them.
func (r *yamlReader) names(of rules.Value, key string) []string {
	if value := of.Get(key); value.IsScalar() {
		return []string{value.Text}
	}
	return rules.List(r.List(of, key)...).Strings()
}

func (r *yamlReader) table(v rules.Value) Table {
	r.keys(v, "a table", "table", "columns", "prefix", "schema", "comment", "properties", "pii", "retention", "anonymisation", "manual_anonymisation")
	t := Table{
		Name: r.Text(v, "table"), Prefix: r.Text(v, "prefix"), Schema: r.Text(v, "schema"), Comment: r.Text(v, "comment"),
		Properties: r.properties(v.Get("properties")), Retention: r.policy(v, "retention"), Anonymisation: r.policy(v, "anonymisation"),
		ManualAnonymisation: r.Flag(v, "manual_anonymisation", false), Line: v.Line,
	}
	for _, item := range r.List(v, "columns") {
		t.Columns = append(t.Columns, r.column(item))
	}
	for _, entry := range r.entries(v, "pii") {
		class := entry.Value
		r.keys(class, "a PII class", "drop_on", "transform_on_insert", "transform_on_delete", "unknown")
		t.Classes = append(t.Classes, PIIClass{
			Name: entry.Key, DropOn: Moment(strings.ToLower(r.Text(class, "drop_on"))), Unknown: r.Flag(class, "unknown", false),
			TransformOnInsert: r.Text(class, "transform_on_insert"), TransformOnDelete: r.Text(class, "transform_on_delete"),
		})
	}
	return t
}

func (r *yamlReader) column(v rules.Value) Column {
	r.keys(v, "a column", "name", "type", "partition", "comment", "pii", "value", "default", "encode", "jsonpath", "hidden")
	c := Column{
		Name: r.Text(v, "name"), Comment: r.Text(v, "comment"), Partition: r.Flag(v, "partition", false), PII: r.Text(v, "pii"),
		Value: r.Text(v, "value"), Default: r.Text(v, "default"), Encode: r.Text(v, "encode"), JSONPath: r.Text(v, "jsonpath"),
		Hidden: r.Flag(v, "hidden", false), Line: v.Line,
	}
	written := r.Text(v, "type")
	var err error
	if c.Type, err = ParseType(written); err != nil && v.Kind == rules.MapValue {
		if open := strings.Count(written, "(") + strings.Count(written, "<") - strings.Count(written, ")") - strings.Count(written, ">"); open > 0 && open <= MaxNesting {
			err = invalid("the type %.100s is cut short: between { and }, one with a comma needs quotes", written)
		}
		r.Invalid(max(v.Line, v.Get("type").Line), "%s: %v", c.Name, err)
	}
	return c
}

func (r *yamlReader) properties(v rules.Value) (properties []Property) {
	r.keys(v, "properties", string(Format), string(Bucket), string(Sortkey), string(DistributionKey), string(DistributionStyle))
	for _, field := range v.Fields {
		p := Property{Kind: PropertyKind(field.Key)}
		switch p.Kind {
		case Format, DistributionStyle:
			p.Value = r.Text(v, field.Key)
		case Sortkey, DistributionKey:
			p.Columns = r.names(v, field.Key)
		case Bucket:
			r.keys(field.Value, "a bucket", "by", "count")
			p.Columns, p.Count = r.names(field.Value, "by"), r.number(field.Value, "count")
		default:
			continue
		}
		properties = append(properties, p)
	}
	return properties
}

func (r *yamlReader) policy(of rules.Value, key string) *Policy {
	v := of.Get(key)
	if !v.IsSet() {
		return nil
	}
	r.keys(v, key, "days", "partition")
	policy := &Policy{Days: r.number(v, "days")}
	for _, entry := range r.entries(v, "partition") {
		policy.Partition = append(policy.Partition, Assignment{entry.Key, r.Text(rules.Map(entry), entry.Key)})
	}
	return policy
}
