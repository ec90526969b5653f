package plain

import (
	"slices"

	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

func addProhibitions(g *grammar) {
	g.phrases["none"] = `[there [$must|$may] be] no | there ($mustnot be | be $not) [any|a] | [we] (do not|never) (allow|accept|want) [any] | (reject|disallow|forbid|prevent|flag|catch|(check|look|test) for) [any] | we $mustnot (have|see) [any]`
	clauses.say(g, `(no | none of the) <name> [value] <predicate>`, func(m match) clause { return about(denied(predicates.of(m)), columnNames.of(m)) })
	clauses.say(g, `$none <adjective> [or <adjective>] [[value|entry|date|number] (in|for)] (<column>|<alternatives>) [allowed] |
		<adjective> [or <adjective>] [[value|entry|date|number] (in|for)] <column> $forbidden | <adjective> [value] $forbidden (in|for) <column> |
		no <adjective> [value] (be|be allowed|allowed) (in|for) <column> | <column> : no <adjective> [value] [allowed]`, func(m match) clause {
		return about(noneOf(adjectives.all(m)), append(columns.all(m), columnPicks.of(m)...)...)
	})
	clauses.say(g, `$none <column> <bound> [or <bound>] [allowed] | <column> [that be] <bound> [or <bound>] $forbidden`, func(m match) clause {
		return about(noneOf(lists.Map(bounds.all(m), bound.test)), columns.of(m))
	})
	clauses.say(g, `(it be $not (acceptable|allowed|permitted|ok|valid) for | [we] (do not|never) (allow|want|permit)) <subject> to (be <quality>|<action>) |
		[we] (do not|never) (let <subject> (be <quality>|<action>) | leave <subject> <adjective>) | under no circumstance ($must|$may) <subject> (be <quality>|<action>) |
		[we] (do not|never) (allow|accept|want) <subject> (of|that be) <quality>`, func(m match) clause {
		return about(saying(slices.Concat(qualities.all(m), actions.all(m), adjectives.all(m))[0], true), subjects.of(m))
	})
	clauses.say(g, `$none <column> in the future | <column> in the future $forbidden`, func(m match) clause {
		return about(saying(compared(sqlexpr.OpGreater, now), true), columns.of(m))
	})
	clauses.say(g, `<column> [that be] <quality> $forbidden`, func(m match) clause {
		if qualities.of(m).is(bareValue | requirement) {
			return failing(errNoMeaning)
		}
		return about(saying(qualities.of(m), true), columns.of(m))
	})
	clauses.say(g, `<column> (of|equal to) <values> $forbidden | $none <column> (of|equal to) <values>`, func(m match) clause {
		return about(saying(among(valueLists.of(m), false), true), columns.of(m))
	})
	clauses.say(g, `<values> be $not (allowed|permitted|accepted|[a] valid) [value] [for|in|as] <column>`, func(m match) clause {
		return about(saying(among(valueLists.of(m), false), true), columns.of(m))
	})
}
