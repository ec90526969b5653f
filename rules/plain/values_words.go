package plain

import (
	"strings"

	"dqstudio/rules"
)

func anyCase(t test) test {
	return test{sort: t.sort, apply: func(s *scene, subject operand) (claim, error) {
		c, err := t.apply(s, subject)
		if !strings.HasSuffix(c.check.Function(), "in_list") {
			return c, errNoMeaning
		}
		return claim{check: c.check.WithArgument("case_sensitive", rules.Bool(false)), opposite: c.opposite.WithArgument("case_sensitive", rules.Bool(false))}, err
	}}
}

func addValues(g *grammar) {
	valueLists.scan(g, scanValues)
	g.phrases["list"] = `[:] (<values> | OPEN <values> CLOSE)`
	g.phrases["anycase"] = `[,] [OPEN] (case-insensitive | case insensitive | ignoring case | in any case | regardless of case) [CLOSE]`
	g.phrases["oneof"] = `(one|any) of [the following|these] [value|option] | among | (limited|restricted) to | (one|any) of the (allowed|following) value | (chosen|picked|taken|selected|drawn) from | in [the (list|set) [of]]`
	listed := func(announced bool) func(match) test {
		return func(m match) test {
			list := valueLists.of(m)
			if m.has("in") && !m.has("(", "list", "set", "any") && len(list.items) == 1 && !list.items[0].quoted {
				return refused(errNoMeaning) // "in euros", "in stock"
			}
			t := among(list, announced)
			if m.has("case", "case-insensitive") {
				return anyCase(t)
			}
			return t
		}
	}
	qualities.say(g, `[either] <values> [only] [$anycase]`, listed(false))
	qualities.say(g, `(= | equal to | set to | exactly | marked [as] | [only] ever) [either] <values>`, func(m match) test { return among(valueLists.of(m), false).introduced() })
	actions.say(g, `(equal [to]|say|read) [either] <values>`, func(m match) test { return among(valueLists.of(m), false).introduced() })
	qualities.say(g, `(!= | different from) <values>`, func(m match) test { return excluded(among(valueLists.of(m), false).introduced()) })
	qualities.say(g, `$oneof $list [only] [$anycase]`, listed(true))
	qualities.say(g, `(none of [the following|these] | anything (but|except) | [anything] other than) $list`, func(m match) test {
		return test{excluded(among(valueLists.of(m), m.has("none"))).apply, limiting}
	})
	actions.say(g, `(take|have|hold|contain|use|accept|allow) [only] ([one of] (the [following]|these) value|one of [the following]|value) $list`, listed(true))
	actions.say(g, `(take|accept|allow) [only] <values>`, listed(true))
}

// excluded is the opposite of a list, whose values need not be in the data.
func excluded(t test) test {
	return test{apply: func(s *scene, subject operand) (claim, error) {
		s.excluding = !s.excluding
		defer func() { s.excluding = !s.excluding }()
		return t.not().apply(s, subject)
	}}
}

// introduced is a list of values that has words of its own before it.
func (t test) introduced() test { return test{t.apply, t.sort &^ bareValue} }
