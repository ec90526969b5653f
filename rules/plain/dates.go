package plain

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

var (
	ordinal     = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b( of)?|,`)
	isoDate     = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	slashedDate = regexp.MustCompile(`^(\d\d?)[/.-](\d\d?)[/.-](\d{4})$`)
	// dateLayouts gives the months and days that a date of each layout lasts.
	dateLayouts = map[string][2]int{
		"2006-01-02": {0, 1}, "2006/01/02": {0, 1}, "2 January 2006": {0, 1}, "2 Jan 2006": {0, 1}, "January 2 2006": {0, 1}, "Jan 2 2006": {0, 1},
		"January 2006": {1, 0}, "Jan 2006": {1, 0}, "2006-01-02 15:04": {}, "2006-01-02T15:04": {}, "2006-01-02 15:04:05": {}, "2006-01-02T15:04:05": {},
	}
)

func period(from time.Time, months, days int) operand {
	return operand{sql: sqlexpr.Date(from), family: rules.FamilyTime, from: from, until: from.AddDate(0, months, days)}
}

func dateOf(text string) (operand, bool) {
	if parts := slashedDate.FindStringSubmatch(text); parts != nil {
		day, _ := strconv.Atoi(parts[1])
		month, _ := strconv.Atoi(parts[2])
		if day <= 12 && month <= 12 && day != month {
			return operand{fault: refusal("%s could have the day or the month first. Write it like 2024-01-31.", text)}, true
		}
		text = parts[3] + "-" + strconv.Itoa(100 + min(day, month))[1:] + "-" + strconv.Itoa(100 + max(day, month))[1:]
	}
	text = strings.Join(strings.Fields(ordinal.ReplaceAllString(text, "$1 ")), " ")
	for layout, lasts := range dateLayouts {
		if from, err := time.Parse(layout, text); err == nil && from.Year() > 1 {
			return period(from, lasts[0], lasts[1]), true
		}
	}
	return operand{fault: refusal("There is no such date as %s.", text)}, isoDate.MatchString(text)
}

// asYear reads a number such as 2020, when it is compared with a date, as that whole year.
func asYear(o operand) operand {
	if o.amount == nil || o.unit != "" || !o.amount.IsInt() || o.amount.Num().Int64() < 1000 || o.amount.Num().Int64() > 9998 {
		return o
	}
	return period(time.Date(int(o.amount.Num().Int64()), 1, 1, 0, 0, 0, 0, time.UTC), 12, 0)
}

var (
	today = operand{sql: sqlexpr.Call("current_date"), family: rules.FamilyTime, kind: rules.TypeDate, isNow: true}
	now   = operand{sql: sqlexpr.Call("current_timestamp"), family: rules.FamilyTime, kind: rules.TypeTimestamp, isNow: true}
)

// clockFor is today for a date, and now for a time.
func clockFor(subject operand) operand {
	if subject.kind == rules.TypeDate {
		return today
	}
	return now
}

func addDates(g *grammar) {
	factors.scan(g, func(p *parser, at int) (readings []reading) {
		for end := at + 1; end <= min(at+4, len(p.tokens)); end++ {
			text := p.written(at, end)
			if end == at+1 {
				text = p.tokens[at].text
			}
			if date, found := dateOf(text); found && p.wordAt(end-1) != "," && p.wordAt(at) != "," {
				readings = append(readings, reading{end, date})
			}
		}
		return readings
	})
	factors.say(g, `the year <number>`, func(m match) operand { return asYear(numbers.of(m)) })
	factors.means(g, `today [date] | [the] current (date|day) | current_date`, today)
	factors.means(g, `[right] now | [the] current (time|timestamp)`, now)
	factors.means(g, `tomorrow`, shifted(today, whole(1), "day"))
	factors.means(g, `yesterday`, shifted(today, whole(-1), "day"))
	factors.means(g, `this year | the current year`, operand{sql: sqlexpr.Build("year(current_date())"), family: rules.FamilyNumber})
}
