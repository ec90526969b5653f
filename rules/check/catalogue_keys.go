package check

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const keyGroup = "Keys and other tables"

var keyChecks = []*Func{
	{
		Name: "is_unique", Title: "Is unique", Group: keyGroup, Dimension: rules.Uniqueness,
		Summary: "No two rows share the value, or the combination of values. Every row of a repeat fails; a missing value passes.",
		Params: []Param{
			required("columns", "Columns", KindColumnNames, "With several, their combination must be unique."),
			flag("nulls_distinct", "Let missing values repeat", true, "Turn this off to treat two missing values as a repeat.").saying(", counting missing values as repeats"),
			rowFilter,
		},
		wording: wording{says: "no two rows have the same {columns}", message: "another row has the same {columns}: {=columns}"},
		name: func(a arguments) string {
			if len(a.value("columns").Items) > 1 {
				return normalName("struct_"+a.bareNames("columns")) + "_is_not_unique"
			}
			return normalName(a.bareNames("columns")) + "_is_not_unique"
		},
		fails: func(b *binder) sqlexpr.Expr {
			b.judgeMeasured()
			return b.planner.Repeats(Key{b.exprs("columns"), !b.flag("nulls_distinct")}, b.measured())
		},
	},
	{
		Name: "foreign_key", Title: "Exists in another table", Group: keyGroup, Dimension: rules.Consistency,
		Summary: "The value is found in a column of another table. A missing value passes.",
		Params: []Param{
			required("columns", "Columns", KindColumns, "The values to look up."),
			refTable,
			required("ref_columns", "Its columns", KindColumns, "Where to look them up, in the same order.").ofReference(),
			refDataFrame,
			negate("Must not exist", "Fail the values that are found instead."),
			flag("null_safe", "Look up missing values too", false, "A missing value must then be missing in the other table as well.").advanced().saying(", missing values included"),
			rowFilter,
		},
		wording:  wording{says: "{columns} can be found in {ref_columns} of {reference}", message: "{reference} has no row with {=columns} in {ref_columns}"},
		negated:  wording{says: "{columns} cannot be found in {ref_columns} of {reference}", message: "{reference} has a row with {=columns} in {ref_columns}, which it must not"},
		name:     foreignKeyName,
		validate: validateForeignKey,
		fails: func(b *binder) sqlexpr.Expr {
			b.judgeMeasured()
			nullSafe := b.flag("null_safe")
			ours, theirs := b.aligned("columns", "ref_columns")
			lacks := b.planner.Lacks(b.other, theirs, Key{ours, nullSafe})
			return sqlexpr.And(Key{b.exprs("columns"), nullSafe}.Complete(), b.negatable(lacks))
		},
	},
	{
		Name: "compare_datasets", Title: "Matches another table, row by row", Group: keyGroup, Dimension: rules.Accuracy,
		Summary: "Each row has a partner in another table, with the same values in the columns that both have. Two missing values match.",
		Params: []Param{
			required("columns", "Key columns", KindColumnNames, "The columns that identify a row."),
			refTable,
			required("ref_columns", "Its key columns", KindColumnNames, "The same key in the other table, in the same order.").ofReference(),
			refDataFrame,
			flag("check_missing_records", "Report rows that only the other table has", false, "Each is added to the result as a failing row.").saying(", and none of its rows is missing here"),
			optional("exclude_columns", "Columns to leave out", KindColumnNames, "These are not compared.").orAbsent().saying(", apart from {exclude_columns}"),
			flag("null_safe_row_matching", "Missing keys match each other", true, "Turn this off to fail every row with a missing key.").advanced(),
			flag("null_safe_column_value_matching", "A missing value differs from a present one", true, "Turn this off to skip a column where either side is missing.").advanced(),
			absTolerance, relTolerance, rowFilter,
		},
		wording: wording{says: "each row matches the row of {reference} with the same {columns}", message: "the row with {columns} {=columns} {=difference} {reference}"},
		name: func(a arguments) string {
			return normalName("datasets_diff_pk_" + a.bareNames("columns") + "_ref_" + a.bareNames("ref_columns"))
		},
		validate: func(a arguments) rules.Problems {
			return slices.Concat(a.needsReference(), a.needsPairs("columns", "ref_columns"))
		},
		fails: failsComparison,
	},
}

func foreignKeyName(a arguments) string {
	ours, theirs := a.value("columns").Strings(), a.value("ref_columns").Strings()
	side := func(columns []string) string {
		if len(columns) == 1 && !a.flag("null_safe") {
			return columnName(columns[0])
		} else if len(columns) == 1 {
			return normalName(keptName(columns[0]))
		}
		var fields []string
		for i, column := range columns[:min(len(columns), len(ours))] {
			fields = append(fields, column+" as "+ours[i])
		}
		return normalName("struct(" + strings.Join(fields, ", "))
	}
	if a.flag("negate") {
		return side(ours) + "_exists_in_ref_" + side(theirs)
	}
	return side(ours) + "_not_exists_in_ref_" + side(theirs)
}

func validateForeignKey(a arguments) rules.Problems {
	problems := slices.Concat(a.needsReference(), a.needsPairs("columns", "ref_columns"))
	if len(a.value("columns").Items) == 1 && !a.flag("null_safe") {
		return problems
	}
	for _, name := range []string{"columns", "ref_columns"} {
		for _, item := range a.value(name).Items {
			if !isPhrase(item.Text) && rules.JoinName(rules.SplitName(item.Text)...) != item.Text && !strings.HasPrefix(item.Text, "`") {
				return append(problems, problem(argumentField(name), "%s must be a plain column when the key has several parts or missing values are looked up", item.Text)...)
			}
		}
	}
	return problems
}

// aligned returns the two sides of a key in types that can be compared. Where one side is text and
// the other is not, the text is converted.
func (b *binder) aligned(ourName, theirName string) (ours, theirs []sqlexpr.Expr) {
	ours, theirs = b.exprs(ourName), b.exprs(theirName)
	for i := range ours {
		ourType := b.typeOf(ours[i])
		theirType, _ := b.other.Type(theirs[i])
		switch {
		case !canCompare(ourType, theirType):
			b.complain(argumentField(theirName), "%s holds %s, which cannot be compared with %s", sqlexpr.Format(theirs[i]), familyNoun(theirType), familyNoun(ourType))
		case ourType.Kind == rules.TypeString && theirType.Kind != rules.TypeString && theirType.Kind != rules.TypeVoid:
			ours[i] = b.converted(ourName, ours[i], keyType(theirType))
		case theirType.Kind == rules.TypeString && ourType.Kind != rules.TypeString && ourType.Kind != rules.TypeVoid:
			b.cautionOfText(theirName, ourType)
			cast := &sqlexpr.Cast{X: theirs[i], To: keyType(ourType), Try: true}
			// Text that does not convert must not pass for a missing value.
			b.other = b.other.Where(sqlexpr.Build("$1 IS NULL OR $2 IS NOT NULL", theirs[i], cast))
			theirs[i] = cast
		}
	}
	return ours, theirs
}

// keyType is what Spark casts text to when it meets a value of type t.
func keyType(t rules.Type) rules.Type {
	switch {
	case IsWhole(t):
		return rules.Type{Kind: rules.TypeBigInt}
	case t.Family() == rules.FamilyNumber:
		return rules.Type{Kind: rules.TypeDouble}
	}
	return t
}
