package plain

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// vocabulary is what words can refer to: a table's columns, their values, and its neighbours.
type vocabulary struct {
	Setting
	// names holds the columns that each key may mean, from the surest sort of key to the least sure.
	names [3]map[string][]rules.Column
	// nouns are the words for one of the table's rows.
	nouns    map[string]bool
	profiles map[string]rules.ColumnProfile
}

const (
	exactName = iota
	respelledName
	shortenedName
)

var (
	abbreviations = map[string]string{
		"qty": "quantity", "amt": "amount", "no": "number", "num": "number", "nr": "number", "nbr": "number", "addr": "address", "desc": "description",
		"cust": "customer", "pct": "percent", "percentage": "percent", "dt": "date", "identifier": "id", "dob": "birth date", "birthdate": "birth date",
		"birthday": "birth date", "tel": "phone", "telephone": "phone", "lat": "latitude", "lon": "longitude", "lng": "longitude", "acct": "account",
		"txn": "transaction", "dept": "department", "emp": "employee", "temp": "temperature", "dep": "departure", "arr": "arrival", "dest": "destination",
		"postcode": "postal code", "zipcode": "zip code", "surname": "last name", "ref": "reference", "expiration": "expiry", "min": "minimum", "max": "maximum",
	}
	timeEndings = wordSet("at on date time timestamp ts datetime")
	// plainEndings can be left off a name without changing what it is about.
	plainEndings = wordSet("id code number address name flag amount percent kg g cm mm km usd eur gbp year day minute c f celsius ms second sec cent")
	// familyEndings can be put after any name of a family, as in "battery level".
	familyEndings = map[rules.Family][]string{
		rules.FamilyNumber: {"level", "score", "amount", "figure"}, rules.FamilyText: {"code", "name", "text", "label"}, rules.FamilyBoolean: {"flag"},
	}
	// addedEndings can be put after one, as in "phone number".
	addedEndings = map[string][]string{
		"phone": {"number"}, "mobile": {"number"}, "email": {"address"}, "ip": {"address"}, "zip": {"code"}, "country": {"code"}, "currency": {"code"},
		"language": {"code"}, "state": {"code"}, "sku": {"code"}, "total": {"amount"}, "discount": {"amount"}, "tax": {"amount"},
	}
)

func newVocabulary(setting Setting) *vocabulary {
	v := &vocabulary{Setting: setting, nouns: wordSet("row record entry everyone person"), profiles: map[string]rules.ColumnProfile{}}
	for _, c := range setting.Profile.Columns {
		v.profiles[c.Name] = c
	}
	if words := singularWords(setting.Table.Name.Table); len(words) > 0 {
		v.nouns[strings.Join(words, " ")], v.nouns[words[len(words)-1]] = true, true
	}
	for i := range v.names {
		v.names[i] = map[string][]rules.Column{}
	}
	for i, column := range setting.Table.Columns {
		if words := singularWords(column.Name); len(words) == 2 && words[1] == "id" && (i == 0 || v.profiles[column.Name].Present > 0) && !v.repeats(column.Name, i == 0) {
			v.nouns[words[0]] = true
		}
		v.learn(column)
	}
	return v
}

// repeats reports whether a column's values are shared by rows. A lenient answer overlooks a few faults.
func (v *vocabulary) repeats(column string, lenient bool) bool {
	c := v.profiles[column]
	return c.Distinct < c.Present && (!lenient || c.Distinct*10 < c.Present*7)
}

func singularWords(text string) []string { return lists.Map(rules.NameWords(text), rules.Singular) }

func (v *vocabulary) learn(column rules.Column) {
	add := func(sureness int, key string) {
		if known := v.names[sureness][key]; key != "" && (len(known) == 0 || known[len(known)-1].Name != column.Name) {
			v.names[sureness][key] = append(known, column)
		}
	}
	words := singularWords(column.Name)
	if add(exactName, strings.Join(words, "")); len(words) == 0 {
		return
	}
	words = spelledOut(words)
	last, head := words[len(words)-1], words[:len(words)-1]
	add(respelledName, looseKey(words))
	add(shortenedName, stemmedKey(words))
	for _, ending := range addedEndings[last] {
		add(respelledName, looseKey(append(slices.Clip(words), ending)))
	}
	for _, ending := range familyEndings[column.Type.Family()] {
		add(shortenedName, stemmedKey(append(slices.Clip(words), ending)))
	}
	if column.Type.Family() == rules.FamilyTime {
		if !timeEndings[last] {
			head = words
		}
		for _, ending := range []string{"date", "time", "timestamp"} {
			if len(head) > 0 {
				add(shortenedName, stemmedKey(append(slices.Clip(head), ending)))
			}
		}
	}
	if plainEndings[last] && !v.nouns[strings.Join(head, " ")] || last == "at" || last == "on" {
		add(shortenedName, stemmedKey(head))
	}
	for i := 1; i < len(words); i++ {
		if rest := words[i:]; v.nouns[strings.Join(words[:i], " ")] || i == 1 && (words[0] == "is" || words[0] == "ha") {
			add(respelledName, looseKey(rest))
		} else if len(rest) > 1 || !plainEndings[last] && !timeEndings[last] && !structural[last] {
			add(shortenedName, stemmedKey(rest))
		}
	}
}

