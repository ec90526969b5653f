package check

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

var schemaChecks = []*Func{{
	Name: "has_valid_schema", Title: "The table has the expected columns", Group: "Structure", Dimension: rules.Consistency,
	Summary: "The columns and their types are as you list them, or as in another table. If not, all rows fail. Values do not matter.",
	Params: []Param{
		optional("expected_schema", "Expected columns", KindSchema, "Each name with its type, such as: id INT, name STRING."),
		optional(refTable.Name, "Or the same as this table", KindTable, "Use this instead of listing the columns."),
		flag("strict", "Match exactly", false, "Demands the same order and the very same types, and no other columns. Otherwise any number type fits any other, and extra columns pass.").saying(", exactly"),
		optional("columns", "Look only at", KindColumnNames, "The table's other columns are ignored.").orAbsent().advanced().saying(", looking only at {columns}"),
		optional("exclude_columns", "Ignore", KindColumnNames, "These columns of the table are ignored.").orAbsent().advanced().saying(", ignoring {exclude_columns}"),
		refDataFrame,
	},
	wording: wording{"has_invalid_schema", "the table has the columns {expectation}", "the table's columns are not as expected: {=differences}"},
	validate: func(a arguments) rules.Problems {
		return a.needsOne("list the expected columns, or choose a table to compare with", "expected_schema", refTable.Name, refDataFrame.Name)
	},
	ofTable: func(arguments) bool { return true },
	fails:   failsSchema,
}}

// SchemaDDL spells columns as has_valid_schema expects them.
func SchemaDDL(columns []rules.Column) string {
	definitions := make([]string, len(columns))
	for i, column := range columns {
		definitions[i] = sqlexpr.QuoteName(column.Name) + " " + columnDDL(column)
	}
	return strings.Join(definitions, ", ")
}

func columnDDL(column rules.Column) string {
	if column.NotNull {
		return sqlexpr.FormatType(column.Type) + " NOT NULL"
	}
	return sqlexpr.FormatType(column.Type)
}

func failsSchema(b *binder) sqlexpr.Expr {
	expected, _ := sqlexpr.ParseSchema(b.text("expected_schema")) // validated
	if b.other != nil {
		expected = b.other.Columns()
	}
	table := b.planner.Table()
	actual, absent := b.narrowed(table)
	comparison := schemaComparison{strict: b.flag("strict"), reading: table.Reading}
	differences := comparison.differences(expected, actual)
	for _, name := range absent {
		if !slices.ContainsFunc(differences, func(d rules.SchemaDifference) bool { return d.Column == name }) {
			differences = append(differences, rules.SchemaDifference{Column: name, Problem: "is missing"})
		}
	}
	b.test.OfSchema, b.test.Differences = true, differences
	b.tell("differences", sqlexpr.String(DescribeDifferences(differences)))
	return sqlexpr.Bool(len(differences) > 0)
}

// narrowed returns the columns that the rule looks at, and those that it names but the table lacks.
func (b *binder) narrowed(table rules.Table) (columns []rules.Column, absent []string) {
	if !b.has("columns") {
		columns = slices.Clone(table.Columns)
	}
	for _, name := range b.columnNames("columns") {
		if column, ok := table.Column(name); ok {
			columns = append(columns, column)
		} else {
			absent = append(absent, name)
		}
	}
	ignored := b.columnNames("exclude_columns")
	return slices.DeleteFunc(columns, func(c rules.Column) bool { return lists.ContainsFold(ignored, c.Name) }), absent
}

// DescribeDifferences puts the first few differences of a schema into words.
func DescribeDifferences(differences []rules.SchemaDifference) string {
	items := make([]rules.Sentence, len(differences))
	for i, d := range differences {
		items[i] = words(d.Column + " " + d.Problem)
	}
	return listed(items, " and ").String()
}

type schemaComparison struct {
	strict bool
	// reading is set for a text file, whose types can only match by family.
	reading *rules.Reading
}

func (s schemaComparison) differences(expected, actual []rules.Column) (differences []rules.SchemaDifference) {
	place := func(columns []rules.Column, name string) int {
		return slices.IndexFunc(columns, func(c rules.Column) bool { return c.Name == name })
	}
	previous := -1
	for _, want := range expected {
		d := rules.SchemaDifference{Column: want.Name, Expected: columnDDL(want), Problem: "is missing"}
		if i := place(actual, want.Name); i >= 0 {
			d.Actual, d.Problem = columnDDL(actual[i]), s.columnProblem(want, actual[i])
			if d.Problem == "" && s.strict && i < previous {
				d.Problem = "should come after " + actual[previous].Name
			}
			previous = i
		} else if similar, ok := (rules.Table{Columns: actual}).Column(want.Name); ok {
			d.Problem = "is spelled " + similar.Name
		}
		if d.Problem != "" {
			differences = append(differences, d)
		}
	}
	for _, got := range actual {
		if s.strict && place(expected, got.Name) < 0 {
			differences = append(differences, rules.SchemaDifference{Column: got.Name, Actual: columnDDL(got), Problem: "is not expected"})
		}
	}
	return differences
}

func (s schemaComparison) columnProblem(want, got rules.Column) string {
	if s.valuesAllow(want.Type, got.Name) {
		return ""
	}
	exact := s.strict && s.reading == nil
	switch wantType, gotType := sqlexpr.FormatType(want.Type), sqlexpr.FormatType(got.Type); {
	case exact && wantType != gotType, !compatible(want.Type, got.Type):
		return "is " + gotType + " instead of " + wantType
	case exact && want.NotNull && !got.NotNull:
		return "allows missing values"
	case exact && !want.NotNull && got.NotNull:
		return "does not allow missing values"
	}
	return ""
}

// valuesAllow reports whether a column of a text file could as well have been read as another type:
// any column as text, and an empty one as anything.
func (s schemaComparison) valuesAllow(want rules.Type, column string) bool {
	return s.reading != nil &&
		(slices.Contains(s.reading.Empty, column) || want.Kind == rules.TypeString && slices.Contains(s.reading.Inferred, column))
}

func compatible(want, got rules.Type) bool {
	switch {
	case got.Kind == rules.TypeVariant:
		return want.Kind == rules.TypeVariant || want.Kind == rules.TypeStruct || want.Family() == rules.FamilyCollection
	case want.Family() == rules.FamilyNumber || want.Family() == rules.FamilyTime:
		return want.Family() == got.Family()
	case want.Kind != got.Kind:
		return false
	case want.Family() == rules.FamilyCollection:
		return compatible(*want.Element, *got.Element) && (want.Key == nil || compatible(*want.Key, *got.Key))
	}
	return slices.EqualFunc(want.Fields, got.Fields, func(a, b rules.Column) bool { return a.Name == b.Name && compatible(a.Type, b.Type) })
}
