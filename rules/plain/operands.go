package plain

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// operand is something that has a value: a column, a number, a date, or a sum of such things.
type operand struct {
	sql    sqlexpr.Expr
	family rules.Family
	kind   rules.TypeKind
	// column is set if the operand is just that column.
	column string
	// amount and unit are those of a number that was written out.
	amount *big.Rat
	unit   string
	// from and until are those of a written date: a day, a month or a year. For a moment they are equal.
	from, until time.Time
	// isIt stands for what the sentence was last about, and isNow for the clock.
	isIt, isNow bool
	// note says how a name was read. fault says why the operand cannot be used.
	note  string
	fault error
}

func (o operand) String() string { return cmp.Or(o.column, sqlexpr.Format(o.sql)) }

func (o operand) isConstant() bool { return o.amount != nil || !o.from.IsZero() }

var (
	numberText    = regexp.MustCompile(`^([-−+]?)([$€£]?)((?:\d[\d,]*)?\.?\d+)([kK%]?)$`)
	groupedByDots = regexp.MustCompile(`^[1-9]\d{0,2}\.\d00$`)
	numberWords   = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
	roundWords    = map[string]int64{"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
	multipliers   = map[string]int64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
	// units gives each unit one name.
	units = map[string]string{
		"character": "character", "digit": "digit", "percent": "%", "%": "%", "dollar": "money", "euro": "money", "usd": "money", "eur": "money", "gbp": "money", "cent": "cent",
		"second": "second", "sec": "second", "ms": "ms", "minute": "minute", "min": "minute", "hour": "hour", "day": "day", "week": "week", "month": "month", "year": "year",
		"kg": "kg", "kilogram": "kg", "kilo": "kg", "g": "g", "gram": "g", "lb": "lb", "mm": "mm", "cm": "cm", "m": "m", "meter": "m", "metre": "m", "km": "km", "mile": "mile",
		"bpm": "bpm", "mmhg": "mmhg", "ml": "ml", "mg": "mg", "litre": "l", "liter": "l", "mph": "mph", "km/h": "kmh", "kwh": "kwh", "inche": "inch", "feet": "ft", "pound": "pound",
		"degree": "degree", "°": "degree", "°c": "degree", "°f": "degree", "celsiu": "degree", "unit": "count", "item": "count", "point": "count", "star": "count",
	}
)

func constant(amount *big.Rat, unit string) operand {
	digits, _ := amount.FloatPrec()
	sql, err := sqlexpr.Number(amount.FloatString(digits))
	return operand{sql: sql, family: rules.FamilyNumber, amount: amount, unit: unit, fault: err}
}

func whole(n int64) operand { return constant(big.NewRat(n, 1), "") }

// scanNumber reads 1,200.50, $5, 10k, 15%, "three" or "2 million", and then any unit.
func scanNumber(p *parser, at int) []reading {
	amount, unit, word := new(big.Rat), "", p.wordAt(at)
	if parts := numberText.FindStringSubmatch(p.tokens[at].text); parts != nil && word != "" && len(parts[3]) < 40 {
		if groupedByDots.MatchString(parts[3]) {
			return nil // 1.500 could be thousands or a fraction
		}
		amount.SetString(strings.Replace(parts[1], "−", "-", 1) + strings.ReplaceAll(parts[3], ",", ""))
		unit = units[parts[4]]
		if strings.EqualFold(parts[4], "k") {
			amount.Mul(amount, big.NewRat(1000, 1))
		}
		if parts[2] != "" {
			unit = "money"
		}
	} else if n := slices.Index(numberWords, word); n >= 0 || roundWords[word] > 0 {
		amount.SetInt64(max(int64(n), roundWords[word]))
	} else if next := p.wordAt(at + 1); word == "a" && (multipliers[next] > 0 || isDuration(units[next])) {
		amount.SetInt64(1)
	} else {
		return nil
	}
	end := at + 1
	if times := multipliers[p.wordAt(end)]; times > 0 {
		amount, end = amount.Mul(amount, big.NewRat(times, 1)), end+1
	}
	if named := units[p.wordAt(end)]; named != "" && (unit == "" || unit == named) {
		return []reading{{end, constant(amount, unit)}, {end + 1, constant(amount, named)}}
	}
	if counted := p.wordAt(end); unit == "" && p.vocabulary != nil && p.counted[counted] {
		return []reading{{end, constant(amount, unit)}, {end + 1, constant(amount, counted)}}
	}
	return []reading{{end, constant(amount, unit)}}
}

func arithmetic(template string, parts ...operand) operand {
	result := operand{family: rules.FamilyNumber}
	var holes []sqlexpr.Expr
	for _, part := range parts {
		if part.fault != nil {
			return part
		} else if part.family != rules.FamilyNumber || part.unit != "" && part.unit != "money" {
			return operand{fault: refusal("Only plain numbers can be added, subtracted, multiplied or divided.")}
		}
		if part.kind == rules.TypeDouble || part.kind == rules.TypeFloat || strings.Contains(template, "divide") {
			result.kind = rules.TypeDouble
		}
		holes, result.note = append(holes, part.sql), strings.TrimSpace(result.note+" "+part.note)
	}
	result.sql = sqlexpr.Build(template, holes...)
	return result
}

func lengthOf(o operand) operand {
	switch {
	case o.fault != nil:
		return o
	case o.family != rules.FamilyText && o.family != rules.FamilyNumber:
		return operand{fault: refusal("%s is not text, so it has no length.", o)}
	}
	return operand{sql: sqlexpr.Call("length", asText(o)), family: rules.FamilyNumber, unit: "character", note: o.note}
}

func asText(o operand) sqlexpr.Expr {
	if o.family == rules.FamilyText {
		return o.sql
	}
	return sqlexpr.Build("CAST($1 AS STRING)", o.sql)
}

func addOperands(g *grammar) {
	numbers.scan(g, scanNumber)
	factors.say(g, `<number>`, numbers.of)
	factors.say(g, `<column>`, columns.of)
	factors.say(g, `OPEN <operand> CLOSE`, operands.of)
	factors.say(g, `[the] (length of | number of character (in|of)) <column> | <column> length | (length|len) OPEN <column> CLOSE`, func(m match) operand { return lengthOf(columns.of(m)) })
	factors.say(g, `<number> of <column>`, func(m match) operand {
		if part := numbers.of(m); part.unit == "%" {
			return arithmetic("$1 * $2", constant(new(big.Rat).Quo(part.amount, big.NewRat(100, 1)), ""), columns.of(m))
		}
		return operand{fault: errNoMeaning}
	})
	factors.say(g, `(twice|double|half [of]) <column>`, func(m match) operand {
		if m.has("half") {
			return arithmetic("$1 / 2", columns.of(m))
		}
		return arithmetic("2 * $1", columns.of(m))
	})
	products.say(g, `<factor>`, factors.of)
	products.say(g, `<factor> (*|x|times|multiplied by) <product>`, func(m match) operand { return arithmetic("$1 * $2", factors.of(m), products.of(m)) })
	products.say(g, `<factor> (/|divided by) <factor>`, func(m match) operand { return arithmetic("try_divide($1, $2)", factors.all(m)...) })
	operands.say(g, `<product> [$sign <product> [$sign <product> [$sign <product>]]]`, func(m match) operand {
		terms := products.all(m)
		sum := terms[0]
		for i, term := range terms[1:] {
			if sign := m.words[i]; sign == "-" || sign == wordOf("minus") {
				if sum.amount != nil && term.amount != nil {
					return operand{fault: errNoMeaning} // 1-5 is a range
				}
				sum = arithmetic("$1 - $2", sum, term)
			} else {
				sum = arithmetic("$1 + $2", sum, term)
			}
		}
		return sum
	})
	operands.say(g, `[the] (sum|product) of <column> (and|, <column> [,] and) <column>`, func(m match) operand {
		terms, template := columns.all(m), "$1 + $2"
		if m.has("product") {
			template = "$1 * $2"
		}
		for len(terms) > 1 {
			terms = append([]operand{arithmetic(template, terms[0], terms[1])}, terms[2:]...)
		}
		return terms[0]
	})
	subjects.say(g, `<operand>`, func(m match) operand {
		if o := operands.of(m); o.fault != nil || len(sqlexpr.Columns(o.sql)) > 0 {
			return o
		}
		return operand{fault: errNoMeaning}
	})
	subjects.means(g, `it | they | (the|their) value`, operand{isIt: true})
}
