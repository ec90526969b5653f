package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// Diff classifies what differs between two versions of a table, the breaking changes first.
func Diff(before, after Table) []rules.Change {
	return contract.DiffTables(before.asContract(), after.asContract())
}

// Widens reports whether every value of a type is also one of another.
func Widens(from, to Type) bool {
	return contract.CompareTypes(from.asContract(), to.asContract())&contract.Narrower == 0 && keepsPlaces(from, to)
}

// wholeDigits is the most digits that each whole kind has.
var wholeDigits = map[Kind]int{Tinyint: 3, Smallint: 5, Integer: 10, Bigint: 19}

// Survives reports whether every value of a type is kept when it is converted to another.
func Survives(from, to Type) bool {
	digits, isWhole := wholeDigits[from.Kind]
	if from.Kind == Decimal {
		digits, isWhole = from.Size, from.Scale == 0
	}
	switch {
	case Widens(from, to):
		return true
	case to.Kind == Varchar && !from.IsNested() && from.Kind != Varbinary:
		return to.Size == 0 || to.Size >= from.longestText()
	case to.Kind == Timestamp:
		return from.Kind == Date
	case to.Kind == Decimal:
		return isWhole && digits <= to.Size-to.Scale
	case wholeDigits[to.Kind] > 0:
		return isWhole && digits < wholeDigits[to.Kind]
	case to.Kind == Real || to.Kind == Double:
		return isWhole && digits <= map[Kind]int{Real: 7, Double: 15}[to.Kind]
	case from.Kind != to.Kind || !from.IsNested() || !keepsPlaces(from, to):
		return false
	}
	inner := from.Inner()
	return slices.EqualFunc(inner, to.Inner()[:len(inner)], Survives)
}

// longestText is the most characters that a plain value has as text.
func (t Type) longestText() int {
	switch {
	case wholeDigits[t.Kind] > 0:
		return len("-") + wholeDigits[t.Kind]
	case t.Kind == Decimal:
		return len("-0.") + t.Size
	case t.Size > 0:
		return t.Size
	}
	return cmp.Or(map[Kind]int{Boolean: 5, Date: 10, Time: 18, Timestamp: 35, Real: 24, Double: 24, IPAddress: 49}[t.Kind], math.MaxInt)
}

// keepsPlaces reports whether every nested field is where it was, since some formats find them by position.
func keepsPlaces(from, to Type) bool {
	for i, field := range from.Fields {
		if i >= len(to.Fields) || !strings.EqualFold(field.Name, to.Fields[i].Name) || !keepsPlaces(field.Type, to.Fields[i].Type) {
			return false
		}
	}
	return from.Element == nil || to.Element == nil || keepsPlaces(*from.Element, *to.Element)
}

func (t Type) asContract() contract.Type {
	if !t.IsNested() {
		return contract.ParseType(t.String())
	}
	declared := contract.Type{Written: t.String(), Kinds: []rules.TypeKind{liveKinds[t.Kind]}}
	if t.Key != nil {
		declared.Key = new(t.Key.asContract())
	}
	if t.Element != nil {
		declared.Element = new(t.Element.asContract())
	}
	declared.Fields = lists.Map(t.Fields, func(f Field) contract.Column { return contract.Column{Name: f.Name, Type: f.Type.asContract()} })
	return declared
}

// asContract makes promises of all that decides which rows and values a reader finds, so that any
// change to it breaks. How they are stored is only noted.
func (t Table) asContract() contract.Table {
	table := contract.Table{Name: t.FullName(), Location: rules.JoinName(append(rules.SplitName(t.Schema), t.FullName())...), Description: t.Comment}
	promise := func(topic string, on contract.Path, says string) {
		table.Clauses = append(table.Clauses, contract.Clause{Origin: topic, On: on, Promise: contract.Unsupported{Text: says}})
	}
	note := func(topic string, on contract.Path, says string) {
		if says != "" {
			table.Clauses = append(table.Clauses, contract.Clause{Origin: topic, On: on, Promise: contract.Note{Text: says}})
		}
	}
	promise("partitions", nil, cmp.Or(strings.Join(Names(t.Partitions()), ", "), "none"))
	promise("retention", nil, t.Retention.String())
	promise("anonymisation", nil, t.Anonymisation.String())
	note("manual anonymisation", nil, flag("", t.ManualAnonymisation).Value.Text)
	for _, p := range t.Properties {
		note(string(p.Kind), nil, contract.Summarize(p.field().Value))
	}
	for _, c := range t.Columns {
		table.Columns = append(table.Columns, contract.Column{Name: c.Name, Type: c.Type.asContract(), Description: c.Comment, PII: c.PII})
		on, class := contract.Path{c.Name}, t.HandlingOf(c)
		promise("on insert", on, class.describe(OnInsert, class.TransformOnInsert))
		promise("on delete", on, class.describe(OnDelete, class.TransformOnDelete))
		note("settings", on, contract.Summarize(Column{Value: c.Value, Default: c.Default, Encode: c.Encode, JSONPath: c.JSONPath, Hidden: c.Hidden}.value()))
	}
	return table
}

func (c PIIClass) describe(when Moment, transform string) string {
	switch {
	case c.Unknown:
		return "unknown"
	case c.DropOn == when:
		return "dropped"
	}
	return cmp.Or(transform, "kept")
}

// String says when the policy applies.
func (p *Policy) String() string {
	if p == nil {
		return "none"
	}
	parts := lists.Map(p.Partition, func(a Assignment) string { return a.Name + " = " + a.Value })
	if p.Days > 0 {
		parts = append([]string{fmt.Sprintf("%d days", p.Days)}, parts...)
	}
	return strings.Join(parts, ", ")
}
