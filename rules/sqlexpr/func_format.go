package sqlexpr

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"dqstudio/rules"
)

func formatFunctions() family {
	return family{
		"format_string printf":    {takes: takes(text, anything.zeroOrMore()), build: formatString},
		"to_number try_to_number": {takes: takes(text, text), build: toNumber},
		"format_number": {takes: takes(number, anything), duckdbOnly: true, build: func(k *call) value {
			const mostPlaces = 300
			x := k.args[0]
			places, ok := k.args[1].wholeConstant()
			switch {
			case !ok || places > mostPlaces:
				panic(k.unsupported("format_number() with anything but a constant number of places"))
			case places < 0:
				return k.null(stringType)
			case isFloating(x.typ):
				x = k.cast(x, doubleType)
			}
			return k.scalar(stringType, "format_number", k.cast(x, stringType), k.text(strconv.Itoa(places)), k.text(strconv.FormatBool(isFloating(x.typ))))
		}},
	}
}

// formatPiece matches plain text, or a % with its flag, width, places and letter.
var formatPiece = regexp.MustCompile(`[^%]+|%(?:([-0]?)([1-9]\d{0,3}))?(?:\.(\d{1,2}))?(.?)`)

func formatString(k *call) value {
	pieces, args := []value{k.text("")}, k.args[1:]
	for _, piece := range formatPiece.FindAllStringSubmatch(k.constantText(0, "a format"), -1) {
		switch {
		case piece[0][0] != '%' || piece[0] == "%%":
			pieces = append(pieces, k.text(strings.TrimPrefix(piece[0], "%")))
		case len(args) == 0:
			panic(k.unsupported(k.subject + " with no value for " + piece[0]))
		default:
			pieces, args = append(pieces, k.formatted(args[0], piece)), args[1:]
		}
	}
	return k.concat(pieces)
}

func (k *call) formatted(x value, piece []string) value {
	flag, width, places, letter := piece[1], k.integer(atoi(piece[2])), piece[3], piece[4]
	shown, null := k.cast(x, stringType), k.text("null")
	switch {
	case letter == "d" && places == "" && isIntegral(x.typ):
		if flag == "0" {
			shown = k.spark("if($1 < 0, '-', '') || repeat('0', $3 - length($2)) || ltrim('-', $2)", x, shown, width)
		}
	case letter == "s" && places == "" && flag != "0" && (isIntegral(x.typ) || isFloating(x.typ) || x.is(rules.TypeString, rules.TypeBoolean, rules.TypeVoid)):
	case letter == "f" && flag != "0" && isFloating(x.typ):
		places = cmp.Or(places, "6")
		shown = k.cast(k.cast(x, doubleType), stringType)
		shown = k.spark("if(startswith($1, '-'), '-', '') || $2", shown, k.scalar(stringType, "round", k.spark("ltrim('-', $1)", shown), k.text(places), k.text("round")))
		// Java cuts the word short as if it were text.
		null = k.text("null"[:min(atoi(places), 4)])
	default:
		panic(k.unsupported(fmt.Sprintf("%s with %s for %s", k.subject, piece[0], x.typ)))
	}
	shown = k.spark("coalesce($1, $2)", shown, null)
	if piece[2] == "" {
		return shown
	}
	// To Java, an emoji is two wide.
	padding := k.spark(`space($2 - length(regexp_replace($1, r'[\x{10000}-\x{10FFFF}]', '..')))`, shown, width)
	if flag == "-" {
		return k.concat([]value{shown, padding})
	}
	return k.concat([]value{padding, shown})
}

var numberFormat = regexp.MustCompile(`^(S|MI)?(\$?)([09]+(?:[,G][09]+)*)(?:([.D])([09]*))?(S|MI)?$`)

var signPatterns = map[string]string{"S": "[+-]?", "MI": "-?"}

// toNumber turns the format into a regular expression. Spark skips white space among the digits.
func toNumber(k *call) value {
	format := numberFormat.FindStringSubmatch(strings.ToUpper(k.constantText(1, "a format")))
	if format == nil || format[1] != "" && format[6] != "" {
		panic(k.unsupported(k.subject + " with this format"))
	}
	const space = `[\t-\r\x1c-\x20\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]*`
	digits := func(least, most int) string { return fmt.Sprintf(`%s(?:\d%[1]s){%d,%d}`, space, least, most) }
	pattern, needed, whole, places := "", false, 0, len(format[5])
	for group := range strings.SplitSeq(strings.ReplaceAll(format[3], "G", ","), ",") {
		if pattern != "" {
			pattern = "(?:" + pattern + ",)" + optional(!needed, "?")
		}
		least := 0
		if group[0] == '0' {
			least, needed = len(group), true
		}
		pattern, whole = pattern+digits(least, len(group)), whole+len(group)
	}
	if whole+places > maxPrecision {
		panic(k.unsupported(k.subject + " with more than 38 digits"))
	}
	if format[4] != "" {
		pattern += `(?:\.` + optional(places > 0, digits(0, places)) + ")?"
	}
	pattern = `\A` + signPatterns[format[1]] + regexp.QuoteMeta(format[2]) + pattern + signPatterns[format[6]] + `\z`
	return k.orRaiseUnlessTry(k.args[0], "a value does not fit the number format", func(x value) value {
		plain := k.spark(`CASE WHEN $1 RLIKE $2 THEN if(contains($1, '-'), '-', '') || regexp_replace($1, '[^0-9.]', '') END`, x, k.text(pattern))
		return k.castOrTry(plain, decimalType(whole+places, places), true)
	})
}
