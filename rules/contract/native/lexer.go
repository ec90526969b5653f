// Package native handles SQL that is written in a warehouse's own dialect, as far as that can be
// done without the warehouse. It decides nothing about safety: an engine's own parser does.
package native

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
)

// token is a word, a quoted name, a string or one other character.
type token struct {
	text       string
	start, end int
}

var tokenPattern = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|\$\$.*?\$\$|"(?:[^"]|"")*"|` +
	"`(?:[^`]|``)*`" + `|[\pL\pN_][\pL\pN_$]*|\S`)

// tokenize leaves out comments.
func tokenize(sql string) (tokens []token) {
	for _, at := range tokenPattern.FindAllStringIndex(sql, -1) {
		if text := sql[at[0]:at[1]]; !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "/*") {
			tokens = append(tokens, token{text, at[0], at[1]})
		}
	}
	return tokens
}

var word = regexp.MustCompile(`^[\pL_][\pL\pN_$]*$`)

// name returns the name that a token spells, or "".
func (t token) name() string {
	if quote := t.text[:1]; len(t.text) > 1 && (quote == `"` || quote == "`") {
		return strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote)
	} else if word.MatchString(t.text) {
		return t.text
	}
	return ""
}

func (t token) isAny(words ...string) bool { return slices.Contains(words, strings.ToUpper(t.text)) }

// Trim removes the semicolons and comments after a query.
func Trim(sql string) string {
	tokens := tokenize(sql)
	for len(tokens) > 0 && tokens[len(tokens)-1].text == ";" {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return ""
	}
	return strings.TrimSpace(sql[:tokens[len(tokens)-1].end])
}

// IsOneQuery is a first look, for validating offline, at whether text is a single query.
func IsOneQuery(sql string) bool {
	tokens := tokenize(Trim(sql))
	return len(tokens) > 0 && tokens[0].isAny("SELECT", "WITH", "FROM", "VALUES", "(") &&
		!slices.ContainsFunc(tokens, func(t token) bool { return t.text == ";" })
}

// Name reads a dotted name in any warehouse's quotes, and spells it as rules do. It returns "" for
// anything else.
func Name(sql string) string {
	tokens := tokenize(sql)
	if parts, used := dottedName(tokens); used == len(tokens) {
		return rules.JoinName(parts...)
	}
	return ""
}

func dottedName(tokens []token) (parts []string, used int) {
	for i := 0; i < len(tokens) && tokens[i].name() != ""; i += 2 {
		parts, used = append(parts, tokens[i].name()), i+1
		if used == len(tokens) || tokens[used].text != "." {
			break
		}
	}
	return parts, used
}

// Mention is a name that stands where a query takes a table.
type Mention struct {
	Parts      []string
	Start, End int
	HasAlias   bool
}

// afterTables are the words that end a FROM clause, and afterTable those that may follow a table in one.
var (
	afterTables = []string{"WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR", "UNION", "INTERSECT", "EXCEPT", "SELECT"}
	afterTable  = append([]string{"JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "ON", "USING", "TABLESAMPLE"}, afterTables...)
)

// Mentions finds the names that may be tables. Those of CTEs are among them.
func Mentions(sql string) (mentions []Mention) {
	type level struct{ inQuery, inFrom bool }
	tokens, levels, expected := tokenize(sql), []level{{}}, false
	for i, t := range tokens {
		here, wanted := &levels[len(levels)-1], expected
		switch expected = false; {
		case t.text == "(":
			levels, expected = append(levels, level{inFrom: wanted}), wanted
		case t.text == ")" && len(levels) > 1:
			levels = levels[:len(levels)-1]
		case t.isAny("FROM") && here.inQuery && !tokens[i-1].isAny("DISTINCT"), t.isAny("JOIN"), t.text == "," && here.inFrom:
			here.inFrom, expected = true, true
		case t.isAny(afterTables...), t.isAny("WITH", "VALUES"):
			here.inQuery, here.inFrom = here.inQuery || t.isAny("SELECT"), false
		case wanted:
			parts, used := dottedName(tokens[i:])
			next := token{text: ";"}
			if i+used < len(tokens) {
				next = tokens[i+used]
			}
			if used > 0 && next.text != "(" {
				mentions = append(mentions, Mention{parts, t.start, tokens[i+used-1].end, next.name() != "" && !next.isAny(afterTable...)})
			}
		}
	}
	return mentions
}

// Replace returns the text with what each span holds replaced. The spans are in order.
func Replace[S any](text string, spans []S, edit func(S) (start, end int, replacement string)) string {
	var edited strings.Builder
	done := 0
	for _, span := range spans {
		start, end, replacement := edit(span)
		edited.WriteString(text[done:start] + replacement)
		done = end
	}
	return edited.String() + text[done:]
}

// Requote puts the names in backticks, which only Spark reads, in the standard's double quotes.
func Requote(sql string, spelling func(name string) string) string {
	return Replace(sql, tokenize(sql), func(t token) (int, int, string) {
		if len(t.text) > 1 && t.text[0] == '`' {
			t.text = `"` + strings.ReplaceAll(spelling(t.name()), `"`, `""`) + `"`
		}
		return t.start, t.end, t.text
	})
}

// Unqualify shortens schema.table.column to table.column, which still holds once the table has
// another name and its own as an alias.
func Unqualify(sql string) string {
	tokens, mentions := tokenize(sql), Mentions(sql)
	var qualifiers []token
	for i := 0; i < len(tokens); i++ {
		parts, used := dottedName(tokens[i:])
		if j := slices.IndexFunc(mentions, func(m Mention) bool {
			return len(m.Parts) > 1 && len(parts) > len(m.Parts) && m.Start != tokens[i].start && slices.EqualFunc(m.Parts, parts[:len(m.Parts)], strings.EqualFold)
		}); j >= 0 {
			qualifiers = append(qualifiers, token{start: tokens[i].start, end: tokens[i+2*(len(mentions[j].Parts)-1)].start})
		}
		i += max(0, used-1)
	}
	return Replace(sql, qualifiers, func(t token) (int, int, string) { return t.start, t.end, "" })
}

// Canonical is equal for SQL that differs only in spacing, comments and the case of its bare words.
func Canonical(sql string) string {
	var words []string
	for _, t := range tokenize(sql) {
		if word.MatchString(t.text) {
			t.text = strings.ToLower(t.text)
		}
		words = append(words, t.text)
	}
	return strings.Join(words, " ")
}

// OneLine is SQL without its comments and line breaks, for showing.
func OneLine(sql string) string {
	var line strings.Builder
	end := 0
	for _, t := range tokenize(sql) {
		if line.Len() > 0 && t.start > end {
			line.WriteByte(' ')
		}
		line.WriteString(t.text)
		end = t.end
	}
	return line.String()
}
