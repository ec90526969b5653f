// Package library makes rules for many tables from one template, and carries its changes over to them.
package library

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// A rule remembers its template in these labels, which survive export and import.
const (
	Label        = "library"
	versionLabel = "library_version"
	columnsLabel = "library_columns"
)

//go:embed starters.yml
var startersFile string

// Starters returns the templates that every studio begins with.
var Starters = sync.OnceValue(func() []rules.Template {
	file, _ := dqx.ParseValue(startersFile) // a test reads it
	return lists.Map(file.Items, func(entry rules.Value) rules.Template {
		t := rules.Template{Head: rules.Head{ID: entry.Get("id").Text}, Title: entry.Get("title").Text, Group: entry.Get("group").Text}
		t.Versions = []rules.Rule{rules.Rule{Value: rules.Map()}.WithKey("criticality", rules.Text("error")).WithKey("check", entry.Get("check"))}
		for _, slot := range entry.Get("slots").Fields {
			t.Slots = append(t.Slots, rules.Slot{Name: slot.Key, Pattern: slot.Value.Get("pattern").Text, Type: slot.Value.Get("type").Text})
		}
		return t
	})
})

// Generic returns a table's rule without what ties it to a template or to that table's people.
func Generic(rule rules.Rule) rules.Rule {
	for _, key := range []string{Label, versionLabel, columnsLabel, rules.MetaOwner} {
		rule = rule.WithMetadata(key, rules.Value{})
	}
	return rule.WithKey("name", rules.Value{})
}

// Unfilled is the inverse of Filled: a use of a template, with the slots' names for its columns.
func Unfilled(use rules.Rule) rules.Rule {
	binding, _ := dqx.ParseValue(use.Metadata(columnsLabel)) // without one, the columns keep their names
	inverse := rules.Map()
	for _, slot := range binding.Fields {
		inverse = inverse.With(slot.Value.Text, rules.Text(slot.Key))
	}
	return Generic(bound(use, inverse))
}

// SlotsOf gives a rule a slot for each of its columns. Those that are not among known match their own name.
func SlotsOf(rule rules.Rule, known []rules.Slot) []rules.Slot {
	return lists.Map(check.Columns(rule), func(name string) rules.Slot {
		if i := slices.IndexFunc(known, func(slot rules.Slot) bool { return slot.Name == name }); i >= 0 {
			return known[i]
		}
		return rules.Slot{Name: name, Pattern: name}
	})
}

// Filled returns the newest version of a template for some columns, one for each slot.
func Filled(t rules.Template, columns []string) rules.Rule {
	binding := rules.Map()
	for i, slot := range t.Slots {
		binding = binding.With(slot.Name, rules.Text(columns[i]))
	}
	return stamped(bound(t.Rule(), binding), t, binding)
}

// bound renames in two steps, since a column may be called as another slot is.
func bound(rule rules.Rule, binding rules.Value) rules.Rule {
	for i, slot := range binding.Fields {
		rule = check.RenameColumn(rule, slot.Key, fmt.Sprint("dq_slot_", i))
	}
	for i, slot := range binding.Fields {
		rule = check.RenameColumn(rule, fmt.Sprint("dq_slot_", i), slot.Value.Text)
	}
	return rule
}

func stamped(rule rules.Rule, t rules.Template, binding rules.Value) rules.Rule {
	return rule.WithMetadata(Label, rules.Text(t.ID)).WithMetadata(versionLabel, rules.Text(strconv.Itoa(t.Version()))).
		WithMetadata(columnsLabel, rules.Text(dqx.FlowYAML(binding)))
}

// VersionOf returns the version of its template that a rule has.
func VersionOf(use rules.Rule) int {
	version, _ := strconv.Atoi(use.Metadata(versionLabel))
	return version
}

// Updated carries over to a use what has changed in its template, and keeps what was changed in the
// use alone. overrides says that both had changed the same part, so that the use's own is lost.
func Updated(t rules.Template, use rules.Rule, table rules.Table) (updated rules.Rule, overrides bool, err error) {
	binding, err := dqx.ParseValue(use.Metadata(columnsLabel))
	version := VersionOf(use)
	if err != nil || version < 1 || version > t.Version() {
		return use, false, rules.Errorf(rules.ErrInvalid, "Its labels no longer say how it came from the library.")
	}
	for _, slot := range t.Slots {
		if !binding.Get(slot.Name).IsSet() {
			return use, false, rules.Errorf(rules.ErrInvalid, "It has no column for the new slot %s. Apply the library's rule to its table anew.", slot.Name)
		}
	}
	before, after := check.Normalize(bound(t.Versions[version-1], binding), table), check.Normalize(bound(t.Rule(), binding), table)
	merged, overrides := merge(before.Value, after.Value, use.Value)
	return stamped(rules.Rule{Value: merged}, t, binding), overrides, nil
}

// merge makes in own the changes from before to after, key by key.
func merge(before, after, own rules.Value) (merged rules.Value, overrides bool) {
	switch {
	case before.Equal(after) || own.Equal(after):
		return own, false
	case own.Equal(before):
		return after, false
	case own.Kind != rules.MapValue || !before.Get("function").Equal(after.Get("function")) || !own.Get("function").Equal(after.Get("function")):
		return after, true
	}
	for _, field := range slices.Concat(before.Fields, after.Fields) {
		value, lost := merge(before.Get(field.Key), after.Get(field.Key), own.Get(field.Key))
		own, overrides = own.With(field.Key, value), overrides || lost
	}
	return own, overrides
}
