package sqlexpr

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
)

var plainNumber = regexp.MustCompile(`^[+-]?\d{1,40}(\.\d{1,40})?([eE][+-]?\d{1,3})?$`)

// splitNumber takes apart a literal's text, such as -1.5e+20.
func splitNumber(text string) (sign, digits string, exponent int) {
	digits, negative := strings.CutPrefix(text, "-")
	digits, power, _ := strings.Cut(digits, "e")
	return optional(negative, "-"), digits, atoi(power)
}

// foldedCast converts a literal here and now, so that the engine compares a column with a constant.
// It leaves unusual spellings to the engine's SQL.
func (c *compiler) foldedCast(v value, to rules.Type, try bool) (value, bool) {
	text, ok := v.constant()
	if !ok {
		return v, false
	}
	var folded string
	switch {
	case isNumber(to) && (isExact(v.typ) || v.is(rules.TypeString)):
		folded, ok = foldedNumber(text, to)
	case isTime(to) && (isTime(v.typ) || v.is(rules.TypeString)):
		folded, ok = foldedTime(text, to)
	case to.Kind == rules.TypeString && (isExact(v.typ) || isTime(v.typ) || v.is(rules.TypeBoolean)):
		folded = text
	default:
		return v, false
	}
	if ok {
		return c.literal(&Literal{Type: to, Value: folded}), true
	}
	if v.is(rules.TypeString) && !try && surelyNot(text, to) {
		panic(c.fail(Mismatch, "the text %.40q cannot be converted to %s%s", text, to, SpellingAdvice(text)))
	}
	return v, false
}

func foldedNumber(text string, to rules.Type) (string, bool) {
	if word := floatingWords[strings.ToLower(text)]; word != "" && isFloating(to) {
		return word, true
	}
	if !plainNumber.MatchString(text) {
		return "", false
	}
	if to.Kind == rules.TypeDecimal {
		exact, _ := new(big.Rat).SetString(text)
		literal, ok := decimalLiteral(splitNumber(exact.FloatString(to.Scale)))
		return literal.Value, ok && (wholeDigits(literal.Type) <= wholeDigits(to) || literal.Value == "0")
	}
	literal, ok := numberLiteral(to, "", text, "")
	return literal.Value, ok
}

func foldedTime(text string, to rules.Type) (string, bool) {
	if to.Kind == rules.TypeDate {
		t, ok := readDate(text)
		return t.Format(time.DateOnly), ok
	}
	t, ok := readTimestamp(text)
	if to.Kind == rules.TypeTimestamp {
		t = t.UTC()
	}
	return t.Format(timestampLayout), ok && t.Year() > 0 && t.Year() < 10_000
}

// surelyNot reports whether text can be no value of the type. Saying so at once is kinder than an
// error from the engine.
func surelyNot(text string, to rules.Type) bool {
	text = trimBlanks(text)
	switch {
	case isIntegral(to):
		_, err := strconv.ParseInt(text, 10, integerBits[to.Kind])
		return err != nil
	case isNumber(to):
		return !strings.ContainsAny(text, "0123456789") && floatingWords[strings.ToLower(text)] == "" && !strings.HasSuffix(text, "NaN")
	default:
		return !unusualTime.MatchString(text)
	}
}

// unusualTime matches the times that only the engine's SQL reads: a time of day, a zone, a far year.
var unusualTime = regexp.MustCompile(`^(T|\d\d?:|[+-]|\d{5}|0000|0001|9999)|:\d+[^\d:]`)
