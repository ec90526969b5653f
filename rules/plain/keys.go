package plain

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// uniqueTogether is the claim that no two rows have the same values in all of some columns.
func uniqueTogether(s *scene, parts ...operand) (claim, error) {
	var names []string
	for _, part := range parts {
		part, err := s.use(part)
		if err != nil {
			return claim{}, err
		} else if part.column == "" {
			return claim{}, refusal("Only a column can be unique.")
		}
		names = append(names, part.column)
	}
	return claim{check: rules.NewRule("is_unique", argument("columns", rules.Texts(names...)))}, nil
}

// uniqueWithin does not take "per order" for "per row" where an order may have several rows.
func uniqueWithin(group []operand, noun string) test {
	return test{sort: uniqueness, apply: func(s *scene, subject operand) (claim, error) {
		ids := s.names[exactName][noun+"id"]
		if noun != "" && len(ids) > 0 && ids[0].Name != subject.column && s.repeats(ids[0].Name, true) {
			return claim{}, refusal("Say “unique per %s”, or just “unique”.", ids[0].Name)
		}
		return uniqueTogether(s, append(slices.Clip(group), subject)...)
	}}
}

// target is another table, and the column in it if one was named.
type target struct {
	name   string
	table  rules.Table
	column string
}

// scanTarget reads customers, customers.id, or the name of a neighbour and then of one of its columns.
func scanTarget(p *parser, at int) (readings []reading) {
	for _, neighbour := range p.Neighbours {
		table := strings.Join(singularWords(neighbour.Table.Name.Table), "")
		for end := at + 1; end <= min(at+5, len(p.tokens)) && (p.tokens[end-1].isWord() || p.tokens[end-1].quoted); end++ {
			key := strings.Join(slices.DeleteFunc(singularWords(p.written(at, end)), func(word string) bool { return word == "table" }), "")
			if key == table {
				readings = append(readings, reading{end, target{neighbour.Name, neighbour.Table, ""}})
			}
			for _, column := range neighbour.Table.Columns {
				name := strings.Join(singularWords(column.Name), "")
				if slices.Contains([]string{table + name, name + "in" + table, name + "of" + table, name + "inthe" + table, name + "ofthe" + table, name + "columnofthe" + table, name + "columnof" + table}, key) {
					readings = append(readings, reading{end, target{neighbour.Name, neighbour.Table, column.Name}})
				}
			}
		}
	}
	return readings
}

func foundIn(other target) test {
	return test{apply: func(s *scene, subject operand) (claim, error) {
		key := other.column
		for _, name := range []string{subject.column, "id", "code"} {
			if column, found := other.table.Column(name); found && key == "" && column.Type.Family() == subject.family {
				key = column.Name
				s.note("It is looked up in " + key + ".")
			}
		}
		if key == "" {
			return claim{}, refusal("Say which column of %s to look in, as in %[1]s.%s.", other.table.Name.Table, other.table.Columns[0].Name)
		}
		check := rules.NewRule("foreign_key", argument("columns", rules.Texts(subject.String())),
			argument("ref_columns", rules.Texts(key)), argument("ref_table", rules.Text(other.name)))
		return claim{check: check, opposite: check.WithArgument("negate", rules.Bool(true))}, nil
	}}
}

