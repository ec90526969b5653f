package profile

import (
	"regexp"
	"strings"

	"dqstudio/rules"
)

// personalSorts are told by a column's name, with its words joined by spaces, or by the patterns of
// most of its values.
var personalSorts = []struct {
	label         string
	name, pattern *regexp.Regexp
}{
	{"email address", regexp.MustCompile(`\b(e ?mail|mail)( addr\w*)?( \d)?$`), emailPattern},
	{"phone number", regexp.MustCompile(`\b(phone|telephone|tel|mobile|cellphone|fax|msisdn)( (no|nr|num|number))?( \d)?$`), regexp.MustCompile(`^(\+9[9 ().-]{7,}|\(999\) ?999.9999|999[-.]999[-.]9999)$`)},
	{"national ID", regexp.MustCompile(`\b(ssn|nino|social security|passport|national (id|insurance)|tax id|driver? ?s? licen[cs]e)\b`), regexp.MustCompile(`^999-99-9999$`)},
	{"card or bank number", regexp.MustCompile(`\b(iban|(card|cc) (no|num|number)|credit card$|bank account)`), regexp.MustCompile(`^(9999[ -]){3}9999$|^AA99[A9]{11,30}$`)},
	{"IP address", regexp.MustCompile(`\bip( v \d)?( addr\w*)?$`), ipv4Pattern},
	{"date of birth", regexp.MustCompile(`\b(dob|birthday|birthdate|birth (date|day|dt)|date of birth|born)\b`), nil},
	{personName, regexp.MustCompile(`\b((first|last|given|family|middle|maiden|full|sur|fore|nick|user|` + people + `) ?name)$`), nil},
	{sensitive, regexp.MustCompile(`\b(salary|income|gender|sex|diagnosi|ethnicity|race|religion|disability|sexual orientation)$`), nil},
	{"postal address", regexp.MustCompile(`\b(address( line)?( \d)?|street|zip( ?code)?|post(al)? ?code)$`), nil},
}

const (
	personName = "person's name"
	// sensitive data says something of a person without saying who, so its values may go into a rule.
	sensitive = "sensitive attribute"
)

const people = `customer|client|employee|person|people|patient|contact|member|student|passenger|user|staff`

var (
	emailPattern = regexp.MustCompile(`^[^@ ]+@[^@ ]+\.[Aa]+$`)
	ipv4Pattern  = regexp.MustCompile(`^9{1,3}(\.9{1,3}){3}$`)
	role         = regexp.MustCompile(`\b(` + people + `|manager|owner|author|rep|agent|assignee|supervisor|reviewer|approver|doctor|driver|teacher|lead|by)( name)?$`)
	namePattern  = regexp.MustCompile(`^A[aä][Aaä'.-]*,?( [Aaä'.-]+){1,3}$`)
	peopleTable  = regexp.MustCompile(`\b(` + people + `)$`)
)

// identifies reports whether a column's values could tell who someone is.
func identifies(c rules.ColumnProfile) bool { return c.Personal != "" && c.Personal != sensitive }

func personalData(table string, c rules.ColumnProfile) string {
	if c.Kind == rules.TypeBoolean {
		return ""
	}
	words := strings.Join(nameOf(c), " ")
	if words == "name" && peopleTable.MatchString(strings.Join(wordsOf(table), " ")) {
		words = "full name"
	}
	if role.MatchString(words) && mostlyShaped(c, namePattern) {
		return personName
	}
	for _, sort := range personalSorts {
		if sort.pattern != nil && mostlyShaped(c, sort.pattern) {
			return sort.label
		}
	}
	for _, sort := range personalSorts {
		if sort.name.MatchString(words) {
			return sort.label
		}
	}
	return ""
}

// mostlyShaped reports whether most rows of a column's commonest patterns are of one sort.
func mostlyShaped(c rules.ColumnProfile, sort *regexp.Regexp) bool {
	if c.Text == nil {
		return false
	}
	var matching, all int64
	for _, pattern := range c.Text.Patterns {
		all += pattern.Rows
		if sort.MatchString(pattern.Value) {
			matching += pattern.Rows
		}
	}
	return share(matching, all) > 0.6
}
