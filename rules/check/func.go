// Package check is the catalogue of check functions. Each is declared once, and forms, validation,
// sentences, the reference page and every engine read that declaration.
package check

import (
	"slices"

	"dqstudio/rules"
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
}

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
