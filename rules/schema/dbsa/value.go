package dbsa

import (
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/schema"
)

// value is what a Python expression gives: nil for None, a string, an int64, a float64, a bool,
// a schema.Property, a *schema.PIIClass, a *class, a *module, or one of the types below.
type value any

type list []value

// dict keeps its entries in order. It also holds keyword arguments, and the classes of a PII(...).
type dict []entry

type entry struct {
	key   string
	value value
}

// piiSet is what PII(...) gives.
type piiSet dict

// symbol is a name of dbsa's or Python's own, or of a module that was not supplied, in full.
type symbol string

// generic is a type with its contents in brackets, such as Array[Integer].
type generic struct {
	symbol
	contents list
}

// untyped is Column(...), whose type is in the annotation of the name that it is assigned to.
type untyped arguments

// column is a column, or the type inside one.
type column struct {
	schema.Column
	// class is its own, and innerClass that of anything nested in it.
	class, innerClass *schema.PIIClass
	// order counts the columns that were made before it. size and depth measure its type.
	order, size, depth int
}

// policy is one of the three, by the name of its class.
type policy struct {
	kind string
	schema.Policy
}

// unread is the value of a name whose definition, on that line, could not be read.
type unread struct{ line int }

func (d dict) get(key string) (value, bool) {
	if i := slices.IndexFunc(d, func(e entry) bool { return e.key == key }); i >= 0 {
		return d[i].value, true
	}
	return nil, false
}

// merged keeps the last value of each key, in the place of its first.
func (d dict) merged() (merged dict) {
	places := make(map[string]int, len(d))
	for _, e := range d {
		if i, repeats := places[e.key]; repeats {
			merged[i] = e
		} else {
			places[e.key], merged = len(merged), append(merged, e)
		}
	}
	return merged
}

// own returns the last part of a name of dbsa's, or "" for any other.
func (s symbol) own() string {
	if !strings.HasPrefix(string(s), "dbsa.") {
		return ""
	}
	return s.last()
}

func (s symbol) last() string { return string(s[strings.LastIndex(string(s), ".")+1:]) }

// spell is Python's str of a plain value, with "" for None.
func spell(v value) (string, bool) {
	switch v := v.(type) {
	case nil:
		return "", true
	case string:
		return v, true
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		return rules.Float(v).Text, true
	case bool:
		if v {
			return "True", true
		}
		return "False", true
	}
	return "", false
}
