package sqlexpr

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const timestampLayout = "2006-01-02 15:04:05.999999"

// What Spark's casts take as a date and as a timestamp. The patterns are also run by the engines.
const (
	usualYear        = `\+?([0-9]{4})`
	datePattern      = usualYear + `(?:-([0-9]{1,2})(?:-([0-9]{1,2})(?:[ T](?:.|\n)*)?)?)?`
	timestampPattern = usualYear + `(?:-([0-9]{1,2})(?:-([0-9]{1,2})(?:[ T]([0-9]{1,2})(?::([0-9]{1,2})(?::([0-9]{1,2})` +
		`(?:\.([0-9]*))? *([A-Za-z+-][!-~]*)?)?)?)?)?)?`
	// offsetPattern has the hours, minutes and seconds twice: with colons, and without.
	offsetPattern = `^(Z|UTC|GMT|UT|(?:UTC|GMT|UT)?([+-])` +
		`(?:([0-9]{1,2})(?::([0-9]{1,2})(?::([0-9]{2}))?)?|([0-9]{2})([0-9]{2})([0-9]{2})?))$`
)

var (
	dateText      = regexp.MustCompile("^" + datePattern + "$")
	timestampText = regexp.MustCompile("^" + timestampPattern + "$")
	offsetText    = regexp.MustCompile(offsetPattern)
)

func trimBlanks(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f })
}

// readDate reads text as Spark's cast to DATE does.
func readDate(text string) (time.Time, bool) {
	parts := dateText.FindStringSubmatch(trimBlanks(text))
	if parts == nil {
		return time.Time{}, false
	}
	return civilTime(append(parts[1:], "", "", "", ""), time.UTC)
}

// readTimestamp reads text as Spark's cast to TIMESTAMP does, keeping the zone that it names.
func readTimestamp(text string) (time.Time, bool) {
	parts := timestampText.FindStringSubmatch(trimBlanks(text))
	if parts == nil {
		return time.Time{}, false
	}
	zone, ok := readZone(cmp.Or(parts[8], "Z"))
	if !ok {
		return time.Time{}, false
	}
	return civilTime(parts[1:8], zone)
}

func readZone(name string) (*time.Location, bool) {
	if parts := offsetText.FindStringSubmatch(name); parts != nil {
		field := func(i int) int { return atoi(parts[i] + parts[i+3]) }
		seconds := field(3)*3600 + field(4)*60 + field(5)
		valid := seconds <= 18*3600 && field(4) < 60 && field(5) < 60
		if parts[2] == "-" {
			seconds = -seconds
		}
		return time.FixedZone("", seconds), valid
	}
	region, ok := Region(name)
	if !ok {
		return nil, false
	}
	zone, err := time.LoadLocation(region)
	return zone, err == nil
}

// civilTime takes the digits of the year, month, day, hour, minute, second and fraction.
func civilTime(fields []string, zone *time.Location) (time.Time, bool) {
	month, day := atoi(cmp.Or(fields[1], "1")), atoi(cmp.Or(fields[2], "1"))
	hour, minute, second := atoi(fields[3]), atoi(fields[4]), atoi(fields[5])
	micros := atoi((fields[6] + "000000")[:6])
	t := time.Date(atoi(fields[0]), time.Month(month), day, hour, minute, second, micros*1000, time.UTC)
	return onClockOf(zone, t), int(t.Month()) == month && t.Day() == day && hour < 24 && minute < 60 && second < 60
}

// onClockOf is when a zone's clocks show what UTC's show at t. Like Java, it reads a time that they
// skip or repeat with the offset from before the change.
func onClockOf(zone *time.Location, t time.Time) time.Time {
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	offset := offsetAt(t.AddDate(0, 0, -1))
	if after := offsetAt(t.Add(-offset)); offsetAt(t.Add(-after)) == after {
		offset = after
	}
	return t.Add(-offset).In(time.FixedZone("", int(offset.Seconds())))
}

// atoi reads digits that a pattern has matched. None are 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
