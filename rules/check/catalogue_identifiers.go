package check

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const identifierGroup = "Addresses and identifiers"

const (
	emailAtom    = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	emailQuoted  = `"(?:[\x01-\x08\x0b\x0c\x0e-\x1f\x21\x23-\x5b\x5d-\x7f]|\\[\x01-\x09\x0b\x0c\x0e-\x7f])*"`
	emailDomain  = `(?:[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)+[A-Za-z]{2,63}`
	emailPattern = `(?:` + emailAtom + `(?:\.` + emailAtom + `)*|` + emailQuoted + `)@(?:` + emailDomain + `|\[(?:` + ipv4Pattern + `|IPv6:[0-9A-Fa-f:]+)\])`

	hexDigit = `[0-9A-Fa-f]`
)

// nationalIDs gives, by country, the shape of a number and the beginnings of those never issued.
var nationalIDs = map[string]struct{ name, shape, unissued string }{
	"US": {"ssn_us", `\d{3}-\d{2}-\d{4}|\d{3} \d{2} \d{4}|\d{9}`, `000|666|9|\d{3}[- ]?00|.*0000\z`},
	"GB": {"nino_gb", `[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d{2} ?\d{2} ?\d{2} ?[A-D]`, `BG|GB|KN|NK|NT|TN|ZZ`},
	"IN": {"pan_in", `[A-Z]{3}[ABCFGHJLPT][A-Z]\d{4}[A-Z]`, ""},
}