func spelledOut(words []string) (full []string) {
	for _, word := range words {
		if long, found := abbreviations[word]; found {
			word = long
		}
		full = append(full, strings.Fields(word)...)
	}
	return full
}

// looseKey is the same for "date of birth" and birth_date.
func looseKey(words []string) string {
	if of := slices.Index(words, "of"); of > 0 && of < len(words)-1 {
		words = slices.Concat(words[of+1:], words[:of])
	}
	return strings.Join(words, "")
}

// stemmedKey is also the same for "shipping date" and ship_date.
func stemmedKey(words []string) string { return looseKey(lists.Map(words, stem)) }

func stem(word string) string {
	for _, ending := range []string{"ment", "ing", "ion", "ed", "y", "e"} {
		if cut, found := strings.CutSuffix(word, ending); found && len(cut) > 3 {
			if cut[len(cut)-1] == cut[len(cut)-2] {
				cut = cut[:len(cut)-1]
			}
			return cut
		}
	}
	return word
}

// named returns the column that some tokens name. If they could name several, it has a fault.
func (p *parser) named(from, to int) (operand, bool) {
	text := p.written(from, to)
	if to == from+1 && p.tokens[from].quoted {
		text = p.tokens[from].text
	}
	if column, found := p.Table.Column(text); found {
		return p.columnOperand(column), true
	}
	if slices.ContainsFunc(p.tokens[from:to], func(t token) bool { return !t.isWord() }) || to == from+1 && structural[p.wordAt(from)] {
		return operand{}, false
	}
	words := slices.Concat(lists.Map(p.tokens[from:to], func(t token) []string { return singularWords(t.text) })...)
	for sureness, key := range []string{strings.Join(words, ""), looseKey(spelledOut(words)), stemmedKey(spelledOut(words))} {
		if found := p.names[sureness][key]; len(found) > 1 {
			return operand{fault: refusal("“%s” could be %s. Use the column's own name.", text,
				strings.Join(lists.Map(found, func(c rules.Column) string { return c.Name }), " or "))}, true
		} else if len(found) == 1 {
			column := p.columnOperand(found[0])
			if sureness == shortenedName {
				column.note = "“" + text + "” was read as " + found[0].Name + "."
			}
			return column, true
		}
	}
	return operand{}, false
}

func (v *vocabulary) columnOperand(column rules.Column) operand {
	return operand{sql: sqlexpr.Column(column.Name), family: column.Type.Family(), kind: column.Type.Kind, column: column.Name}
}

var (
	numberPattern = regexp.MustCompile(`^-?9+(\.9+)?$`)
	timePattern   = regexp.MustCompile(`^9999-99-99([ A]99:99.*)?$`)
)

// comparable lets a column be compared as numbers or dates if it is text only because of a few bad values.
func (v *vocabulary) comparable(o operand) operand {
	text := v.profiles[o.column].Text
	if text == nil {
		return o
	}
	var numbers, times int64
	for _, pattern := range text.Patterns {
		if numberPattern.MatchString(pattern.Value) {
			numbers += pattern.Rows
		} else if timePattern.MatchString(pattern.Value) {
			times += pattern.Rows
		}
	}
	switch most := text.PatternRows * 3 / 4; {
	case numbers > most:
		o.family, o.kind = rules.FamilyNumber, rules.TypeDouble
	case times > most && len(text.Patterns[0].Value) == len(time.DateOnly):
		o.family, o.kind = rules.FamilyTime, rules.TypeDate
	case times > most:
		o.family, o.kind = rules.FamilyTime, rules.TypeTimestamp
	default:
		return o
	}
	o.sql = &sqlexpr.Cast{X: o.sql, To: rules.Type{Kind: o.kind}, Try: true}
	return o
}

func addColumns(g *grammar) {
	const longestName = 12
	columnNames.scan(g, func(p *parser, at int) (readings []reading) {
		for end := at + 1; end <= min(at+longestName, len(p.tokens)); end++ {
			if column, found := p.named(at, end); found {
				readings = append(readings, reading{end, column})
			}
		}
		return readings
	})
	rowNouns.scan(g, func(p *parser, at int) (readings []reading) {
		for end := at + 1; end <= min(at+3, len(p.tokens)); end++ {
			if noun := strings.Join(lists.Map(p.tokens[at:end], func(t token) string { return t.word }), " "); p.nouns[noun] {
				readings = append(readings, reading{end, noun})
			}
		}
		return readings
	})
	columns.say(g, `[$the] [(value|entry) (in|of|for) [the]] [<noun>] [column|field] <name> [column|field] [value|reading] [(of|for|on|in) [$the] <noun>]`, columnNames.of)
	columnLists.say(g, `<column> [(,|[,] and) <columns>]`, func(m match) []operand { return append(columns.all(m), columnLists.of(m)...) })
	columnPicks.say(g, `<column> (, <alternatives> | [,] (or|nor|and/or) (<column>|<alternatives>))`, func(m match) []operand {
		return append(columns.all(m), columnPicks.of(m)...)
	})
}
