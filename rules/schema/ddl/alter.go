package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

// Step is one step from a table to its next version.
type Step struct {
	// SQL is "" where the engine has no statement for it, and Description then says what to do.
	SQL         string `json:"sql"`
	Description string `json:"description"`
	// Destructive marks a step that may lose values.
	Destructive bool `json:"destructive"`
}

// Alter returns the steps that turn one table into another. Columns are paired by name, so one that
// is renamed is added and dropped. schemaName may be "" for the tables' own.
func (d *Dialect) Alter(before, after schema.Table, schemaName string) ([]Step, error) {
	if err := d.Check(after); err != nil {
		return nil, err
	}
	before.Schema = cmp.Or(before.Schema, after.Schema)
	after.Schema = cmp.Or(after.Schema, before.Schema)
	a := alteration{printer: newPrinter(d, after, Options{Schema: schemaName}), before: before}
	older, newer := schema.ByName(before.Columns), schema.ByName(after.Columns)
	for _, c := range after.Columns {
		if old, isKept := older[strings.ToLower(c.Name)]; isKept {
			a.kept = append(a.kept, columnChange{old, c})
		} else if !a.isStructural(c) {
			a.added = append(a.added, c)
		}
	}
	for _, old := range before.Columns {
		if _, isKept := newer[strings.ToLower(old.Name)]; !isKept && !a.isStructural(old) {
			a.dropped = append(a.dropped, old)
		}
	}
	d.alter(&a)
	return a.steps, a.err
}

// Script prints steps, each after a comment that says what it does.
func Script(steps []Step) string {
	return strings.Join(lists.Map(steps, func(s Step) string {
		comment := "-- " + when(s.Destructive, "DESTRUCTIVE: ") + when(s.SQL == "", "BY HAND: ") + strings.Join(strings.Fields(s.Description), " ")
		return lines(comment, clause("", s.SQL, ";")) + "\n"
	}), "\n")
}

// alteration collects the steps towards its printer's table.
type alteration struct {
	*printer
	before         schema.Table
	added, dropped []schema.Column
	kept           []columnChange
	steps          []Step
}

type columnChange struct{ before, after schema.Column }

// isStructural reports whether a column lays out the table's files, so that no ALTER reaches it.
func (a *alteration) isStructural(c schema.Column) bool { return c.Partition && !a.plainPartitions }

func (a *alteration) step(destructive bool, sql, format string, args ...any) {
	a.steps = append(a.steps, Step{SQL: sql, Description: fmt.Sprintf(format, args...) + ".", Destructive: destructive})
}

func (a *alteration) alterTable(destructive bool, action, format string, args ...any) {
	a.step(destructive, "ALTER TABLE "+a.name()+" "+action, format, args...)
}

func (a *alteration) byHand(destructive bool, format string, args ...any) {
	a.step(destructive, "", format, args...)
}

// rename takes the new name as the dialect wants it: in full, or without its schema.
func (a *alteration) rename(to string) {
	old := newPrinter(a.Dialect, a.before, a.o)
	switch {
	case old.name() == a.name():
	case to != a.name() && old.inSchema("") != a.inSchema(""):
		a.byHand(false, "Move %s to %s", old.name(), a.name())
	default:
		a.step(false, "ALTER TABLE "+old.name()+" RENAME TO "+to, "Renames %s to %s", a.before.FullName(), a.t.FullName())
	}
}

func (a *alteration) add(c schema.Column, action string) {
	a.alterTable(false, action, "Adds %s", c.Name)
}

func (a *alteration) dropEach() {
	for _, c := range a.dropped {
		a.alterTable(true, "DROP COLUMN "+a.quote(c.Name), "Drops %s and its values", c.Name)
	}
}

func (a *alteration) isRetyped(change columnChange) bool {
	_, lacks := a.lacks(change.before.Type)
	return lacks || a.typeName(change.before.Type) != a.typeName(change.after.Type)
}

func (a *alteration) retyped() []columnChange {
	return slices.DeleteFunc(slices.Clone(a.kept), func(change columnChange) bool { return a.isStructural(change.after) || !a.isRetyped(change) })
}

// retype takes "" for a change that the engine cannot make.
func (a *alteration) retype(change columnChange, action string) {
	name, from, to := change.after.Name, change.before.Type, change.after.Type
	switch survives := schema.Survives(from, to); {
	case action == "":
		a.byHand(!survives, "%s cannot change %s from %s to %s in place: write the table anew", a.Title, name, from, to)
	case schema.Widens(from, to):
		a.alterTable(false, action, "Widens %s from %s to %s", name, from, to)
	case survives:
		a.alterTable(false, action, "Changes %s from %s to %s, which holds every value", name, from, to)
	default:
		a.alterTable(true, action, "Changes %s from %s to %s, which not every value may survive", name, from, to)
	}
}

func (a *alteration) rebuildForPartitions() {
	spell := func(t schema.Table) string {
		return cmp.Or(strings.Join(lists.Map(t.Partitions(), func(c schema.Column) string { return c.Name + " " + c.Type.String() }), ", "), "none")
	}
	if before, after := spell(a.before), spell(a.t); !strings.EqualFold(before, after) {
		columns := schema.ByName(a.t.Columns)
		loses := slices.ContainsFunc(a.before.Columns, func(old schema.Column) bool {
			c, isKept := columns[strings.ToLower(old.Name)]
			return (old.Partition || c.Partition) && (!isKept || !schema.Survives(old.Type, c.Type))
		})
		a.byHand(loses, "The partitions change from (%s) to (%s): create the table anew, and copy its rows", before, after)
	}
}

func (a *alteration) rebuildForProperties() {
	for _, kind := range a.properties {
		if _, changed := a.property(kind); changed {
			a.byHand(false, "The %s changes, which the existing files do not follow: create the table anew, and copy its rows", kind)
		}
	}
}

// property returns the new property of a kind, which is zero if there is none.
func (a *alteration) property(kind schema.PropertyKind) (now schema.Property, changed bool) {
	old, _ := a.before.Property(kind)
	now, _ = a.t.Property(kind)
	return now, !strings.EqualFold(old.Value, now.Value) || old.Count != now.Count || !slices.Equal(old.Columns, now.Columns)
}

// commentOn sets the comments that changed, and those of the columns that were added without theirs.
func (a *alteration) commentOn(added []schema.Column) {
	for _, change := range slices.Concat(a.kept, lists.Map(added, func(c schema.Column) columnChange { return columnChange{after: c} })) {
		if c := change.after; c.Comment != change.before.Comment {
			a.step(false, a.setComment(c.Name, c.Comment), "Sets the comment of %s", c.Name)
		}
	}
	a.commentOnTable()
}

func (a *alteration) commentOnTable() {
	if a.before.Comment != a.t.Comment {
		a.step(false, a.setComment("", a.t.Comment), "Sets the table's comment")
	}
}
