package cell

import (
	"bytes"
	"math"
	"strconv"
)

const (
	// smallDigits always fit an int64.
	smallDigits = 18
	// A plus before this many digits starts a telephone number.
	telephoneDigits = 7
)

var (
	currencies = []string{"$", "€", "£", "¥"}
	minusSigns = []string{"-", "−"}
	// groupers set thousands apart and can mean nothing else.
	groupers = []string{"\u00a0", "\u202f", "\u2009", "'", "’", " "}
)

func (v *Value) parsePlainNumber(text []byte, mark byte) bool {
	digits, whole, scale, negative, ok := PlainNumber(text, mark)
	if !ok {
		return false
	}
	v.Traits, v.negative, v.small, v.long, v.exponent, v.Whole, v.Scale = Number, negative, uint64(digits), v.long[:0], 0, whole, scale
	if scale > 0 {
		v.Traits |= markTraits(mark, whole, scale)
	}
	return true
}

// markTraits judges the only mark in a number.
func markTraits(mark byte, whole, scale int) Traits {
	couldGroup := scale == 3 && whole >= 1 && whole <= 3
	switch {
	case couldGroup && mark == '.':
		return PointInDoubt
	case couldGroup:
		return CommaInDoubt
	default:
		return Fraction | ProofOf(mark)
	}
}

// ProofOf returns the trait of numbers that can only be read with the given decimal mark.
func ProofOf(mark byte) Traits {
	if mark == '.' {
		return PointProven
	}
	return CommaProven
}

func (v *Value) parseNumber(text []byte) bool {
	if first := text[0] | 0x20; 'a' <= first && first <= 'z' { // Most text leaves here.
		return false
	}
	v.Traits, v.negative, v.exponent = Number, false, 0
	text, plus := bytes.CutPrefix(v.stripSign(text), []byte("+"))
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(string(text[at+1:]), 10, 16)
		if err != nil {
			return false
		}
		text, v.exponent, v.Traits = text[:at], int(exponent), v.Traits|Inexact
	}
	if plus && v.negative || !v.parseDigits(text) {
		return false
	}
	if plus && v.Scale == 0 && v.Whole >= telephoneDigits {
		v.Traits |= Code
	}
	if _, fits := v.Int64(); !fits && v.Scale == 0 && v.Whole > smallDigits {
		v.Traits |= Huge
	}
	return !math.IsInf(v.Double(), 0)
}

// stripSign takes off a minus, brackets that stand for one, and a currency.
func (v *Value) stripSign(text []byte) []byte {
	if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		text, v.negative, v.Traits = text[1:len(text)-1], true, v.Traits|Decorated
	} else if rest, ok := cutAny(text, minusSigns, bytes.CutPrefix); ok {
		text, v.negative = rest, true
	} else if rest, ok := cutAny(text, minusSigns, bytes.CutSuffix); ok {
		text, v.negative, v.Traits = rest, true, v.Traits|Decorated
	}
	rest, ok := cutAny(text, currencies, bytes.CutPrefix)
	if !ok {
		rest, ok = cutAny(text, currencies, bytes.CutSuffix)
	}
	if !ok {
		return text
	}
	v.Traits |= Decorated
	rest = bytes.TrimSpace(rest)
	if !v.negative {
		rest, v.negative = cutAny(rest, minusSigns, bytes.CutPrefix)
	}
	return rest
}

func cutAny(text []byte, affixes []string, cut func(text, affix []byte) ([]byte, bool)) ([]byte, bool) {
	for _, affix := range affixes {
		if rest, ok := cut(text, []byte(affix)); ok {
			return rest, true
		}
	}
	return text, false
}

// parseDigits reads digits with their thousands separators and decimal mark.
func (v *Value) parseDigits(text []byte) bool {
	whole, fraction, mark := text, []byte(nil), byte(0)
	if at := bytes.LastIndexAny(text, ".,"); at >= 0 && bytes.IndexByte(text, text[at]) == at {
		whole, fraction, mark = text[:at], text[at+1:], text[at]
		if len(fraction) == 0 || !allDigits(fraction) {
			return false
		}
	}
	grouper := grouperOf(whole)
	if len(whole)+len(fraction) == 0 || grouper == "" && !allDigits(whole) || grouper != "" && !isGrouped(whole, grouper) {
		return false
	}
	if len(whole) > 1 && whole[0] == '0' {
		v.Traits |= Code
	}
	v.long = v.long[:0]
	for _, c := range whole {
		if isDigit(c) && (c != '0' || len(v.long) > 0) {
			v.long = append(v.long, c)
		}
	}
	v.Whole, v.Scale, v.long = len(v.long), len(fraction), append(v.long, fraction...)
	if len(v.long) <= smallDigits {
		v.small = 0
		for _, c := range v.long {
			v.small = v.small*10 + uint64(c-'0')
		}
		v.long = v.long[:0]
	}
	switch {
	case mark != 0 && grouper == "" && !v.Traits.Has(Inexact):
		v.Traits |= markTraits(mark, v.Whole, v.Scale)
	case mark != 0:
		v.Traits |= Fraction | ProofOf(mark)
	case grouper == ",":
		v.Traits |= PointProven
	case grouper == ".":
		v.Traits |= CommaProven
	}
	if grouper == " " {
		v.Traits |= Spaced
	}
	return true
}

// grouperOf returns the thousands separator that follows the first digits, if any does.
func grouperOf(whole []byte) string {
	rest := bytes.TrimLeft(whole, "0123456789")
	if len(rest) > 0 && (rest[0] == '.' || rest[0] == ',') {
		return string(rest[:1])
	}
	after, _ := cutAny(rest, groupers, bytes.CutPrefix)
	return string(rest[:len(rest)-len(after)])
}

// isGrouped accepts groups of three, and the Indian 12,34,567.
func isGrouped(whole []byte, grouper string) bool {
	groups := bytes.Split(whole, []byte(grouper))
	size := 3
	if grouper == "," && len(groups[1]) == 2 {
		size = 2
	}
	for i, group := range groups {
		fits := len(group) == size
		switch i {
		case 0:
			fits = len(group) >= 1 && len(group) <= size
		case len(groups) - 1:
			fits = len(group) == 3
		}
		if !fits || !allDigits(group) {
			return false
		}
	}
	return true
}

func allDigits(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789")) == 0 }
