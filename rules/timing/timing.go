// Package timing reads a schedule's cron expression or interval, finds its next times and puts it in words.
package timing

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"dqstudio/rules"
)

const (
	day            = 24 * time.Hour
	shortest       = time.Second
	longest        = 366 * day
	longestCron    = 200
	everyHourOfDay = 1<<24 - 1
)

// Clock is a valid timing.
type Clock struct {
	// Timing is as it is stored: trimmed, and with a zone.
	rules.Timing
	zone *time.Location
	// spec is nil for an interval. It is evaluated in UTC, which stands for the clock on the wall.
	spec *cron.SpecSchedule
}

var (
	parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom | cron.Extended)

	hashed = regexp.MustCompile(`(?i)\bH\b`)

	shorthands = map[string]string{
		"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
		"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
	}
)

// Parse checks a timing. Its errors name the field: "cron", "every" or "timezone".
func Parse(timing rules.Timing) (clock Clock, err error) {
	timing.Cron = strings.Join(strings.Fields(timing.Cron), " ")
	timing.Cron, timing.Zone = cmp.Or(shorthands[strings.ToLower(timing.Cron)], timing.Cron), cmp.Or(strings.TrimSpace(timing.Zone), "UTC")
	clock.Timing = timing
	if clock.zone, err = time.LoadLocation(timing.Zone); err != nil || timing.Zone == "Local" {
		return clock, rules.InvalidField("timezone", "Give a zone's name, such as UTC or Europe/Paris.")
	}
	switch {
	case timing.Cron == "" && timing.Every == 0, timing.Cron != "" && timing.Every != 0:
		return clock, rules.InvalidField("cron", "Give either a cron expression, such as 0 6 * * *, or an interval, such as 15m.")
	case timing.Cron == "" && (timing.Every < shortest || timing.Every > longest):
		return clock, rules.InvalidField("every", "An interval is from a second to a year.")
	case timing.Cron == "":
		return clock, nil
	case len(strings.Fields(timing.Cron)) != 5 || len(timing.Cron) > longestCron || strings.Contains(timing.Cron, "="):
		return clock, rules.InvalidField("cron", "A cron expression has five fields: minute, hour, day of the month, month and day of the week, as in 0 6 * * MON.")
	case hashed.MatchString(timing.Cron):
		return clock, rules.InvalidField("cron", "H, with which Jenkins picks a time for you, is not supported. Write a number in its place, as in 17 6 * * *, or * before a step, as in */15.")
	}
	parsed, err := parser.Parse(timing.Cron)
	if err != nil {
		return clock, rules.InvalidField("cron", "This cron expression cannot be read: %v.", err)
	}
	clock.spec = parsed.(*cron.SpecSchedule)
	clock.spec.Location, clock.spec.MaxSearchYears = time.UTC, 9 // 29 February can be eight years away
	if clock.spec.Next(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return clock, rules.InvalidField("cron", "No date matches this cron expression, so it would never run.")
	}
	return clock, nil
}

var inDays = regexp.MustCompile(`^([1-9]\d{0,3})([dw])$`)

// ParseLength reads "90s", "15m", "1h30m", "7d" or "2w", and blames the given field for anything else.
func ParseLength(field, text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	length, err := time.ParseDuration(text)
	if match := inDays.FindStringSubmatch(text); match != nil {
		count, _ := strconv.Atoi(match[1])
		length, err = time.Duration(count)*map[string]time.Duration{"d": day, "w": 7 * day}[match[2]], nil
	}
	if err != nil || length <= 0 {
		return 0, rules.InvalidField(field, "Write a length of time like 15m, 6h or 7d.")
	} else if length > 9999*day {
		return 0, rules.InvalidField(field, "A length of time is at most 9999d.")
	}
	return length, nil
}

// Next returns the first time after now. An interval keeps in step with last, a time that was due.
//
// When the clocks change, a time of day happens once: at its first occurrence, or as the clocks jump
// past it. An expression for every hour goes on firing in every hour that passes.
func (c Clock) Next(last, now time.Time) time.Time {
	switch {
	case c.spec == nil && c.Every%day == 0:
		// Whole days keep their time on the zone's clocks.
		wall := last.UTC().Add(c.offsetAt(last)).Add(max(now.Sub(last), 0).Truncate(c.Every))
		for !c.firstReaching(wall).After(now) {
			wall = wall.Add(c.Every)
		}
		return c.firstReaching(wall)
	case c.spec == nil:
		return last.Add((max(now.Sub(last), 0)/c.Every + 1) * c.Every)
	case c.spec.Hour&everyHourOfDay == everyHourOfDay:
		return c.nextInAnyHour(now)
	}
	for wall := c.spec.Next(now.UTC().Add(c.offsetAt(now))); !wall.IsZero(); wall = c.spec.Next(wall) {
		if at := c.firstReaching(wall); at.After(now) {
			return at
		}
	}
	return time.Time{}
}

// Upcoming returns n times, starting with first.
func (c Clock) Upcoming(first time.Time, n int) []time.Time {
	times := []time.Time{}
	for at := first; len(times) < n && !at.IsZero(); at = c.Next(at, at) {
		times = append(times, at.In(c.zone))
	}
	return times
}

func (c Clock) offsetAt(at time.Time) time.Duration {
	_, seconds := at.In(c.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// offsetEnd returns when the zone's offset may next change, or zero if it never does.
func (c Clock) offsetEnd(from time.Time) time.Time {
	_, end := from.In(c.zone).ZoneBounds()
	if !end.IsZero() && !end.After(from) {
		return end.Add(day) // where a zone follows a rule, Go ends a leap year a day early
	}
	return end
}

// nextInAnyHour looks in each stretch of time that has one offset from UTC.
func (c Clock) nextInAnyHour(now time.Time) time.Time {
	for from := now; ; {
		offset := c.offsetAt(from)
		wall := c.spec.Next(now.UTC().Add(offset))
		end := c.offsetEnd(from)
		if wall.IsZero() {
			return wall
		} else if at := wall.Add(-offset); end.IsZero() || at.Before(end) {
			return at
		}
		from, now = end, end.Add(-time.Second)
	}
}

// firstReaching returns the first moment at which the zone's clocks show a time, or a later one.
func (c Clock) firstReaching(wall time.Time) time.Time {
	for from := wall.Add(-day); ; {
		at := wall.Add(-c.offsetAt(from))
		end := c.offsetEnd(from)
		if at.Before(from) {
			return from.UTC()
		} else if end.IsZero() || at.Before(end) {
			return at
		}
		from = end
	}
}
