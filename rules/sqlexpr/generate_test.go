//go:build cgo

package sqlexpr_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// generated is an expression, and those inside it that are more than a leaf.
type generated struct {
	sql    string
	inside []string
}

type generator struct {
	*rand.Rand
	kinds         []string
	leaves, forms map[string][]string
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), leaves: map[string][]string{}, forms: map[string][]string{}}
	var kind string
	for _, line := range lines("expressions.txt") {
		if heading, ok := strings.CutPrefix(line, "= "); ok {
			var leaves string
			kind, leaves, _ = strings.Cut(heading, ": ")
			g.kinds, g.leaves[kind] = append(g.kinds, kind), strings.Split(leaves, separator)
		} else {
			g.forms[kind] = append(g.forms[kind], line)
		}
	}
	return g
}

func (g *generator) pick(options []string) string { return options[g.IntN(len(options))] }

var slot = regexp.MustCompile(`\{[a-z]+\}`)

// fill gives each slot of a form a leaf or, while depth lasts, perhaps another form.
func (g *generator) fill(form string, depth int) (e generated) {
	e.sql = slot.ReplaceAllStringFunc(form, func(name string) string {
		kind := strings.Trim(name, "{}")
		if depth == 0 || len(g.forms[kind]) == 0 || g.IntN(3) == 0 {
			leaf := g.pick(g.leaves[kind])
			if strings.HasPrefix(leaf, "-") || strings.HasPrefix(leaf, "INTERVAL") {
				return "(" + leaf + ")"
			}
			return leaf
		}
		inner := g.fill(g.pick(g.forms[kind]), depth-1)
		e.inside = append(append(e.inside, inner.inside...), inner.sql)
		return "(" + inner.sql + ")"
	})
	return e
}

// regex makes up a Java regular expression.
func (g *generator) regex(depth int) (pattern string) {
	for range 1 + g.IntN(3) {
		atom := g.pick(strings.Fields(`a a b B . \w \d \s \S [a-c] [^a] [^\s\d] \p{Lu} é \n -`))
		switch choice := g.IntN(10); {
		case choice == 0:
			pattern += g.pick(strings.Fields(`^ $ $ \b \z (?=a) (?!\w) (?<!b)`))
			continue
		case choice < 3 && depth > 0:
			atom = g.pick([]string{"(", "(?:"}) + g.regex(depth-1) + g.pick([]string{"", "|" + g.regex(depth-1)}) + ")"
		}
		pattern += atom + g.pick([]string{"", "", "", "", "*", "+", "?", "{2}", "{1,2}", "+?", "*+"})
	}
	return pattern
}

// expressions has every listed pattern and path, made-up patterns, every form with leaves, and nested forms.
func (g *generator) expressions(nested int) (all []generated) {
	var forms []string
	for _, kind := range g.kinds {
		forms = append(forms, g.forms[kind]...)
	}
	for _, regex := range g.leaves["regex"] {
		all = append(all, generated{sql: "s RLIKE " + regex})
	}
	for _, pattern := range g.leaves["pattern"] {
		all = append(all, generated{sql: "try_to_timestamp(ps, " + pattern + ")"})
	}
	for _, path := range g.leaves["path"] {
		all = append(all, generated{sql: "get_json_object(js, " + path + ")"})
	}
	for range nested / 4 {
		use := g.pick([]string{"s RLIKE %s", "s RLIKE %s", "regexp_replace(s, %s, '<$0>')", "regexp_extract(s, %s, 0)", "split(s, %s)"})
		all = append(all, generated{sql: fmt.Sprintf(use, "r'"+g.pick([]string{"", "", "", "(?i)", "(?m)", "(?s)"})+g.regex(2)+"'")})
	}
	for _, form := range forms {
		all = append(all, g.fill(form, 0))
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return !slot.MatchString(form) })
	for range nested {
		all = append(all, g.fill(g.pick(forms), 1+g.IntN(2)))
	}
	return all
}
