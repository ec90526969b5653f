package sqlexpr

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// parseTime reads text by a pattern, in full and without regard to case. It is NULL if the text does not fit.
func (c *compiler) parseTime(s value, parts []patternPart, to rules.Type) value {
	// The first group is one character, so that even an empty text shows that it matched.
	syntax, fields, groupOf := "^(.)", map[rune]patternPart{}, map[rune]int{}
	for i, part := range parts {
		syntax += c.partSyntax(part)
		if !unicode.IsLetter(part.letter) {
			continue
		}
		if _, repeated := fields[part.field()]; repeated || i > 0 && parts[i-1].varies() && part.varies() {
			panic(c.unsupported("reading a date by a pattern with a field twice, or with nothing between two fields of varying length,"))
		}
		fields[part.field()], groupOf[part.field()] = part, len(groupOf)+2
	}
	marked := c.sql(stringType, "'^' || $1", s)
	read := c.groups(marked, syntax+"$", len(groupOf)+1, func(groups []value) value {
		r := fieldReader{c, fields, map[rune]value{}}
		for field, i := range groupOf {
			r.groups[field] = groups[i]
		}
		if to.Kind == rules.TypeDate {
			return c.assemble(r.fields(groups[1]), timestampType)
		}
		return c.assemble(r.fields(groups[1]), to)
	})
	return c.cast(read, to)
}

// field is the same letter for all the parts that give one field.
func (p patternPart) field() rune {
	for _, letters := range []string{"ML", "HhKk", "XxZ"} {
		if strings.ContainsRune(letters, p.letter) {
			return rune(letters[0])
		}
	}
	return p.letter
}

// varies reports whether a part is a number whose digits Java does not count out.
func (p patternPart) varies() bool {
	switch p.letter {
	case 'y':
		return p.count != 2
	case 'S':
		return p.count > 1
	case 'D':
		return p.count < 3
	default:
		return patternNumbers[p.letter] != "" && p.count == 1
	}
}

var offsetSyntax = []string{`[+-][0-9]{2}(?:[0-9]{2})?`, `[+-][0-9]{4}`, `[+-][0-9]{2}:[0-9]{2}`, `[+-][0-9]{4}(?:[0-9]{2})?`, `[+-][0-9]{2}:[0-9]{2}(?::[0-9]{2})?`}

func (c *compiler) partSyntax(p patternPart) string {
	switch field := p.field(); {
	case p.letter == 0:
		return eitherCase(p.text)
	case p.letter == '[':
		return "(?:"
	case p.letter == ']':
		return ")?"
	case p.letter == 'y' && p.count == 2:
		return "([0-9]{2})"
	case p.letter == 'y' && p.count == 4:
		return `(-?[0-9]{4}|[+-][0-9]{5,6})`
	case p.letter == 'y' && p.count < 4:
		return fmt.Sprintf("(-?[0-9]{%d,9})", p.count)
	case field == 'M' && p.count > 2:
		return "(" + strings.Join(lists.Map(p.names(), eitherCase), "|") + ")"
	case p.letter == 'S':
		return fmt.Sprintf("([0-9]{1,%d})", p.count)
	case p.letter == 'a':
		return "([AaPp])[Mm]"
	case p.letter == 'X', p.letter == 'Z' && p.count == 5:
		return "([Zz]|" + offsetSyntax[p.count-1] + ")"
	case p.letter == 'x':
		return "(" + offsetSyntax[p.count-1] + ")"
	case p.letter == 'Z' && p.count < 4:
		return "(" + offsetSyntax[1] + ")"
	case strings.ContainsRune("EFQq", p.letter):
		panic(c.fail(Syntax, "Spark can print a date with %s in the pattern, but cannot read one", p))
	case patternNumbers[p.letter] == "":
		panic(c.unsupported("reading a date by a pattern with " + p.String()))
	case p.count == 1:
		return "0*([0-9]{1,3})"
	case p.letter == 'D':
		return fmt.Sprintf("([0-9]{%d,3})", p.count)
	default:
		return "([0-9]{2})"
	}
}

func eitherCase(text string) string {
	var syntax strings.Builder
	for _, r := range text {
		if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); lower != upper {
			syntax.WriteString("[" + string(upper) + string(lower) + "]")
		} else {
			syntax.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	return syntax.String()
}

// fieldReader turns the groups that a pattern's parts matched into the fields of a time.
type fieldReader struct {
	*compiler
	parts  map[rune]patternPart
	groups map[rune]value
}

func (r fieldReader) number(field rune, absent int) value {
	if group, ok := r.groups[field]; ok {
		return r.digitsOr(group, absent)
	}
	return r.integer(absent)
}

func (r fieldReader) textOf(field rune) value {
	if group, ok := r.groups[field]; ok {
		return r.sql(stringType, "upper($1"+optional(r.postgres, ` COLLATE "C"`)+")", group)
	}
	return r.null(stringType)
}

func (r fieldReader) fields(matched value) timeFields {
	f := timeFields{
		valid: r.spark("$1 IS NOT NULL", matched), year: r.number('y', 1970), month: r.number('M', 1), day: r.number('d', 1),
		hour: r.hour(), minute: r.number('m', 0), second: r.number('s', 0), fraction: r.textOf('S'), zone: r.textOf('X'),
	}
	if r.parts['y'].count == 2 {
		f.year = r.sql(intType, "2000 + $1", r.number('y', -30))
	}
	if r.parts['M'].count > 2 {
		f.month = r.sql(intType, "coalesce(CAST(strpos('..JAN.FEB.MAR.APR.MAY.JUN.JUL.AUG.SEP.OCT.NOV.DEC', '.' || left($1, 3)) + 2 AS INTEGER) "+r.pick("//", "/")+" 4, 1)", r.textOf('M'))
	}
	if _, ok := r.parts['D']; ok {
		if r.parts['M'].count+r.parts['d'].count > 0 {
			panic(r.unsupported("reading a date by a pattern with both D, the day of the year, and a month or d"))
		}
		day := r.spark("$1 + ($2 - 1)", r.tryMakeDate(f.year, r.integer(1), r.integer(1)), r.number('D', 1))
		f.month, f.day = r.spark("if(year($1) = $2, month($1), 0)", day, f.year), r.spark("day($1)", day)
	}
	return f
}

// hour is 24 if it is out of its letter's range, or disagrees with AM or PM.
func (r fieldReader) hour() value {
	afternoon := r.spark("$1 = 'P'", r.textOf('a'))
	switch r.parts['H'].letter {
	case 'h':
		return r.spark("if($1 BETWEEN 1 AND 12, $1 % 12 + if($2, 12, 0), 24)", r.number('H', 12), afternoon)
	case 'K':
		return r.spark("if($1 < 12, $1 + if($2, 12, 0), 24)", r.number('H', 0), afternoon)
	case 'k':
		return r.spark("if($1 NOT BETWEEN 1 AND 24 OR ($1 % 24 >= 12) != $2, 24, $1 % 24)", r.number('H', 24), afternoon)
	}
	switch {
	case r.parts['a'].count == 0:
		return r.number('H', 0)
	case r.parts['H'].count == 0:
		return r.spark("if($1, 12, 0)", afternoon)
	default:
		return r.spark("if(($1 >= 12) != $2, 24, $1)", r.number('H', 0), afternoon)
	}
}
