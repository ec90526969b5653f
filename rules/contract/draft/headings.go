package draft

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
)

// Meaning is what a column of a data dictionary says.
type Meaning string

// The meanings that the dictionary's reader gives special treatment.
const (
	MeansTable  Meaning = "table"
	MeansColumn Meaning = "column"
)

// Meanings lists what a heading can mean, with the headings that usually do, the likeliest first.
var Meanings = []struct {
	Meaning
	Label    string
	headings string
}{
	{MeansColumn, "Column name", "columnname fieldname variablename attributename column field variable attribute dataelement element name"},
	{MeansTable, "Table name", "tablename table entity dataset object"},
	{"type", "Type", "datatype type fieldtype columntype"},
	{"description", "Description", "description definition columndescription fielddescription comment meaning label notes"},
	{"required", "Required (yes or no)", "required mandatory notnull isrequired"},
	{"nullable", "May be empty (yes or no)", "nullable isnullable null nulls allownull allownulls allowsnulls nullallowed nullsallowed optional"},
	{"unique", "Unique (yes or no)", "unique isunique"},
	{"key", "Primary key", "primarykey pk key isprimarykey"},
	{"values", "Allowed values", "allowedvalues validvalues permittedvalues acceptedvalues possiblevalues values enum codes"},
	{"min", "Lowest value", "min minimum minvalue minimumvalue"},
	{"max", "Highest value", "max maximum maxvalue maximumvalue"},
	{"length", "Greatest length", "maxlength maximumlength length size charactermaximumlength"},
	{"pattern", "Pattern", "pattern regex regularexpression"},
	{"references", "Refers to (table.column)", "references foreignkey fk refersto"},
	{"pii", "Personal data", "pii personaldata classification sensitivity sensitive"},
}

// Headings says which heading of a dictionary has each meaning.
type Headings map[Meaning]string

var (
	remark     = regexp.MustCompile(`\(.*\)`)
	notALetter = regexp.MustCompile(`[^a-z]`)
)

// Guess proposes the meaning of each heading that has a usual name, for a person to confirm.
func Guess(headings []rules.Column) Headings {
	guessed := Headings{}
	for _, meaning := range Meanings {
		for usual := range strings.FieldsSeq(meaning.headings) {
			i := slices.IndexFunc(headings, func(heading rules.Column) bool {
				return notALetter.ReplaceAllString(remark.ReplaceAllString(strings.ToLower(heading.Name), ""), "") == usual
			})
			if i >= 0 {
				guessed[meaning.Meaning] = headings[i].Name
				break
			}
		}
	}
	return guessed
}
