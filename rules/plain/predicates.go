package plain

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// link is one test in a chain of them: "must be present | and unique | but not negative".
type link struct {
	test
	// joiner is the word before it: "and", "or", ",", or "" for the first.
	joiner string
	// hasVerb and hasModal say that it has an "is" or another verb, and a "must" or a "can", of its own.
	hasVerb, hasModal bool
	negated           bool
	// reaches marks a "must not", which may also govern the links that follow.
	reaches bool
	// permits marks a "can" without "not" or "only".
	permits bool
	// needsValue marks a test that a missing value fails too.
	needsValue bool
	// distributes marks an "each" or a "both".
	distributes bool
}

// isBare reports whether the link is a value and nothing else.
func (l link) isBare() bool { return l.is(bareValue) && !l.hasVerb }

func linkOf(m match) link {
	l := link{test: qualities.of(m), negated: m.has("not", "never"), hasVerb: m.has("be") || len(actions.all(m)) > 0}
	if l.apply == nil {
		l.test = actions.of(m)
	}
	may := m.has("can", "may", "allowed", "permitted")
	l.hasModal = may || m.has("must", "should", "shall", "will", "to", "do")
	l.reaches = l.negated && l.hasVerb && (l.hasModal || !m.has("be"))
	if m.has("only") && l.is(presence|absence|partial) || may && m.has("also") && !l.negated {
		l.test = refused(errNoMeaning) // "can only be set when …" is about when, and "can also be" limits nothing
	}
	l.permits = may && !l.negated && !m.has("only")
	l.distributes = m.has("each", "both", "all")
	return l
}

func addPredicates(g *grammar) {
	g.phrases["lead"] = `[always|also] ($must|$may|do) [$always|only] | [$always|only] | [also] $mustnot`
	links.say(g, `$lead (be [$always|only] [either] <quality> | <action>) | [$must] be [also] $not <quality> | [always|also] [$not] <quality>`, linkOf)
	links.say(g, `($must|$may) only (contain|have|use|include) <classes>`, func(m match) link {
		return link{test: matching(`^[` + classSets.of(m) + `]*$`), hasVerb: true, hasModal: true}
	})
	links.say(g, `[$must|$may] (only (contain|have|hold) | (contain|have|hold) only) <values>`, func(m match) link {
		return link{test: knownOnly(valueLists.of(m)), hasVerb: true, hasModal: true}
	})
	links.say(g, `[$must|$may] (be neither|neither be) <quality> [,] nor [be] <quality>`, func(m match) link {
		either := qualities.all(m)
		return link{test: both(excluded(either[0]), excluded(either[1])), hasVerb: true, hasModal: true}
	})
	predicates.say(g, `<link> [(, | [,] (and|but|or|nor|otherwise) | ([,] (but|and) | ,) $ifgiven [,]) [it|they] <predicate>]`, func(m match) []link {
		rest := slices.Clone(predicates.of(m))
		switch {
		case len(rest) == 0:
		case m.has("otherwise") && (!links.of(m).permits || !links.of(m).is(absence)):
			rest[0].test = refused(errNoMeaning)
		case m.has("or", "nor"):
			rest[0].joiner = "or"
		case m.has("and", "but", "otherwise", "if", "when"):
			rest[0].joiner = "and"
		default:
			rest[0].joiner = ","
		}
		return append(links.all(m), rest...)
	})
}

