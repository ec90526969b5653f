package sqlexpr

import "regexp"

var (
	localNumber = regexp.MustCompile(`^[-+]?\d{1,20}([.,'’ \x{A0}\x{202F}]\d{1,20}){1,8}$`)
	localDate   = regexp.MustCompile(`^(\d{1,4}[-/.]\d\d?[-/.](\d\d?|\d{4})|\d\d?\.?[- ]\pL{3,9}\.?[- ]\d{2,4}|\pL{3,9}\.? \d\d?,? \d{4})( [\d:]{4,8}( [AP]M)?)?$`)
)

// SpellingAdvice ends a message about a number or a date that is written as some country writes it.
func SpellingAdvice(text string) string {
	switch {
	case localDate.MatchString(text):
		return ": write a date as year-month-day, such as 2024-01-31"
	case localNumber.MatchString(text):
		return ": write a number with a decimal point and no thousands separators, such as 1234.5"
	}
	return ""
}
