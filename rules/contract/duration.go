package contract

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Lengths of the calendar's units, where a contract counts in them.
const (
	Day   = 24 * time.Hour
	Month = 30 * Day
	Year  = 365 * Day
)

var timeUnits = []struct {
	length time.Duration
	names  []string
}{
	{Year, []string{"year", "y", "yr"}}, {Month, []string{"month", "mo"}}, {7 * Day, []string{"week", "w", "wk"}}, {Day, []string{"day", "d"}},
	{time.Hour, []string{"hour", "h", "hr"}}, {time.Minute, []string{"minute", "min", "m"}}, {time.Second, []string{"second", "s", "sec"}},
}

var (
	durationPart = regexp.MustCompile(`(\d+\.?\d*|\.\d+) *([a-z]+) *`)
	isoDuration  = regexp.MustCompile(`^p([\d.ymwd]*)(?:t([\d.hms]+))?$`)
)

// ParseDuration reads 2h, 1.5 hours, 1d 12h or P1Y6M. Outside an ISO duration, m stands for bareM.
func ParseDuration(text string, bareM time.Duration) (time.Duration, error) {
	spelled := strings.ToLower(strings.TrimSpace(text))
	if iso := isoDuration.FindStringSubmatch(spelled); iso != nil {
		spelled = strings.ReplaceAll(iso[1], "m", "mo") + strings.ReplaceAll(iso[2], "m", "min")
	}
	var total float64
	rest := durationPart.ReplaceAllStringFunc(spelled, func(part string) string {
		match := durationPart.FindStringSubmatch(part)
		amount, _ := strconv.ParseFloat(match[1], 64)
		unit := unitLength(match[2], bareM)
		total += amount * float64(unit)
		if unit == 0 {
			return part
		}
		return ""
	})
	if rest != "" || total < float64(time.Second) || total > float64(250*Year) {
		return 0, fmt.Errorf("%q is not a length of time from a second to 250 years: write it as 90min, 2h, 7d or P1Y", text)
	}
	return time.Duration(total).Round(time.Second), nil
}

func unitLength(name string, bareM time.Duration) time.Duration {
	if name == "m" {
		return bareM
	}
	for _, unit := range timeUnits {
		for _, known := range unit.names {
			if name == known || len(known) > 1 && name == known+"s" {
				return unit.length
			}
		}
	}
	return 0
}

// InUnits returns a duration as a whole number of the largest unit that gives one, up to days.
func InUnits(d time.Duration) (amount int64, unit string) {
	for _, candidate := range timeUnits {
		if candidate.length <= Day && d%candidate.length == 0 {
			return int64(d / candidate.length), candidate.names[0]
		}
	}
	return int64(d / time.Second), "second"
}

// DurationWords spells a duration: "36 hours".
func DurationWords(d time.Duration) string {
	amount, unit := InUnits(d)
	if amount != 1 {
		unit += "s"
	}
	return strconv.FormatInt(amount, 10) + " " + unit
}
