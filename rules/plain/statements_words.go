package plain

import (
	"cmp"
	"slices"

	"dqstudio/rules"
)

func addStatements(g *grammar) {
	addConditions(g)
	conjunction := func(m match) []clause { return append(clauses.all(m), allOf.of(m)...) }
	demands.say(g, `<clause> [$and <allof>]`, conjunction)
	allOf.say(g, `<clause> [$and <allof>]`, conjunction)
	demands.say(g, `[either] <clause> [,] or [else] <clause>`, func(m match) []clause { return []clause{eitherClause(clauses.all(m))} })
	g.phrases["where"] = `$if <supposition> | (for|on|in|among) [$the] <rows>`
	g.phrases["unless"] = `(unless | except (when|if|where)) <supposition> | except [for|on|in] [$the] <rows>`
	where := func(m match) condition {
		if len(suppositions.all(m)) > 0 {
			return suppositions.of(m).condition
		}
		return rowsMeant.of(m)
	}
	statements.say(g, `$where [,|:] [then] <demands>`, func(m match) statement { return provided(where(m), demands.of(m)...) })
	statements.say(g, `$unless [,] <demands>`, func(m match) statement { return provided(where(m).unmet, demands.of(m)...) })
	statements.say(g, `$if <supposition> [,] [then] <demands> [,] (otherwise|else) [,] <demands>`, func(m match) statement {
		branches := demands.all(m)
		return func(s *scene) ([]rules.Rule, error) {
			met, err := where(m)(s)
			if err != nil {
				return nil, err
			}
			var it *operand
			settled := condition(func(*scene) (claim, error) { return met, nil })
			remember := func(s *scene) ([]claim, error) { it = s.it; return nil, nil }
			recall := func(s *scene) ([]claim, error) { s.it = it; return nil, nil }
			return inTurn(provided(settled, append(slices.Clip(branches[0]), remember)...), provided(settled.unmet, append([]clause{recall}, branches[1]...)...))(s)
		}
	})
	statements.say(g, `<clause> [,] $where`, func(m match) statement { return followed(clauses.of(m), where(m)) })
	statements.say(g, `<clause> [,] $unless`, func(m match) statement { return followed(clauses.of(m), where(m).unmet) })
	statements.say(g, `<columns> be (only (required|mandatory) | (required|mandatory) only) $where`, func(m match) statement {
		return provided(where(m), about(saying(given, false), columnLists.of(m)...))
	})
	addConverses(g, where)
	statements.say(g, `only <rows> ($may|$must) (have|carry) [a] <name>`, func(m match) statement {
		return onlyWhere(about(saying(given, false), columnNames.of(m)), rowsMeant.of(m))
	})
	statements.say(g, `(warn [me|us] | flag [it] | reject [it] | fail | alert [me|us] | (raise|give) a (warning|error) | it be a error) ($if <supposition> | [about|on] [$the] <rows>) | [$the] <rows> $forbidden`, func(m match) statement {
		forbidden := provided(nil, func(s *scene) ([]claim, error) {
			if where(m) == nil {
				return nil, errNoMeaning
			}
			c, err := where(m)(s)
			return one(c.not(), err)
		})
		if m.has("warn", "warning") {
			return warning(forbidden)
		}
		return forbidden
	})
	g.phrases["opening"] = `[(also|and|additionally|finally) [,]] [please|pls] [(make sure|be sure|it be (required|expected|important|necessary|mandatory)|ensure|check|verify|validate|assert|confirm|(i|we) expect) [that]]`
	sentences.say(g, `$opening (<demands> | [<demands> [,] (and|but)] <statement> [[,] (and|but) <statement>]) [[,] please | [,] and nothing else] [[,] [OPEN] [as a|just a|only a] (warning|warn) [only] [CLOSE]]`, func(m match) statement {
		if len(demands.all(m)) > 0 && len(statements.all(m)) > 0 {
			return warnedIf(m, afterDemands(demands.of(m), statements.all(m)))
		}
		return warnedIf(m, inTurn(append([]statement{provided(nil, demands.of(m)...)}, statements.all(m)...)...))
	})
}

func warnedIf(m match, st statement) statement {
	if m.has("warn", "warning") {
		return warning(st)
	}
	return st
}

// afterDemands notes the demands that come before a statement, since a condition at its end could
// belong to those too.
func afterDemands(first []clause, rest []statement) statement {
	return func(s *scene) ([]rules.Rule, error) {
		made, err := provided(nil, first...)(s)
		if err != nil || len(made) == 0 {
			return nil, cmp.Or(err, errNoMeaning)
		}
		s.earlier = true
		more, err := inTurn(rest...)(s)
		return append(made, more...), err
	}
}

func addConditions(g *grammar) {
	conditions.say(g, `<clause>`, func(m match) condition { return supposed(clauses.of(m)) })
	suppositions.say(g, `<condition> [[,] (and|or) [if|when] <supposition>]`, func(m match) supposition {
		rest := suppositions.of(m)
		return supposition{append(conditions.all(m), rest.parts...), append(slices.Clip(rest.joiners), m.words...)}
	})
}

// addConverses adds "x may be so only if c", which says that where x is so, c holds.
func addConverses(g *grammar, where func(match) condition) {
	statements.say(g, `<column> ($may only be <quality> | $may be <quality> [,] only | ($must only be|be only) <quality> | ($must be|be) <quality> only |
		be (only (allowed|permitted) | (allowed|permitted) only)) $where`, func(m match) statement {
		state := given
		if len(qualities.all(m)) > 0 {
			state = qualities.of(m)
		}
		return func(s *scene) ([]rules.Rule, error) {
			if state.is(requirement|limiting) || !m.has("can", "may", "allowed", "permitted") && !state.is(presence|absence) {
				return nil, errNoMeaning
			}
			return onlyWhere(about(saying(state, false), columns.of(m)), where(m))(s)
		}
	})
}

func onlyWhere(state clause, where condition) statement {
	return provided(supposed(state), func(s *scene) ([]claim, error) {
		if where == nil {
			return nil, errNoMeaning
		}
		c, err := where(s)
		if err != nil || c.holds == nil {
			return nil, errNoMeaning
		}
		return one(claim{holds: surely(c.holds)}, nil)
	})
}
