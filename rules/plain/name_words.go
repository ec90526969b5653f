package plain

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var (
	abbreviations = map[string]string{
		"qty": "quantity", "amt": "amount", "no": "number", "num": "number", "nr": "number", "nbr": "number", "addr": "address", "desc": "description",
		"cust": "customer", "pct": "percent", "percentage": "percent", "dt": "date", "identifier": "id", "dob": "birth date", "birthdate": "birth date",
		"birthday": "birth date", "tel": "phone", "telephone": "phone", "lat": "latitude", "lon": "longitude", "lng": "longitude", "acct": "account",
		"txn": "transaction", "dept": "department", "emp": "employee", "temp": "temperature", "dep": "departure", "arr": "arrival", "dest": "destination",
		"postcode": "postal code", "zipcode": "zip code", "surname": "last name", "ref": "reference", "expiration": "expiry", "min": "minimum", "max": "maximum",
	}
	// entities are words for a row of many tables, whatever those are called.
	entities = wordSet(`order customer client user account member employee patient student product item line transaction payment invoice shipment
		booking reservation trip flight event ticket loan claim policy subscription reading measurement sale listing`)
	quantifiers = wordSet("every each all no a")
	// verbStems are those that cutting off an ending does not find.
	verbStems = map[string]string{
		"admission": "admit", "submission": "submit", "cancellation": "cancel", "registration": "register", "modification": "modifi", "payment": "paid",
		"resolution": "resolv", "approval": "approv", "arrival": "arriv", "departure": "depart", "closure": "clos", "hiring": "hire", "hired": "hire",
		"born": "birth", "ending": "end", "ended": "end", "expired": "expir", "receipt": "receiv",
	}
	timeEndings = wordSet("at on date time timestamp ts datetime")
	// plainEndings can be left off a name without changing what it is about.
	plainEndings = wordSet("id code number address name flag quantity amount percent kg g cm mm km usd eur gbp year day minute c f celsius ms second sec cent")
	// familyEndings can be put after any name of a family, as in "battery level".
	familyEndings = map[rules.Family][]string{
		rules.FamilyNumber: {"level", "score", "amount", "figure"}, rules.FamilyText: {"code", "name", "text", "label"}, rules.FamilyBoolean: {"flag"},
	}
	// addedEndings can be put after one, as in "phone number".
	addedEndings = map[string][]string{
		"phone": {"number"}, "mobile": {"number"}, "email": {"address"}, "ip": {"address"}, "zip": {"code"}, "country": {"code"}, "currency": {"code"},
		"language": {"code"}, "state": {"code"}, "sku": {"code"}, "total": {"amount"}, "discount": {"amount"}, "tax": {"amount"},
	}
)

func spelledOut(words []string) (full []string) {
	for _, word := range words {
		if long, found := abbreviations[word]; found {
			word = long
		}
		full = append(full, strings.Fields(word)...)
	}
	return full
}

// looseKey is the same for "date of birth" and birth_date.
func looseKey(words []string) string {
	if of := slices.Index(words, "of"); of > 0 && of < len(words)-1 {
		words = slices.Concat(words[of+1:], words[:of])
	}
	return strings.Join(words, "")
}

// stemmedKey is also the same for "shipping date" and ship_date.
func stemmedKey(words []string) string { return looseKey(lists.Map(words, stem)) }

func stem(word string) string {
	if irregular, found := verbStems[word]; found {
		return irregular
	}
	for _, ending := range []string{"ment", "ing", "ion", "ed", "y", "e"} {
		if cut, found := strings.CutSuffix(word, ending); found && len(cut) > 3 {
			if cut[len(cut)-1] == cut[len(cut)-2] {
				cut = cut[:len(cut)-1]
			}
			return cut
		}
	}
	return word
}
