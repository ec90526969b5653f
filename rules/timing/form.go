package timing

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
)

// Form is a timing as someone who does not know cron gives it. Repeat says which other fields count.
type Form struct {
	// Repeat is "hourly", "daily", "weekly", "monthly", "interval" or "cron".
	Repeat string
	// Minute is past each hour, and Time is "06:00".
	Minute, Time string
	// Weekdays are "0" for Sunday to "6". Day is a day of the month, or "L" for its last.
	Weekdays          []string
	Day               string
	Every, Cron, Zone string
}

var commonCron = regexp.MustCompile(`^(\d+) (\d+|\*) (\*|L|1?\d|2[0-8]) \* (\*|[0-6](?:,[0-6])*|1-5)$`)

// FormOf returns the simplest form that gives a timing.
func FormOf(timing rules.Timing) Form {
	form := Form{Repeat: "cron", Minute: "0", Time: "06:00", Weekdays: []string{"1"}, Day: "1", Every: "15m", Cron: timing.Cron, Zone: timing.Zone}
	if timing.Cron == "" {
		form.Repeat, form.Every, form.Cron = "interval", FormatLength(timing.Every), "0 6 * * *"
	}
	match := commonCron.FindStringSubmatch(timing.Cron)
	if match == nil {
		return form
	}
	minute, hour, day, weekdays := match[1], match[2], match[3], match[4]
	switch {
	case hour == "*" && day == "*" && weekdays == "*":
		form.Repeat, form.Minute = "hourly", minute
		return form
	case hour == "*", day != "*" && weekdays != "*":
		return form
	case day != "*":
		form.Repeat, form.Day = "monthly", day
	case weekdays != "*":
		form.Repeat, form.Weekdays = "weekly", strings.Split(strings.Replace(weekdays, "1-5", "1,2,3,4,5", 1), ",")
	default:
		form.Repeat = "daily"
	}
	form.Time = fmt.Sprintf("%02s:%02s", hour, minute)
	return form
}

// FormatLength is the inverse of ParseLength.
func FormatLength(length time.Duration) string {
	if length%day == 0 {
		return strconv.Itoa(int(length/day)) + "d"
	}
	return strings.Replace(strings.Replace(length.String(), "m0s", "m", 1), "h0m", "h", 1)
}

// Timing reads the form. Its errors name the field.
func (f Form) Timing() (timing rules.Timing, err error) {
	timing.Zone = f.Zone
	at, badTime := time.Parse("15:04", strings.TrimSpace(f.Time))
	day, weekdays := "*", "*"
	switch f.Repeat {
	case "interval":
		timing.Every, err = ParseLength("every", f.Every)
		return timing, err
	case "cron":
		timing.Cron = f.Cron
		return timing, nil
	case "hourly":
		minute, err := strconv.Atoi(strings.TrimSpace(f.Minute))
		if err != nil || minute < 0 || minute > 59 {
			return timing, rules.InvalidField("minute", "Give a minute from 0 to 59.")
		}
		timing.Cron = fmt.Sprintf("%d * * * *", minute)
		return timing, nil
	case "weekly":
		if weekdays = strings.Join(slices.Sorted(slices.Values(f.Weekdays)), ","); weekdays == "" {
			return timing, rules.InvalidField("weekday", "Tick at least one day.")
		}
	case "monthly":
		day = f.Day
	}
	if badTime != nil {
		return timing, rules.InvalidField("time", "Give a time of day, such as 06:00.")
	}
	timing.Cron = fmt.Sprintf("%d %d %s * %s", at.Minute(), at.Hour(), day, weekdays)
	return timing, nil
}
