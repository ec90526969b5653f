package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Reading collects what is wrong with a document while a format's reader takes values from it.
type Reading struct{ Problems rules.Problems }

// Invalid records a fault that makes the document invalid.
func (r *Reading) Invalid(line int, format string, args ...any) {
	r.Problems = append(r.Problems, rules.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

// Warn records a fault that leaves the document valid.
func (r *Reading) Warn(line int, format string, args ...any) {
	r.Problems = append(r.Problems, rules.Problem{Line: line, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Broken records a fault in a promise, and returns what takes its place, so that it cannot pass.
func (r *Reading) Broken(written rules.Value, format string, args ...any) Promise {
	r.Invalid(written.Line, format, args...)
	return Unsupported{Text: written.String(), Reason: fmt.Sprintf(format, args...)}
}

// Text returns a key's scalar as text.
func (r *Reading) Text(of rules.Value, key string) string {
	value := of.Get(key)
	if value.IsSet() && !value.IsScalar() {
		r.Invalid(value.Line, "%s must be text", key)
	}
	return strings.TrimSpace(value.Text)
}

// List returns a key's items.
func (r *Reading) List(of rules.Value, key string) []rules.Value {
	value := of.Get(key)
	if value.IsSet() && value.Kind != rules.ListValue {
		r.Invalid(value.Line, `%s must be a list, each item starting with "- "`, key)
	}
	return value.Items
}

// Flag returns a key's truth, in any of YAML's spellings.
func (r *Reading) Flag(of rules.Value, key string, byDefault bool) bool {
	value := of.Get(key)
	switch strings.ToLower(value.String()) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	case "":
	default:
		r.Invalid(value.Line, "%s must be true or false, not %s", key, value)
	}
	return byDefault
}

// Unknown warns of the keys of a map that mean nothing, since one may be a promise misspelled. One
// that surely is makes the document invalid.
func (r *Reading) Unknown(of rules.Value, known []string) {
	for _, field := range of.Fields {
		if slices.Contains(known, field.Key) || r.misspelled(field, known) {
			continue
		}
		advice := ""
		if nearest := sqlexpr.Nearest(field.Key, known); nearest != "" {
			advice = "; did you mean " + nearest + "?"
		}
		r.Warn(field.Value.Line, "the key %s is not known, and is ignored%s", field.Key, advice)
	}
}

// Spelling refuses the known keys that are written with other capitals or dashes, at any depth, in a
// format that has many more keys than are read. What stands under the keys in own is the user's.
func (r *Reading) Spelling(of rules.Value, known, own []string) {
	for _, item := range of.Items {
		r.Spelling(item, known, own)
	}
	for _, field := range of.Fields {
		if !slices.Contains(own, field.Key) && !r.misspelled(field, known) {
			r.Spelling(field.Value, known, own)
		}
	}
}

// describingKeys promise nothing, so a slip in one leaves a document valid.
var describingKeys = strings.Fields(`description businessName dataProduct customProperties authoritativeDefinitions contractCreatedTs
	dataGranularityDescription examples encryptedName transformSourceObjects transformLogic transformDescription`)

func (r *Reading) misspelled(field rules.Field, known []string) bool {
	meant := rules.MeantKey(field.Key, known)
	if slices.Contains(describingKeys, meant) {
		r.Warn(field.Value.Line, "the key %s is ignored: write %s", field.Key, meant)
	} else if meant != "" {
		r.Invalid(field.Value.Line, "the key %s would be ignored: write %s", field.Key, meant)
	}
	return meant != ""
}

// Sorted returns the problems in the order of their lines.
func (r *Reading) Sorted() rules.Problems {
	return slices.SortedStableFunc(slices.Values(r.Problems), func(a, b rules.Problem) int { return a.Line - b.Line })
}

// Type reads a declared type, and warns of one that is not known.
func (r *Reading) Type(line int, written string) Type {
	t := ParseType(written)
	if t.IsSet() && len(t.Kinds) == 0 {
		r.Warn(line, "the type %s is not known, so it matches only a type whose name starts so", written)
	}
	return t
}

// Pattern promises a match, if the regular expression can be read.
func (r *Reading) Pattern(written rules.Value) Promise {
	regex := strings.ReplaceAll(written.Text, "(?P<", "(?<") // Python's spelling of a named group
	if !written.IsScalar() {
		return r.Broken(written, "a pattern must be text: put quotes around one that starts with [ or {")
	} else if err := sqlexpr.CheckRegex(regex); err != nil {
		return r.Broken(written, "the pattern cannot be read: %v", err)
	}
	return Pattern{Regex: regex}
}

// OneOf promises a list of values. NULL is left out of it, since that passes anyway.
func (r *Reading) OneOf(written rules.Value, key string) Promise {
	values := slices.DeleteFunc(slices.Clone(written.Items), func(v rules.Value) bool { return !v.IsSet() })
	if len(values) == 0 || slices.ContainsFunc(values, func(v rules.Value) bool { return !v.IsScalar() }) {
		return r.Broken(written, "%s must be a list of values, such as [open, paid]", key)
	}
	return OneOf{Values: values}
}

// BoundOf reads a bound. Text that spells a number is that number.
func BoundOf(written rules.Value, strict bool) Bound {
	if _, isNumber := number(written.Text); isNumber && written.Kind == rules.TextValue {
		written = numberValue(written.Text)
	}
	return Bound{Value: written, Strict: strict && written.IsSet()}
}

// Clauses collects a table's clauses.
type Clauses struct {
	list  []Clause
	names map[string]int
	same  map[string]int
}

// Add appends a clause under a name that no other has. One that repeats an earlier clause joins
// it, so that no check is made twice.
func (cs *Clauses) Add(clause Clause) {
	if cs.names == nil {
		cs.names, cs.same = map[string]int{}, map[string]int{}
	}
	clause.Criticality = cmp.Or(clause.Criticality, rules.CriticalityError)
	if identity := clause.identity(); identity != "" {
		if i, repeats := cs.same[identity]; repeats {
			cs.list[i].absorb(clause)
			return
		}
		cs.same[identity] = len(cs.list)
	}
	for name := clause.Name; cs.names[clause.Name] > 0; {
		cs.names[name]++
		clause.Name = name + "_" + strconv.Itoa(cs.names[name])
	}
	cs.names[clause.Name]++
	cs.list = append(cs.list, clause)
}

// List returns the clauses in the order that they were added.
func (cs *Clauses) List() []Clause { return cs.list }

// identity is equal for the clauses that several terms of a format can all give, and "" for others.
func (c Clause) identity() string {
	if c.Limit != nil {
		return ""
	}
	switch promise := c.Promise.(type) {
	case Present:
		return fmt.Sprintf("present %q %s", c.On, c.Filter)
	case Unique:
		return fmt.Sprintf("unique %q %t %s", slices.Sorted(slices.Values(lists.Map(promise.Columns, Path.String))), promise.NullsRepeat, c.Filter)
	case Reference:
		return fmt.Sprintf("reference %q %s %q %s", promise.Columns, promise.Table, promise.To, c.Filter)
	}
	return ""
}

func (c *Clause) absorb(twin Clause) {
	if twin.Criticality == rules.CriticalityError {
		c.Criticality = twin.Criticality
	}
	if !strings.Contains(c.Origin, twin.Origin) {
		c.Origin += ", " + twin.Origin
	}
	c.Description = cmp.Or(c.Description, twin.Description)
}

// About is the Origin of a note that gathers several keys, each of which its text names.
const About = "about"

// Describe is the clause for a key that only describes something.
func Describe(key string, value rules.Value, on Path) Clause {
	return Clause{Name: key, Origin: key, Line: value.Line, On: on, Promise: Note{Text: Summarize(value)}}
}

// Summarize puts any value into a line of text.
func Summarize(value rules.Value) string {
	switch value.Kind {
	case rules.ListValue:
		return strings.Join(lists.Map(value.Items, Summarize), "; ")
	case rules.MapValue:
		return strings.Join(lists.Map(value.Fields, func(f rules.Field) string { return f.Key + ": " + Summarize(f.Value) }), ", ")
	}
	return strings.Join(strings.Fields(value.Text), " ")
}

// Names reads one name or a list of them, where each is text or a map with a name or an email.
func Names(value rules.Value) (names []string) {
	if value.Kind != rules.ListValue {
		value = rules.List(value)
	}
	for _, item := range value.Items {
		if name := strings.TrimSpace(cmp.Or(item.Text, item.Get("email").Text, item.Get("name").Text)); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// PIIClass reads how a document marks personal data: true, or the name of a class.
func PIIClass(mark rules.Value) string {
	switch class := strings.ToLower(mark.Text); class {
	case "true", "yes":
		return "pii"
	case "false", "no", "none", "public", "internal", "unclassified":
		return ""
	default:
		return class
	}
}
