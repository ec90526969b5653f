package contract

import (
	"slices"
	"strings"

	"dqstudio/rules"
)

// ProblemMissing is the Problem of a difference whose column the table lacks.
const ProblemMissing = "is missing"

// Differences lists where a live table departs from the shape.
func (s Shape) Differences(live rules.Table) []rules.SchemaDifference {
	m := shapeMatch{Shape: s, reading: live.Reading, isFile: live.Format != "table" && live.Format != "view"}
	m.columns(nil, s.Columns, live.Columns)
	if !s.Closed {
		return m.found
	}
	declared := map[string]bool{}
	for _, column := range s.Columns {
		declared[strings.ToLower(rules.Legible(column.Name))] = true
	}
	for _, column := range live.Columns {
		if !declared[strings.ToLower(rules.Legible(column.Name))] {
			m.found = append(m.found, rules.SchemaDifference{Column: column.Name, Actual: column.Type.String(), Problem: "is not in the contract"})
		}
	}
	return m.found
}

type shapeMatch struct {
	Shape
	// reading is set for a text file, whose inferred types can only match by family.
	reading *rules.Reading
	isFile  bool
	found   []rules.SchemaDifference
}

func (m *shapeMatch) columns(parent Path, declared []Column, live []rules.Column) {
	for _, want := range declared {
		got, exists := rules.Table{Columns: live}.Column(want.Name)
		missing := rules.SchemaDifference{Column: parent.With(want.Name).String(), Expected: want.Type.String(), Problem: ProblemMissing}
		switch {
		case exists && m.ExactCase && rules.Legible(got.Name) != rules.Legible(want.Name):
			missing.Problem = "is spelled " + got.Name
			m.found = append(m.found, missing)
		case exists:
			m.column(parent.With(got.Name), want, got.Type)
		case len(parent) == 0 || m.reading == nil: // A JSON file shows only the fields that some row has.
			m.found = append(m.found, missing)
		}
	}
}

func (m *shapeMatch) column(path Path, want Column, got rules.Type) {
	if !m.fits(path, want.Type, got) {
		m.found = append(m.found, rules.SchemaDifference{
			Column: path.String(), Expected: want.Type.String(), Actual: got.String(), Problem: "is " + got.String() + " instead of " + want.Type.String(),
		})
		return
	}
	if element := want.element(); element != nil && got.Element != nil {
		m.column(path.With(Items), *element, *got.Element)
	}
	if got.Kind == rules.TypeStruct {
		m.columns(path, want.fields(), got.Fields)
	}
}

func (m *shapeMatch) fits(path Path, want Type, got rules.Type) bool {
	switch {
	case !want.IsSet(), slices.Contains(want.Kinds, got.Kind), got.Kind == rules.TypeVoid:
		return true
	case len(want.Kinds) == 0:
		return hasPrefix(got, want)
	case m.reading != nil:
		return m.fitsText(path, want, got)
	case m.AnyWidth && m.isFile:
		return want.Family() == rules.FamilyNumber && got.Family() == rules.FamilyNumber &&
			(slices.Contains(wholeKinds, got.Kind) || !slices.Contains(wholeKinds, want.Kinds[0]))
	}
	return false
}

// fitsText is for a file that has no types of its own: any value could as well be text, and an
// empty column anything.
func (m *shapeMatch) fitsText(path Path, want Type, got rules.Type) bool {
	isPlain := got.Family() != rules.FamilyCollection && got.Kind != rules.TypeStruct
	switch {
	case slices.Contains(m.reading.Empty, path[0]):
		return true
	case want.is(rules.TypeString):
		return len(path) == 1 && slices.Contains(m.reading.Inferred, path[0]) || len(path) > 1 && isPlain && got.Family() == rules.FamilyTime
	case want.is(rules.TypeMap):
		return got.Kind == rules.TypeStruct
	case want.Family() == rules.FamilyNumber || want.Family() == rules.FamilyTime:
		return want.Family() == got.Family()
	}
	return got.Kind == rules.TypeString && (want.is(rules.TypeBinary) || want.is(rules.TypeInterval))
}

// hasPrefix reports whether some name of a live type starts with a declared one that is not known.
func hasPrefix(got rules.Type, want Type) bool {
	for name, kinds := range synonyms {
		if kinds[0] == got.Kind && strings.HasPrefix(name, strings.ToLower(want.String())) {
			return true
		}
	}
	return false
}

// Undecided lists the columns whose declared types are unknown and whose live ones are text, which
// is how an engine reads every type that Spark lacks. Such a type is neither right nor wrong.
func (s Shape) Undecided(live rules.Table) (names []string) {
	for _, want := range s.Columns {
		got, exists := live.Column(want.Name)
		if exists && want.Type.IsSet() && len(want.Type.Kinds) == 0 && got.Type.Kind == rules.TypeString && !hasPrefix(got.Type, want.Type) {
			names = append(names, got.Name)
		}
	}
	return names
}
