package cell

import (
	"bytes"
	"math"
	"time"
)

const microsPerDay = int64(24 * time.Hour / time.Microsecond)

// Days returns a date as days since 1970. It reports false if the date cannot be read in that order.
func (v *Value) Days(monthFirst bool) (int32, bool) {
	if monthFirst {
		return v.monthFirst, !v.Traits.Has(DayFirstProven)
	}
	return v.dayFirst, !v.Traits.Has(MonthFirstProven)
}

// Micros returns a date and time as microseconds since 1970, in UTC.
func (v *Value) Micros(monthFirst bool) (int64, bool) {
	days, ok := v.Days(monthFirst)
	return int64(days)*microsPerDay + v.micros, ok
}

// IsMidnight reports whether a date has no time of day, in UTC.
func (v *Value) IsMidnight() bool { return v.micros == 0 }

// NumberToDate turns a number into the date that it stands for: 20240131, or a spreadsheet's serial
// number of five digits. It leaves any other value as it is.
func (v *Value) NumberToDate() {
	const serialOf1970 = 25569
	switch {
	case !v.Traits.Has(Number) || v.negative || v.Traits.Has(Inexact|Decorated|Code):
	case v.Whole == len("20060102") && v.Scale == 0:
		digits := int(v.small)
		v.micros = 0
		v.setDate(YearFirst, digits/10000, digits/100%100, digits%100)
	case v.Whole == len("45322"):
		serial, fraction := math.Modf(v.Double())
		days := int32(serial) - serialOf1970
		v.Traits, v.dayFirst, v.monthFirst = Date, days, days
		v.micros = time.Duration(fraction * float64(24*time.Hour)).Round(time.Millisecond).Microseconds()
	}
}

// parseISODate reads 2024-01-31, with or without a time.
func (v *Value) parseISODate(text []byte) bool {
	length := min(len(text), len(time.DateOnly))
	days, ok := PlainDate(text[:length])
	v.Traits, v.dayFirst, v.monthFirst, v.micros = Date|ISO, days, days, 0
	return ok && (length == len(text) || v.parseClock(text[length:]))
}

func (v *Value) parseDate(text []byte) bool {
	if v.parseISODate(text) {
		return true
	}
	s := scanner(text)
	v.micros = 0
	return v.parseDay(&s) && (len(s) == 0 || v.parseClock(s))
}

func (v *Value) parseDay(s *scanner) bool {
	if month := s.month(); month != 0 { // Jan 31, 2024
		gap := s.oneOf(" -")
		day, length := s.number()
		s.oneOf(",")
		return gap != 0 && s.oneOf(" -") == gap && length <= 2 && v.parseYear(s, MonthNamed, month, day)
	}
	first, firstLength := s.number()
	gap := s.oneOf("-/. ")
	if gap == 0 || firstLength != 4 && firstLength > 2 {
		return false
	}
	if month := s.month(); month != 0 { // 31 Jan 2024
		return s.oneOf("-/ ") == gap && firstLength <= 2 && v.parseYear(s, MonthNamed, month, first)
	}
	second, secondLength := s.number()
	if gap == ' ' || secondLength > 2 || s.oneOf("-/.") != gap {
		return false
	}
	// With dots, unpadded parts and no full year at the end, it is a version number.
	couldBeVersion := gap == '.' && (firstLength == 1 || secondLength == 1)
	if firstLength == 4 {
		day, length := s.number()
		return length <= 2 && !couldBeVersion && v.setDate(YearFirst, first, second, day)
	}
	return v.parseYearLast(s, first, second) && (!couldBeVersion || !v.Traits.Has(ShortYear))
}

// parseYearLast tries the two numbers before a year in both orders.
func (v *Value) parseYearLast(s *scanner, first, second int) bool {
	again := *s
	asMonthFirst := v.parseYear(&again, YearLast, first, second)
	monthFirst, traits := v.monthFirst, v.Traits
	asDayFirst := v.parseYear(s, YearLast, second, first)
	v.monthFirst = monthFirst
	switch {
	case !asDayFirst:
		v.Traits = traits | MonthFirstProven
	case !asMonthFirst:
		v.Traits |= DayFirstProven
	case first != second:
		v.Traits |= OrderInDoubt
	}
	return asDayFirst || asMonthFirst
}

func (v *Value) parseYear(s *scanner, spelling Traits, month, day int) bool {
	year, length := s.number()
	if length == 2 {
		const firstYear = 1969
		return v.setDate(spelling|ShortYear, firstYear+(year+100-firstYear%100)%100, month, day)
	}
	return length == 4 && v.setDate(spelling, year, month, day)
}

func (v *Value) setDate(traits Traits, year, month, day int) bool {
	days, ok := daysSince1970(year, month, day)
	if ok {
		v.Traits, v.dayFirst, v.monthFirst = Date|traits, days, days
	}
	return ok
}

// parseClock reads what follows a date: T14:05:09.25+01:00, or " 2:05 PM".
func (v *Value) parseClock(s scanner) bool {
	s.oneOf(",")
	if s.oneOf("T ") == 0 {
		return false
	}
	hour, hourLength := s.number()
	if hourLength == 0 || hourLength > 2 || s.oneOf(":") == 0 {
		return false
	}
	minute, length := s.number()
	if length != 2 || minute > 59 {
		return false
	}
	seconds, ok := parseSeconds(&s)
	if s.oneOf(" ") == 0 {
		s = bytes.TrimPrefix(s, []byte("\u202f")) // what browsers and Java put before PM
	}
	if afternoon := s.word("PM"); afternoon || s.word("AM") {
		ok = ok && hour >= 1 && hour <= 12
		hour %= 12
		if afternoon {
			hour += 12
		}
		s.oneOf(" ")
	}
	offset, zoneOK := parseZone(s)
	v.micros = (time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + seconds - offset).Microseconds()
	v.Traits |= Clock
	return ok && zoneOK && hour <= 23
}

func parseSeconds(s *scanner) (time.Duration, bool) {
	if s.oneOf(":") == 0 {
		return 0, true
	}
	seconds, length := s.number()
	ok, nanos := length == 2 && seconds <= 59, 0
	if s.oneOf(".,") != 0 {
		nanos, length = s.number()
		for ok = ok && length > 0; length < 9; length++ {
			nanos *= 10
		}
	}
	return time.Duration(seconds)*time.Second + time.Duration(nanos).Truncate(time.Microsecond), ok
}

// parseZone reads the end of a time. Without a zone it is in UTC.
func parseZone(s scanner) (time.Duration, bool) {
	if len(s) == 0 || s.word("Z") || s.word("UTC") || s.word("GMT") {
		return 0, len(s) == 0
	}
	sign := s.oneOf("+-")
	hours, length := s.number()
	minutes := 0
	if length == 4 {
		hours, minutes, length = hours/100, hours%100, 2
	} else if length == 2 && s.oneOf(":") != 0 {
		minutes, length = s.number()
	}
	offset := time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute
	if sign == '-' {
		offset = -offset
	}
	return offset, sign != 0 && length == 2 && hours <= 18 && minutes <= 59 && len(s) == 0
}
