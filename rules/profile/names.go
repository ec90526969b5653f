package profile

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// name is the words of a column's name, in the singular. A name only hints: the data has the last word.
type name []string

func wordsOf(text string) name { return lists.Map(rules.NameWords(text), rules.Singular) }

func nameOf(c rules.ColumnProfile) name { return wordsOf(c.Path[len(c.Path)-1]) }

func (n name) has(words name) bool {
	return slices.ContainsFunc(n, func(word string) bool { return slices.Contains(words, word) })
}

func (n name) endsIn(words name) bool { return len(n) > 0 && slices.Contains(words, n[len(n)-1]) }

func (n name) is(words name) bool { return len(n) == 1 && n.has(words) }

func (n name) joined() string { return strings.Join(n, "") }

var (
	identifierWords = wordsOf("id key pk fk uuid guid no nr num number seq sequence serial index idx rowname rownum sku ref reference")
	clockWords      = wordsOf("year yr date time timestamp ts epoch period season")
	// growingWords name what gains new values as time goes by.
	growingWords = wordsOf("year yr date timestamp ts epoch period season version batch build release revision cumulative running odometer counter wave round")
	birthWords   = wordsOf("birth birthday birthdate dob born")
	// aheadWords name times that may rightly lie in the future.
	aheadWords = wordsOf(`due expiry expire expiration exp end until to till valid scheduled sched planned plan expected estimated eta next
		renewal renew deadline maturity target promised required commit forecast effective start delivery departure arrival checkin checkout appointment`)
	// signedWords name quantities that may rightly be negative.
	signedWords = wordsOf(`delta diff difference change growth profit loss margin balance net temp temperature dew dewp delay offset
		adjustment variance return gain residual error anomaly elevation altitude alt lat latitude lon lng long longitude log`)
	// amountWords name quantities for which a rare negative is a fault.
	amountWords = wordsOf("price cost fee quantity qty count age weight height length width distance duration salary wage amount total size volume")
	// openWords name things of which there will be more.
	openWords = wordsOf(`name title description desc comment note text message address street city town email phone url user username
		customer client vendor supplier company employer author owner product item model brand manufacturer campaign tag`)
	codeWords = wordsOf("code status type kind class category flag level tier grade priority rating indicator")
)

// isIdentifier reports whether a column is named as something that identifies, like id or l_orderkey.
func isIdentifier(c rules.ColumnProfile) bool {
	n := nameOf(c)
	if len(n) == 0 {
		return true // a file's unnamed first column
	}
	last := n[len(n)-1]
	glued := len(last) > 5 && strings.HasSuffix(last, "key") || len(last) > 5 && strings.HasSuffix(last, "id") && !slices.Contains(wordsEndingInID, last)
	return n.endsIn(identifierWords) || len(n) > 1 && (n[0] == "id" || n[0] == "pk") || glued
}

func isAmount(c rules.ColumnProfile) bool {
	return nameOf(c).has(amountWords) || strings.HasSuffix(nameOf(c).joined(), "price")
}

var wordsEndingInID = wordsOf("unpaid prepaid repaid invalid liquid hybrid amountpaid totalpaid medicaid")
