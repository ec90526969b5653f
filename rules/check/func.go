// Package check is the catalogue of check functions. Each is declared once, and forms, validation,
// sentences, the reference page and every engine read that declaration.
package check

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Func declares a check function.
type Func struct {
	// Name is the function's name in a checks file.
	Name string
	// Title is what a steward picks, Summary one line that includes what a missing value does, and
	// Group a heading in the picker.
	Title, Summary, Group string
	Dimension             rules.Dimension
	Params                []Param
	// Families lists the column types that it suits; nil means any.
	Families []rules.Family

	wording
	// negated replaces the wording when the argument negate is true, and ofDates when the limit is a date.
	negated, ofDates wording
	// name derives the default name where a template cannot.
	name func(arguments) string
	// validate returns what is wrong between arguments that are each well formed.
	validate func(arguments) rules.Problems
	// ofTable reports whether there is one verdict for the whole table. Nil means never.
	ofTable func(arguments) bool
	// fails returns the condition on which a row fails. NULL is a pass.
	fails func(*binder) sqlexpr.Expr
}

// wording holds templates. {x} is the argument x as written, and {=x} its value in the failing row.
type wording struct {
	// named is DQX's default name, in which {x} is normalised.
	named string
	// says is the rule as a sentence, and message what a failing row is told.
	says, message string
}

var catalogue = slices.Concat(
	missingChecks, listChecks, comparisonChecks, textChecks, timeChecks, keyChecks, identifierChecks,
	codeChecks, jsonChecks, aggregateChecks, trendChecks, schemaChecks, sqlChecks,
)

var (
	numbers        = []rules.Family{rules.FamilyNumber}
	texts          = []rules.Family{rules.FamilyText}
	times          = []rules.Family{rules.FamilyTime}
	textsOrNumbers = []rules.Family{rules.FamilyText, rules.FamilyNumber}
	ordered        = []rules.Family{rules.FamilyNumber, rules.FamilyTime, rules.FamilyText}
	scalars        = []rules.Family{rules.FamilyNumber, rules.FamilyTime, rules.FamilyText, rules.FamilyBoolean}
)

// All returns the catalogue in the picker's order, with each group's functions together.
func All() []*Func { return catalogue }

// Lookup finds a function by name.
func Lookup(name string) (*Func, bool) {
	i := slices.IndexFunc(catalogue, func(f *Func) bool { return f.Name == name })
	if i < 0 {
		return nil, false
	}
	return catalogue[i], true
}

// Suits reports whether the function is worth offering for a column of type t.
func (f *Func) Suits(t rules.Type) bool {
	return f.Families == nil || slices.Contains(f.Families, t.Family())
}

// Param finds a parameter by name.
func (f *Func) Param(name string) (Param, bool) {
	i := slices.IndexFunc(f.Params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		return Param{}, false
	}
	return f.Params[i], true
}