func addKeys(g *grammar) {
	g.phrases["overall"] = `(across|in|within|throughout|over) ([the] [whole|entire] (table|dataset|file) | [all] [the] <noun>) | (for|per|to|on) [each|every] <noun>`
	g.phrases["group"] = `(per|within|for|in) [each|every|a|the same|a given] <columns>`
	g.phrases["repeated"] = `duplicated | repeated | reused | a duplicate | used (twice|more than once)`
	unique := func(m match) test { return uniqueWithin(columnLists.of(m), rowNouns.of(m)) }
	repeated := func(m match) test { return test{unique(m).not().apply, uniqueness} }
	adjectives.say(g, `unique | distinct`, unique)
	adjectives.say(g, `duplicate | duplicated | repeated`, repeated)
	qualities.say(g, `(unique|distinct|different) ($overall|$group) | a unique (key|identifier|value)`, unique)
	qualities.say(g, `$repeated [$overall|$group]`, repeated)
	actions.say(g, `(repeat | (appear|occur|show up) (twice|more than once)| (have|contain|allow) [any] repeat) [$overall|$group]`, repeated)
	actions.say(g, `((appear|occur) (only once|once|at most once|exactly once) | only (appear|occur) once | (have|contain) no repeat | be used only once | only be used once) [$overall|$group]`, func(m match) test {
		return test{unique(m).apply, uniqueness | limiting}
	})
	actions.say(g, `uniquely identify [a|each|every|the] <noun>`, unique)

	together := func(parts func(match) []operand) func(match) clause {
		return func(m match) clause {
			return func(s *scene) ([]claim, error) {
				if noun := rowNouns.of(m); noun != "" && s.repeats(noun+"_id", true) {
					return nil, errNoMeaning // "no two customers", in a table that has many rows for each
				}
				return one(uniqueTogether(s, parts(m)...))
			}
		}
	}
	g.phrases["isunique"] = `[[$must] [always] be] (unique|distinct) | $mustnot (repeat | be $repeated | (appear|occur) (twice|more than once)) | be $not $repeated |
		[$must|$may] ((appear|occur) (only|at most|exactly) once | only (appear|occur) once)`
	g.phrases["pair"] = `combination | pair | combo | composite key`
	clauses.say(g, `[the|each|every] $pair [of] (<columns> | OPEN <columns> CLOSE) $isunique | [the|each|every] (<columns> | OPEN <columns> CLOSE) $pair $isunique |
		OPEN <column> , <columns> CLOSE $isunique | <columns> [,] (together|combined|in combination|taken together) [,] $isunique | together [,] <columns> $isunique |
		<columns> $isunique (together | in combination | as a (pair|combination)) | <columns> [together] [$must] (uniquely identify|identify) [a|each|every|the] <noun> |
		<columns> [together] [$must] (form|make) a unique (key|$pair) | [there [$must] be] [only|at most|exactly|just] one <noun> (per|for each) <columns> |
		no (two|2) <noun> [$must|$may] [ever] (have|share) [the same|a] <columns> | (two|2) <noun> $mustnot (have|share) [the same|a] <columns> |
		(we|there) $mustnot (have|see|be) (the same <columns> (twice|more than once) | (two|2) <noun> with the same <columns>) |
		the same <columns> $mustnot (appear|occur|be used) (twice|more than once) | <noun> $mustnot share [a|the same] <columns> |
		[there [$must] be] no (two|2) <noun> with the same <columns> | no (two|2) <columns> [$must|$may] be $same |
		[there [$must] be] no (duplicate|repeated) <columns> $pair | unique [key|constraint] (on|by|:) (<columns> | OPEN <columns> CLOSE) | <noun> [$must] be unique (on|by) (<columns> | OPEN <columns> CLOSE) |
		[there [$must] be] no (duplicate|repeated) ($pair of | <noun> (for|per|by|on|with) [the same]) <columns>`,
		together(func(m match) []operand { return append(columns.all(m), columnLists.of(m)...) }))
	clauses.say(g, `(each|every) <noun> [$must|$may] ((appear|occur) (only|at most|exactly) once | only (appear|occur) once)`, func(m match) clause {
		return func(s *scene) ([]claim, error) {
			ids := s.names[exactName][rowNouns.of(m)+"id"]
			if len(ids) != 1 {
				return nil, errNoMeaning
			}
			return []claim{{check: rules.NewRule("is_unique", argument("columns", rules.Texts(ids[0].Name)))}}, nil
		}
	})
	clauses.say(g, `<column> (+|plus) <column> $isunique`, together(columns.all))
	clauses.say(g, `<columns> [together] ([$must] be|form|make up) [the|a] [composite] primary key | [the] primary key (be|:) (<columns> | OPEN <columns> CLOSE)`, func(m match) clause {
		return func(s *scene) ([]claim, error) {
			key, err := uniqueTogether(s, columnLists.of(m)...)
			if err != nil {
				return nil, err
			}
			return append(lists.Map(columnLists.of(m), isNotNull), key), nil
		}
	})

	targets.scan(g, scanTarget)
	found := func(m match) test { return foundIn(targets.of(m)) }
	actions.say(g, `((exist|appear) (in|as) | reference | (refer|point|belong|correspond|link) to | match | come from) [a|the] [existing|valid|real|known] [(row|record|entry|<noun>) in [the]] <target>`, found)
	qualities.say(g, `([found|present|listed] in | a foreign key (to|into)) [the] <target> | a (known|existing) <target>`, found)
}

func one(c claim, err error) ([]claim, error) { return []claim{c}, err }
