package sqlexpr

import (
	"regexp"
	"slices"
	"strings"
)

var (
	intervalUnits  = wordSet("YEAR MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND")
	intervalAmount = regexp.MustCompile(`^-?\d{1,12}(\.\d{1,9})?$`)
	// intervalFields are the units that "FROM TO" forms run through, in order.
	intervalFields = []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}
)

func singularUnit(word string) string { return strings.TrimSuffix(strings.ToUpper(word), "S") }

func (p *parser) atIntervalUnit(n int) bool { return intervalUnits[singularUnit(p.ahead(n).key)] }

func (p *parser) atIntervalAmount(n int) bool {
	if key := p.ahead(n).key; key == "-" || key == "+" {
		return p.atIntervalUnit(n+2) && p.atIntervalAmount(n+1)
	}
	return p.ahead(n).kind == stringToken || p.ahead(n).kind == numberToken
}

// interval reads INTERVAL 1 DAY 2 HOURS, INTERVAL '1 day 2 hours' or INTERVAL '1 2' DAY TO HOUR.
func (p *parser) interval() Expr {
	start := p.take().Start
	var parts []IntervalPart
	if p.peek().kind == stringToken && !p.atIntervalUnit(1) {
		words := strings.Fields(strings.TrimPrefix(strings.ToUpper(p.take().text), "INTERVAL "))
		for pair := range slices.Chunk(words, 2) {
			parts = append(parts, IntervalPart{strings.TrimPrefix(pair[0], "+"), singularUnit(pair[len(pair)-1])})
		}
	} else {
		for p.atIntervalAmount(0) {
			parts = append(parts, p.intervalParts()...)
		}
	}
	if len(parts) == 0 || slices.ContainsFunc(parts, IntervalPart.malformed) {
		panic(p.errorAt(p.since(start), "this is not an interval: write one such as INTERVAL 3 DAYS"))
	}
	return &Interval{p.since(start), parts}
}

func (part IntervalPart) malformed() bool {
	return !intervalUnits[part.Unit] || !intervalAmount.MatchString(part.Amount) ||
		part.Unit != "SECOND" && strings.Contains(part.Amount, ".")
}

func (p *parser) intervalParts() []IntervalPart {
	negative := p.atAny("-", "+") && p.take().key == "-"
	amount, negativeInside := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(p.take().text), "+"), "-")
	if !p.atIntervalUnit(0) {
		panic(p.expected("a unit such as DAYS"))
	}
	units, amounts := []string{singularUnit(p.take().key)}, []string{amount}
	if p.accept("TO") {
		from, to := slices.Index(intervalFields, units[0]), slices.Index(intervalFields, singularUnit(p.take().key))
		amounts = strings.FieldsFunc(amount, func(r rune) bool { return r == '-' || r == ' ' || r == ':' })
		if from < 0 || to <= from || len(amounts) != to-from+1 {
			return []IntervalPart{{}}
		}
		units = intervalFields[from : to+1]
	}
	parts := make([]IntervalPart, len(units))
	for i, unit := range units {
		parts[i] = IntervalPart{amounts[i], unit}
		if negative != negativeInside {
			parts[i].Amount = "-" + amounts[i]
		}
	}
	return parts
}
