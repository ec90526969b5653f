package sqlexpr

import (
	"strings"
	"time"
	"unicode/utf8"

	"dqstudio/rules/lists"
)

// patternPart is one part of a Spark datetime pattern: a run of a letter, plain text, or a bracket
// around an optional section.
type patternPart struct {
	letter rune
	count  int
	text   string
}

// mostLetters says how often Spark lets each letter of a pattern repeat.
var mostLetters = map[rune]int{
	'y': 6, 'M': 4, 'L': 4, 'd': 2, 'D': 3, 'Q': 4, 'q': 4, 'E': 4, 'F': 1, 'G': 4, 'a': 1, 'h': 2, 'H': 2, 'k': 2, 'K': 2,
	'm': 2, 's': 2, 'S': 9, 'X': 5, 'x': 5, 'Z': 5, 'z': 4, 'O': 4, 'V': 2,
}

const maxPatternLength = 200

// CheckTimePattern says what is wrong with a Spark datetime pattern, as a Syntax error.
func CheckTimePattern(pattern string) (err error) {
	defer catch(&err)
	Scope{}.compiler().timePattern(pattern)
	return nil
}

func (c *compiler) timePattern(pattern string) (parts []patternPart) {
	refuse := func(format string, args ...any) abort {
		return c.fail(Syntax, "in the date pattern %.40q, "+format, append([]any{pattern}, args...)...)
	}
	if len(pattern) > maxPatternLength {
		panic(refuse("there are more than %d characters", maxPatternLength))
	}
	open := 0
	for rest := pattern; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		part := patternPart{text: rest[:size]}
		switch {
		case r == '\'':
			var closed bool
			if part.text, size, closed = quotedPatternText(rest); !closed {
				panic(refuse("a ' is never closed"))
			}
		case r == '[':
			part, open = patternPart{letter: r}, open+1
		case r == ']' && open > 0:
			part, open = patternPart{letter: r}, open-1
		case r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || strings.ContainsRune("]{}#", r):
			size = len(rest) - len(strings.TrimLeft(rest, string(r)))
			part = (patternPart{letter: r, count: size})
			if size > mostLetters[r] {
				panic(refuse("%s means nothing to Spark; a usual pattern is yyyy-MM-dd HH:mm:ss", rest[:size]))
			}
		}
		parts, rest = append(parts, part), rest[size:]
	}
	for range open {
		parts = append(parts, patternPart{letter: ']'})
	}
	return parts
}

// quotedPatternText reads text in quotes, where two quotes stand for one.
func quotedPatternText(rest string) (text string, size int, closed bool) {
	for size = 1; size < len(rest); size++ {
		if strings.HasPrefix(rest[size:], "''") {
			size++
		} else if rest[size] == '\'' {
			if size == 1 {
				return "'", 2, true
			}
			return strings.ReplaceAll(rest[1:size], "''", "'"), size + 1, true
		}
	}
	return "", size, false
}

func (p patternPart) String() string { return strings.Repeat(string(p.letter), p.count) }

// names are what a part of three or four letters shows: Jan or January, Sun or Sunday.
func (p patternPart) names() (names []string) {
	for month := time.January; month <= time.December && p.letter != 'E'; month++ {
		names = append(names, month.String())
	}
	for day := time.Sunday; day <= time.Saturday && p.letter == 'E'; day++ {
		names = append(names, day.String())
	}
	if p.count == 4 {
		return names
	}
	return lists.Map(names, func(name string) string { return name[:3] })
}

// patternNumbers are the letters that show a number.
var patternNumbers = map[rune]string{
	'M': "month($1)", 'L': "month($1)", 'd': "day($1)", 'D': "dayofyear($1)", 'Q': "quarter($1)", 'q': "quarter($1)",
	'H': "hour($1)", 'k': "(hour($1) + 23) % 24 + 1", 'K': "hour($1) % 12", 'h': "(hour($1) + 11) % 12 + 1",
	'm': "minute($1)", 's': "second($1)", 'F': "(day($1) - 1) % 7 + 1",
}

// utcSpellings are how UTC shows under each letter for a zone, by the number of letters.
var utcSpellings = map[rune][]string{
	'X': {"Z", "Z", "Z", "Z", "Z"}, 'x': {"+00", "+0000", "+00:00", "+0000", "+00:00"}, 'Z': {"+0000", "+0000", "+0000", "GMT", "Z"},
	'z': {"UTC", "UTC", "UTC", "Coordinated Universal Time"}, 'O': {"GMT", "GMT", "GMT", "GMT"}, 'V': {"UTC", "UTC"},
}

func (c *compiler) formatTime(v value, parts []patternPart) value {
	pieces := []value{c.sql(stringType, "CASE WHEN $1 IS NOT NULL THEN '' END", v)}
	for _, part := range parts {
		if part.letter != '[' && part.letter != ']' {
			pieces = append(pieces, c.formatPart(v, part))
		}
	}
	return c.concat(pieces)
}

func (c *compiler) formatPart(v value, p patternPart) value {
	padded := func(number value) value {
		return c.spark("lpad(string($1), greatest(length(string($1)), $2), '0')", number, c.integer(p.count))
	}
	named := func(number string) value {
		return c.spark("split_part($2, ' ', "+number+")", v, c.text(strings.Join(p.names(), " ")))
	}
	switch number, numeric := patternNumbers[p.letter]; {
	case p.letter == 0:
		return c.text(p.text)
	case p.letter == 'y' && p.count == 2:
		return padded(c.spark("abs(year($1)) % 100", v))
	case p.letter == 'y' && p.count == 4:
		return c.yearText(c.year(v))
	case p.letter == 'y' && p.count < 4:
		return c.spark("if($1 < 0, '-', '') || $2", c.year(v), padded(c.spark("abs(year($1))", v)))
	case numeric && (p.count < 3 || p.letter == 'D'):
		return padded(c.spark(number, v))
	case p.letter == 'M' || p.letter == 'L':
		return named("month($1)")
	case p.letter == 'E':
		return named("dayofweek($1)")
	case numeric && p.count == 3:
		return c.spark("'Q' || quarter($1)", v)
	case p.letter == 'a':
		return c.spark("if(hour($1) < 12, 'AM', 'PM')", v)
	case p.letter == 'S':
		return c.spark("rpad(lpad(string(pmod($1, 1000000)), 6, '0'), $2, '0')", c.micros(v), c.integer(p.count))
	case utcSpellings[p.letter] != nil:
		return c.text(utcSpellings[p.letter][p.count-1])
	}
	panic(c.unsupported(p.String() + " in a date pattern"))
}
