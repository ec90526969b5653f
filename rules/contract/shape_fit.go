package contract

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// fit is a column whose live type admits values that its declared type does not.
type fit struct {
	rules.SchemaDifference
	// condition is the Spark SQL that holds of a value that fits.
	condition string
}

// Fits are the columns of which only the values can tell whether they have their declared types.
type Fits []fit

// wholeBits gives the width of each whole type, without its sign.
var wholeBits = map[rules.TypeKind]int{rules.TypeTinyInt: 7, rules.TypeSmallInt: 15, rules.TypeInt: 31, rules.TypeBigInt: 63}

// Fits lists the columns that match the shape only by their family or in another size.
func (s Shape) Fits(live rules.Table) (fits Fits) {
	for _, want := range s.Columns {
		got, exists := live.Column(want.Name)
		if !exists || len(want.Type.Kinds) == 0 || len((Shape{Columns: []Column{want}, AnyWidth: s.AnyWidth}).Differences(live)) > 0 {
			continue
		}
		if condition := s.fitting(want.Type, got); condition != "" {
			fits = append(fits, fit{rules.SchemaDifference{Column: got.Name, Expected: want.Type.String(), Actual: got.Type.String()}, condition})
		}
	}
	return fits
}

func (s Shape) fitting(want Type, got rules.Column) string {
	value, matches, isNumber := Path{got.Name}.SQL(), slices.Contains(want.Kinds, got.Type.Kind), got.Type.Family() == rules.FamilyNumber
	switch bits, liveBits := wholeBits[want.Kinds[0]], wholeBits[got.Type.Kind]; {
	case !matches && bits > 0 && liveBits > bits:
		return fmt.Sprintf("%s BETWEEN %d AND %d", value, -1<<bits, 1<<bits-1)
	case !matches && bits > 0 && liveBits == 0 && isNumber:
		return fmt.Sprintf("%s %% 1 = 0 AND abs(%[1]s) <= %dD", value, uint64(1)<<bits)
	case !matches && want.is(rules.TypeDate) && got.Type.Family() == rules.FamilyTime:
		return fmt.Sprintf("%s = CAST(%[1]s AS DATE)", value)
	case !s.AnyWidth || want.Size == 0:
	case want.is(rules.TypeString) && got.Type.Family() != rules.FamilyCollection && got.Type.Family() != rules.FamilyOther:
		return fmt.Sprintf("length(CAST(%s AS STRING)) <= %d", value, want.Size)
	case want.is(rules.TypeDecimal) && isNumber && want.Scale <= want.Size && want.Size <= 38 && (want.Size != got.Type.Precision || want.Scale != got.Type.Scale):
		return fmt.Sprintf("%s IS NULL OR (try_cast(%[1]s AS DECIMAL(%d,%d)) = %[1]s) IS TRUE", value, want.Size, want.Scale)
	}
	return ""
}

// SQL is the query whose one value lists, with commas between, how many rows of each column do not fit.
func (fits Fits) SQL() string {
	counts := lists.Map(fits, func(f fit) string { return "CAST(count_if(NOT (" + f.condition + ")) AS STRING)" })
	return Clause{}.Aggregate("concat_ws(',', " + strings.Join(counts, ", ") + ")")
}

// Differences reads that value.
func (fits Fits) Differences(counts string) (differences []rules.SchemaDifference) {
	for i, count := range strings.Split(counts, ",") {
		if count != "0" {
			difference := fits[i].SchemaDifference
			difference.Problem = "does not fit " + difference.Expected + " in " + count + either(count == "1", " row", " rows")
			differences = append(differences, difference)
		}
	}
	return differences
}
