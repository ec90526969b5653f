package cell

import "time"

// plainDigits are exact in a double.
const plainDigits = 15

// PlainNumber is the quick way for what most files hold: -123, or 123.45 with the given decimal mark.
// It returns the digits without sign or mark, and how many stand before and after the mark.
func PlainNumber(text []byte, mark byte) (digits int64, whole, scale int, negative, ok bool) {
	if negative = len(text) > 0 && text[0] == '-'; negative {
		text = text[1:]
	}
	for whole < len(text) && isDigit(text[whole]) {
		digits = digits*10 + int64(text[whole]-'0')
		whole++
	}
	ok = whole > 0 && len(text) <= plainDigits
	if whole < len(text) {
		fraction := text[whole+1:]
		if scale = len(fraction); text[whole] != mark || scale == 0 {
			return 0, 0, 0, false, false
		}
		for _, c := range fraction {
			if !isDigit(c) {
				return 0, 0, 0, false, false
			}
			digits = digits*10 + int64(c-'0')
		}
	}
	if ok && text[0] == '0' {
		return digits, 0, scale, negative, whole == 1
	}
	return digits, whole, scale, negative, ok
}

// PlainDate is the quick way for 2024-01-31. It returns days since 1970.
func PlainDate(text []byte) (days int32, ok bool) {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	y0, y1, y2, y3, m0, m1, d0, d1 := text[0]-'0', text[1]-'0', text[2]-'0', text[3]-'0', text[5]-'0', text[6]-'0', text[8]-'0', text[9]-'0'
	if y0 > 9 || y1 > 9 || y2 > 9 || y3 > 9 || m0 > 9 || m1 > 9 || d0 > 9 || d1 > 9 {
		return 0, false
	}
	return daysSince1970(int(y0*10+y1)*100+int(y2*10+y3), int(m0*10+m1), int(d0*10+d1))
}

// daysBefore counts the days before each month of a year that is not a leap year.
var daysBefore = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// daysSince1970 does its own arithmetic, since time.Date would double the time that a date takes.
func daysSince1970(year, month, day int) (int32, bool) {
	if year < 1 || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	if day > daysBefore[month]-daysBefore[month-1] && (month != 2 || day != 29 || leapDays(year) == leapDays(year-1)) {
		return 0, false
	}
	lastFebruary := year + (month+13)/16 - 1 // This year's from March on, without a branch to guess.
	return int32((year-1970)*365 + leapDays(lastFebruary) - leapDays(1969) + daysBefore[month-1] + day - 1), true
}

// leapDays counts the leap years from year 1 to year.
func leapDays(year int) int { return int(uint32(year)/4 - uint32(year)/100 + uint32(year)/400) }
