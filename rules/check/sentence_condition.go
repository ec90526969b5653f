package check

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// verb is a predicate's words, and those of its opposite.
type verb struct{ holds, fails string }

var (
	comparisonVerbs = map[sqlexpr.Operator]verb{
		sqlexpr.OpEqual:         {"is", "is not"},
		sqlexpr.OpNullSafeEqual: {"is the same as", "differs from"},
		sqlexpr.OpNotEqual:      {"is not", "is"},
		sqlexpr.OpLess:          {"is less than", "is at least"},
		sqlexpr.OpLessEqual:     {"is at most", "is more than"},
		sqlexpr.OpGreater:       {"is more than", "is at most"},
		sqlexpr.OpGreaterEqual:  {"is at least", "is less than"},
	}
	timeVerbs = map[sqlexpr.Operator]verb{
		sqlexpr.OpLess:         {"is before", "is on or after"},
		sqlexpr.OpLessEqual:    {"is on or before", "is after"},
		sqlexpr.OpGreater:      {"is after", "is on or before"},
		sqlexpr.OpGreaterEqual: {"is on or after", "is before"},
	}
	functionVerbs = map[string]verb{
		"contains":   {"contains", "does not contain"},
		"startswith": {"starts with", "does not start with"},
		"endswith":   {"ends with", "does not end with"},
	}
	testVerbs = map[sqlexpr.Test]verb{
		sqlexpr.IsNull:  {"is missing", "is present"},
		sqlexpr.IsTrue:  {"is true", "is not true"},
		sqlexpr.IsFalse: {"is false", "is not false"},
	}
)

// describeCondition puts the simple parts of a condition into words and leaves the rest as SQL.
func describeCondition(e sqlexpr.Expr) rules.Sentence {
	if either := sqlexpr.Terms(e, sqlexpr.OpOr); len(either) > 1 {
		if premise, ok := either[0].(*sqlexpr.Unary); ok && premise.Op == sqlexpr.OpNot {
			return ifThen(describeCondition(premise.X), describeTerms(either[1:], " or "))
		}
		return describeTerms(either, " or ")
	}
	if all := sqlexpr.Terms(e, sqlexpr.OpAnd); len(all) > 1 {
		return describeTerms(all, " and ")
	}
	if sentence := describePredicate(e, false); sentence != nil {
		return sentence
	}
	return code(sqlexpr.Format(e))
}

func describeTerms(terms []sqlexpr.Expr, conjunction string) rules.Sentence {
	var sentence rules.Sentence
	for i, term := range terms {
		described := describeCondition(term)
		if inner, ok := term.(*sqlexpr.Binary); ok && len(terms) > 1 && (inner.Op == sqlexpr.OpAnd || inner.Op == sqlexpr.OpOr) {
			described = slices.Concat(words("("), described, words(")"))
		}
		if i > 0 {
			sentence = append(sentence, words(conjunction)...)
		}
		sentence = append(sentence, described...)
	}
	return sentence
}

// describePredicate returns nil for what it has no words for.
func describePredicate(e sqlexpr.Expr, negated bool) rules.Sentence {
	say := func(subject sqlexpr.Expr, v verb, not bool, object ...rules.Sentence) rules.Sentence {
		text := " " + v.holds
		if not != negated {
			text = " " + v.fails
		}
		if len(object) > 0 {
			text += " "
		}
		return slices.Concat(describeOperand(subject), words(text), slices.Concat(object...))
	}
	switch e := e.(type) {
	case *sqlexpr.ColumnRef:
		return say(e, verb{"is true", "is false"}, false)
	case *sqlexpr.Unary:
		if e.Op == sqlexpr.OpNot {
			return describePredicate(e.X, !negated)
		}
	case *sqlexpr.Is:
		return say(e.X, testVerbs[e.Test], e.Not)
	case *sqlexpr.Between:
		return say(e.X, verb{"is between", "is not between"}, e.Not, describeOperand(e.Low), words(" and "), describeOperand(e.High))
	case *sqlexpr.InList:
		if e.Query == nil {
			items := make([]rules.Sentence, len(e.Items))
			for i, item := range e.Items {
				items[i] = describeOperand(item)
			}
			return say(e.X, verb{"is one of", "is none of"}, e.Not, listed(items, ", "))
		}
	case *sqlexpr.Like:
		if pattern, ok := e.Pattern.(*sqlexpr.Literal); ok && e.Op != sqlexpr.OpILike {
			v, object := describePattern(e.Op, pattern.Value)
			return say(e.X, v, e.Not, object)
		}
	case *sqlexpr.FuncCall:
		if v, ok := functionVerbs[e.Name]; ok && len(e.Args) == 2 {
			return say(e.Args[0], v, false, describeOperand(e.Args[1]))
		}
	case *sqlexpr.Binary:
		if v, ok := timeVerbs[e.Op]; ok && isTime(e.Right) {
			return say(e.Left, v, false, describeOperand(e.Right))
		}
		if v, ok := comparisonVerbs[e.Op]; ok {
			return say(e.Left, v, false, describeOperand(e.Right))
		}
	}
	return nil
}

func describePattern(op sqlexpr.Operator, pattern string) (verb, rules.Sentence) {
	text := strings.Trim(pattern, "%")
	if op == sqlexpr.OpLike && text != "" && !strings.ContainsAny(text, `%_\`) {
		function := map[string]string{"%" + text + "%": "contains", text + "%": "startswith", "%" + text: "endswith"}[pattern]
		if v, ok := functionVerbs[function]; ok {
			return v, phrase(rules.LiteralText, text)
		}
	}
	return verb{"matches", "does not match"}, phrase(rules.CodeText, pattern)
}

var clockWords = map[string]string{"current_date": "today", "current_timestamp": "now", "now": "now"}

func isTime(e sqlexpr.Expr) bool {
	switch e := e.(type) {
	case *sqlexpr.Literal:
		return e.Type.Family() == rules.FamilyTime || isoTime.MatchString(e.Value)
	case *sqlexpr.FuncCall:
		return clockWords[e.Name] != ""
	}
	return false
}

func describeOperand(e sqlexpr.Expr) rules.Sentence {
	switch e := e.(type) {
	case *sqlexpr.ColumnRef:
		return phrase(rules.ColumnName, strings.Join(e.Parts, "."))
	case *sqlexpr.Literal:
		if e.Type.Kind == rules.TypeString && strings.TrimSpace(e.Value) != e.Value {
			return phrase(rules.LiteralText, `"`+e.Value+`"`)
		} else if e.Value != "" {
			return phrase(rules.LiteralText, e.Value)
		} else if e.Type.Kind == rules.TypeString {
			return words("empty")
		}
	case *sqlexpr.FuncCall:
		if word := clockWords[e.Name]; word != "" {
			return words(word)
		}
		if e.Name == "length" && len(e.Args) == 1 {
			return slices.Concat(words("the length of "), describeOperand(e.Args[0]))
		}
	}
	return code(sqlexpr.Format(e))
}