// settled gives each comma the meaning of the next "and" or "or", and each link its true polarity:
// "must not be a or b" is "not a, and not b".
func settled(chain []link) ([]link, error) {
	chain = slices.Clone(chain)
	for i, joiner := len(chain)-1, "and"; i > 0; i-- {
		if chain[i].joiner != "," {
			joiner = chain[i].joiner
		} else if chain[i].joiner = joiner; chain[i].hasModal {
			chain[i].joiner = "and"
		}
	}
	for i := 1; i < len(chain); i++ {
		l, before := &chain[i], chain[i-1]
		switch {
		case l.isBare() && !l.negated && (l.joiner != "or" || !before.is(absence|sign)):
			return nil, errNoMeaning
		case l.joiner == "or" && before.negated && (l.hasModal || l.negated):
			return nil, errAmbiguous
		case l.joiner == "or" && before.negated:
			l.joiner, l.negated, l.reaches = "and", true, before.reaches
		case before.reaches && !l.hasModal && !l.negated && (!l.hasVerb || before.hasModal):
			return nil, refusal("It is not clear how far the “not” reaches. Repeat “must” or “must not” for each part.")
		case before.permits && !l.hasModal && l.joiner == "or":
			l.permits = true
		}
	}
	return chain, nil
}

var errAmbiguous = refusal("That can be read in more than one way. Split it into shorter sentences.")

// claimsOf says a chain of links of a subject.
func (s *scene) claimsOf(subject operand, chain []link) ([]claim, error) {
	chain, err := settled(chain)
	if err != nil {
		return nil, err
	}
	var claims []claim
	isOptional := false
	s.demands = 0
	for start := 0; start < len(chain); {
		end := start + 1
		for end < len(chain) && chain[end].joiner == "or" {
			end++
		}
		// "a and b or c" has two readings, unless a second "must" parts them.
		if end-start > 1 && (start > 0 && !chain[start].hasModal || end < len(chain) && !chain[end].hasModal) {
			return nil, errAmbiguous
		}
		if start == 0 || chain[start].hasModal {
			s.demands++
		}
		c, err := s.eitherOf(subject, chain[start:end])
		if err != nil {
			return nil, err
		}
		if isOptional = isOptional || c.isZero(); isOptional {
			c = whereGiven(c, subject)
		}
		if chain[start].needsValue {
			if end > start+1 || s.supposing {
				return nil, errNoMeaning
			}
			claims = append(claims, isGiven(subject))
		}
		claims, start = append(claims, c), end
	}
	return withoutWeaker(claims), nil
}

// withoutWeaker makes one check of "not null or empty".
func withoutWeaker(claims []claim) []claim {
	for i, c := range claims {
		if slices.ContainsFunc(claims, func(other claim) bool { return other.check.Function() == "is_not_null_and_not_empty" }) && c.check.Function() == "is_not_null" {
			return slices.Delete(claims, i, i+1)
		}
	}
	return claims
}

// eitherOf is the claim that one of some links holds.
func (s *scene) eitherOf(subject operand, chain []link) (claim, error) {
	var claims, others []claim
	isLimit := slices.ContainsFunc(chain, func(l link) bool { return l.is(limiting) })
	for _, l := range chain {
		if l.permits && !isLimit && l.is(absence) && !s.supposing && !slices.ContainsFunc(chain, func(l link) bool { return !l.is(absence) }) {
			return claim{}, nil
		}
		c, err := s.claimOf(subject, l, isLimit)
		if err != nil {
			return c, err
		}
		claims = append(claims, c)
		if !l.is(absence) || l.negated {
			others = append(others, c)
		}
	}
	if len(others) == 1 && len(claims) > 1 && !s.supposing {
		return ifGiven(others[0], subject), nil
	} else if len(others) == 0 && len(claims) > 1 && subject.family == rules.FamilyText {
		return isGiven(subject).not(), nil
	}
	return joined(claims, sqlexpr.Or)
}

func (s *scene) claimOf(subject operand, l link, isLimit bool) (claim, error) {
	switch {
	case l.permits && !isLimit || l.is(requirement) && l.negated && !l.is(absence):
		return claim{}, errOnlyAllows
	case s.supposing && (l.hasModal && !l.reaches || l.is(requirement)):
		return claim{}, errNoMeaning
	case l.is(requirement) && l.negated:
		return isGiven(subject), nil
	case l.negated:
		return excluded(l.test).apply(s, subject)
	}
	return l.apply(s, subject)
}

var errOnlyAllows = refusal("That allows something, and forbids nothing. Say what must be so.")