var identifierChecks = []*Func{
	{
		Name: "is_valid_email", Title: "Is an email address", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The text has the form of an email address, with no spaces around it. A missing value passes.",
		Params:  []Param{column}, Families: texts,
		wording: wording{"{column}_does_not_match_pattern_email_address", "{column} is an email address", "{column} is {=column}, which is not an email address"},
		fails: func(b *binder) sqlexpr.Expr {
			text := b.asWritten("column")
			tooLong := sqlexpr.Build("octet_length($1) > 254 OR (octet_length($1) > 65 AND $2)", text, matches(text, `(?s)\A.{65,}@`))
			return sqlexpr.Or(sqlexpr.Not(matchesWhole(text, emailPattern)), tooLong)
		},
	},
	{
		Name: "is_valid_uuid", Title: "Is a UUID", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The text is a UUID, such as 3f2b8c1e-9d47-4a6b-8c21-5e7f0a9b3d44. A missing value passes.",
		Params: []Param{column, flag("strict", "Check the version too", false,
			"Also demands a version and a variant that the standard defines.").advanced().saying(" of a standard version")},
		Families: texts,
		wording:  wording{says: "{column} is a UUID", message: "{column} is {=column}, which is not a valid UUID"},
		name: func(a arguments) string {
			if a.flag("strict") {
				return a.fill("{column}_does_not_match_pattern_uuid_strict")
			}
			return a.fill("{column}_does_not_match_pattern_uuid")
		},
		fails: func(b *binder) sqlexpr.Expr {
			shape := "x{8}-x{4}-x{4}-x{4}-x{12}"
			if b.flag("strict") {
				shape = "x{8}-x{4}-[1-8]x{3}-[89abAB]x{3}-x{12}"
			}
			return sqlexpr.Not(matchesWhole(b.asWritten("column"), strings.ReplaceAll(shape, "x", hexDigit)))
		},
	},
	{
		Name: "is_valid_national_id", Title: "Is a national ID number", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The text has the form of a US, British or Indian personal number. A missing value passes.",
		Params: []Param{column, choice("country", "Country",
			"US is a Social Security number, GB a National Insurance number and IN a Permanent Account Number.", "US", "GB", "IN").inAnyCase()},
		Families: textsOrNumbers,
		wording:  wording{says: "{column} is a national ID number of {country}", message: "{column} is {=column}, which is not a national ID number of {country}"},
		name: func(a arguments) string {
			return a.fill("{column}_does_not_match_pattern_") + nationalIDs[a.text("country")].name
		},
		fails: func(b *binder) sqlexpr.Expr {
			id, text := nationalIDs[b.text("country")], b.asWritten("column")
			misshapen := sqlexpr.Not(matchesWhole(text, id.shape))
			if id.unissued == "" {
				return misshapen
			}
			return sqlexpr.Or(misshapen, matches(text, `\A(?:`+id.unissued+`)`))
		},
	},
	{
		Name: "is_valid_ipv4_address", Title: "Is an IPv4 address", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The text is an address such as 192.0.2.1. A missing value passes.",
		Params:  []Param{column}, Families: texts,
		wording: wording{"{column}_does_not_match_pattern_ipv4_address", "{column} is an IPv4 address", "{column} is {=column}, which is not an IPv4 address"},
		fails: func(b *binder) sqlexpr.Expr {
			return sqlexpr.Not(matchesWhole(b.asWritten("column"), ipv4Pattern))
		},
	},
	{
		Name: "is_valid_ipv6_address", Title: "Is an IPv6 address", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The text is an address such as 2001:db8::1. A missing value passes.",
		Params:  []Param{column}, Families: texts,
		wording: wording{"{column}_does_not_match_pattern_ipv6_address", "{column} is an IPv6 address", "{column} is {=column}, which is not an IPv6 address"},
		fails: func(b *binder) sqlexpr.Expr {
			return sqlexpr.Not(matchesWhole(b.asWritten("column"), ipv6Pattern))
		},
	},
	{
		Name: "is_ipv4_address_in_cidr", Title: "Is in an IPv4 network", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The text is an IPv4 address inside a network. A missing value passes.",
		Params:  []Param{column, network("192.0.2.0/24")}, Families: texts,
		wording: wording{"{column}_is_not_ipv4_in_cidr", "{column} is an IPv4 address in {cidr_block}", "{column} is {=column}, which is not an address in {cidr_block}"},
		fails:   failsIPv4Network,
	},
	{
		Name: "is_ipv6_address_in_cidr", Title: "Is in an IPv6 network", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The text is an IPv6 address inside a network. A missing value passes.",
		Params:  []Param{column, network("2001:db8::/32")}, Families: texts,
		wording: wording{"{column}_is_not_ipv6_in_cidr", "{column} is an IPv6 address in {cidr_block}", "{column} is {=column}, which is not an address in {cidr_block}"},
		fails:   failsIPv6Network,
	},
	{
		Name: "is_latitude", Title: "Is a latitude", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The value is a number from -90 to 90. A missing value passes.",
		Params:  []Param{column}, Families: textsOrNumbers,
		wording: wording{"{column}_is_not_valid_latitude", "{column} is a latitude", "{column} is {=column}, but a latitude is between -90 and 90"},
		fails:   beyondDegrees(90),
	},
	{
		Name: "is_longitude", Title: "Is a longitude", Group: identifierGroup, Dimension: rules.Validity,
		Summary: "The value is a number from -180 to 180. A missing value passes.",
		Params:  []Param{column}, Families: textsOrNumbers,
		wording: wording{"{column}_is_not_valid_longitude", "{column} is a longitude", "{column} is {=column}, but a longitude is between -180 and 180"},
		fails:   beyondDegrees(180),
	},
}

func matchesWhole(text sqlexpr.Expr, pattern string) sqlexpr.Expr {
	return matches(text, `\A(?:`+pattern+`)\z`)
}

func beyondDegrees(limit float64) func(*binder) sqlexpr.Expr {
	return func(b *binder) sqlexpr.Expr {
		degrees := b.tryConverted("column", b.expr("column"), rules.Type{Kind: rules.TypeDouble})
		return sqlexpr.Build("$1 < $2 OR $1 > $3", degrees, sqlexpr.Double(-limit), sqlexpr.Double(limit))
	}
}
