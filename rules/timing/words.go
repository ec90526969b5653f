package timing

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"dqstudio/rules/lists"
)

// wildcard is the bit by which the parser marks a field that was written as *.
const wildcard = 1 << 63

// String is the timing in words: "At 06:00, Monday to Friday (Europe/Paris)".
func (c Clock) String() string {
	if c.spec == nil {
		return "Every " + strings.TrimPrefix(lengthInWords(c.Every), "1 ")
	}
	text, days := c.timesInWords(), c.daysInWords()
	if days == "" && strings.HasPrefix(text, "At ") && !strings.Contains(text, "past") {
		text = "Every day a" + text[1:]
	}
	return text + days + " (" + c.Zone + ")"
}

func lengthInWords(length time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{day, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}, {time.Second, "second"}} {
		if length == unit.length {
			return "1 " + unit.name
		} else if length%unit.length == 0 {
			return fmt.Sprintf("%d %ss", length/unit.length, unit.name)
		}
	}
	return length.String()
}

func (c Clock) timesInWords() string {
	const mostTimes = 6
	minutes, hours := members(c.spec.Minute, 0, 59), members(c.spec.Hour, 0, 23)
	if len(minutes)*len(hours) <= mostTimes {
		var times []string
		for _, hour := range hours {
			for _, minute := range minutes {
				times = append(times, fmt.Sprintf("%02d:%02d", hour, minute))
			}
		}
		return "At " + listed(times)
	}
	text := "At " + spans(minutes, strconv.Itoa) + " minutes past the hour"
	if step := stepOf(minutes, 60); step == 1 {
		text = "Every minute"
	} else if step == 60 {
		text = "Every hour"
	} else if step > 0 {
		text = fmt.Sprintf("Every %d minutes", step)
	}
	switch step := stepOf(hours, 24); {
	case step == 1:
		return text
	case step > 0 && text == "Every hour":
		return fmt.Sprintf("Every %d hours", step)
	}
	return text + ", in the hours " + spans(hours, func(hour int) string { return fmt.Sprintf("%02d", hour) })
}

func (c Clock) daysInWords() (text string) {
	weekday := func(n int) string { return time.Weekday(n % 7).String() }
	var ofMonth, ofWeek []string
	if days := members(c.spec.Dom, 1, 31); len(days) > 0 {
		ofMonth = append(ofMonth, "day "+spans(days, strconv.Itoa))
	}
	for _, constraint := range c.spec.DomConstraints {
		ofMonth = append(ofMonth, map[cron.DomConstraintType]string{
			cron.DomLast: "the last day", cron.DomLastOffset: fmt.Sprintf("the day %d before the last", constraint.N),
			cron.DomLastWeekday: "the last weekday", cron.DomNearestWeekday: fmt.Sprintf("the weekday nearest day %d", constraint.N),
		}[constraint.Type])
	}
	if days := members(c.spec.Dow|c.spec.Dow&1<<7, 1, 7); len(days) > 0 { // Sunday comes last
		ofWeek = append(ofWeek, spans(days, weekday))
	}
	for _, constraint := range c.spec.DowConstraints {
		nth := map[int]string{-1: "last", 1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}[constraint.N]
		ofWeek = append(ofWeek, "the "+nth+" "+weekday(constraint.Weekday)+" of the month")
	}
	var parts []string
	if c.spec.Dom&wildcard == 0 {
		parts = append(parts, "on "+listed(ofMonth)+" of the month")
	}
	if c.spec.Dow&wildcard == 0 {
		parts = append(parts, "on "+listed(ofWeek))
	}
	if len(parts) > 0 {
		text = ", " + strings.Join(parts, " and also ")
	}
	if months := members(c.spec.Month, 1, 12); len(months) < 12 {
		text += ", in " + spans(months, func(n int) string { return time.Month(n).String() })
	}
	return text
}

func members(bits uint64, low, high int) (set []int) {
	for n := low; n <= high; n++ {
		if bits&(1<<n) != 0 {
			set = append(set, n)
		}
	}
	return set
}

// stepOf returns the step of a set that divides a cycle evenly from 0, or else 0.
func stepOf(set []int, cycle int) int {
	step := cycle / len(set)
	for i, n := range set {
		if n != i*step || cycle%len(set) != 0 {
			return 0
		}
	}
	return step
}

// spans names a set, with three or more in a row as "a to b".
func spans(set []int, name func(int) string) string {
	var parts []string
	for len(set) > 0 {
		n := 1
		for n < len(set) && set[n] == set[0]+n {
			n++
		}
		if n >= 3 {
			parts = append(parts, name(set[0])+" to "+name(set[n-1]))
		} else {
			parts = append(parts, lists.Map(set[:n], name)...)
		}
		set = set[n:]
	}
	return listed(parts)
}

func listed(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
