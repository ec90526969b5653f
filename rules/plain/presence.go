package plain

import (
	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

func isNotNull(o operand) claim {
	return claim{sqlexpr.Build("$1 IS NOT NULL", o.sql), checkOn(o, "is_not_null"), checkOn(o, "is_null")}
}

// isGiven counts blank text as missing, as people do.
func isGiven(o operand) claim {
	if o.family != rules.FamilyText {
		return isNotNull(o)
	}
	trimmed := argument("trim_strings", rules.Bool(true))
	return claim{
		sqlexpr.Build("$1 IS NOT NULL AND trim($1) != ''", o.sql),
		checkOn(o, "is_not_null_and_not_empty", trimmed), checkOn(o, "is_null_or_empty", trimmed),
	}
}

func ofAny(sort testSort, apply func(operand) claim) test {
	return test{sort: sort, apply: func(_ *scene, subject operand) (claim, error) { return apply(subject), nil }}
}

var (
	given   = ofAny(presence, isGiven)
	missing = ofAny(absence, func(o operand) claim { return isGiven(o).not() })
	null    = ofAny(absence, func(o operand) claim { return isNotNull(o).not() })
)

// ifGiven lets blank text pass a claim, as a missing value does anyway.
func ifGiven(c claim, subject operand) claim {
	if subject.family != rules.FamilyText {
		return c
	}
	return whereGiven(c, subject)
}

func whereGiven(c claim, subject operand) claim {
	rule, err := c.rule()
	if err != nil {
		return c
	}
	return claim{check: filtered(rule, isGiven(subject).holds)}
}

func addPresence(g *grammar) {
	adjectives.means(g, `required | mandatory | compulsory | obligatory | needed`, ofAny(requirement, isGiven))
	qualities.means(g, `a (required|mandatory) (field|column|value) | a must`, ofAny(requirement, isGiven))
	qualities.means(g, `$given | there | available | defined`, given)
	adjectives.means(g, `non (empty|blank|missing) | nonempty`, given)
	adjectives.means(g, `non null | non-nullable`, ofAny(presence, isNotNull))
	adjectives.means(g, `$absent`, missing)
	adjectives.means(g, `[left] null | nil`, null)
	qualities.means(g, `optional | nullable`, ofAny(absence|requirement, func(operand) claim { return claim{} }))
	qualities.means(g, `[a] empty string | [just|only|all] whitespace [only] | whitespace-only`, ofText(func(o operand) claim {
		return claim{holds: sqlexpr.Build("trim($1) = ''", o.sql), opposite: checkOn(o, "is_not_empty", argument("trim_strings", rules.Bool(true)))}
	}))
	links.say(g, `[$must] [always] be (populated|filled [in]) with <quality>`, func(m match) link {
		return link{test: qualities.of(m), hasVerb: true, hasModal: true, needsValue: true}
	})
	actions.means(g, `(have|contain|hold) (a value | something | data) | exist`, given)
	g.phrases["entries"] = `value | number | entry | cell | amount`
	g.phrases["holds"] = `have | contain | hold | include | allow | accept`
	actions.say(g, `$holds [any|a] <adjective> [$entries]`, func(m match) test {
		return test{sort: adjectives.of(m).sort, apply: func(s *scene, subject operand) (claim, error) {
			if !s.excluding && (m.has("allow", "accept", "include", "any") || adjectives.of(m).is(absence)) {
				return claim{}, errOnlyAllows
			}
			return adjectives.of(m).apply(s, subject)
		}}
	})
	actions.say(g, `$holds only <adjective> $entries`, adjectives.of)
	actions.say(g, `$holds no <adjective> [$entries]`, func(m match) test { return adjectives.of(m).not() })
	qualities.say(g, `<adjective>`, adjectives.of)
}
