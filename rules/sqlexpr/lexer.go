package sqlexpr

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	quotedNameToken
	stringToken
	numberToken
	symbolToken
	placeholderToken
	holeToken
)

type token struct {
	Span
	kind tokenKind
	// text is a name or string without its quotes, or else the token as written.
	text string
	// key is a word in upper case, or a symbol.
	key string
}

var (
	numberText      = regexp.MustCompile(`^(?i)(\d+\.?\d*|\.\d+)(e[+-]?\d+)?(bd|[lsydf])?`)
	placeholderText = regexp.MustCompile(`^\{\{\s*([^\s{}]+)\s*\}\}`)
	holeText        = regexp.MustCompile(`^\$\d+`)
	numericEscape   = regexp.MustCompile(`^\\(?:u([[:xdigit:]]{4})(?:\\u([dD][c-fC-F][[:xdigit:]]{2}))?|U([[:xdigit:]]{8})|([01][0-7]{2}))`)
	longSymbols     = []string{"<=>", ">>>", "<=", ">=", "<>", "!=", "==", "!<", "!>", "||", "->", "=>", "::", "<<", ">>"}
	letterEscapes   = map[byte]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}
)

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func wordLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, isWordRune))
}

func (p *parser) tokenize() {
	for at := p.skipBlanks(0); at < len(p.source); {
		next := p.scan(at)
		p.tokens = append(p.tokens, next)
		at = p.skipBlanks(next.End)
	}
	p.tokens = append(p.tokens, token{Span: Span{len(p.source), len(p.source)}})
}

func (p *parser) skipBlanks(at int) int {
	for {
		rest := strings.TrimLeftFunc(p.source[at:], unicode.IsSpace)
		at = len(p.source) - len(rest)
		switch {
		case strings.HasPrefix(rest, "--"):
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
		case strings.HasPrefix(rest, "/*"):
			at = p.skipComment(at)
		default:
			return at
		}
	}
}

// skipComment passes a bracketed comment. They nest.
func (p *parser) skipComment(start int) int {
	for at, depth := start, 0; at+1 < len(p.source); at++ {
		switch p.source[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return at + 1
			}
		}
	}
	panic(p.errorAt(Span{start, start + 2}, "this comment is never closed with */"))
}

func (p *parser) scan(at int) token {
	rest := p.source[at:]
	plain := func(kind tokenKind, length int) token {
		return token{Span{at, at + length}, kind, rest[:length], strings.ToUpper(rest[:length])}
	}
	switch first := rest[0]; {
	case first == '\'' || first == '"':
		return p.scanQuoted(at, at, stringToken, true)
	case first == '`':
		return p.scanQuoted(at, at, quotedNameToken, false)
	case (first == 'r' || first == 'R') && len(rest) > 1 && (rest[1] == '\'' || rest[1] == '"'):
		return p.scanQuoted(at, at+1, stringToken, false)
	case first == '{':
		if match := placeholderText.FindStringSubmatch(rest); match != nil {
			return token{Span: Span{at, at + len(match[0])}, kind: placeholderToken, text: match[1]}
		}
	case first == '$' && len(p.holes) > 0:
		return plain(holeToken, len(holeText.FindString(rest)))
	case first == '.' || first >= '0' && first <= '9':
		// A name may start with digits, as 2nd_line does.
		if length := len(numberText.FindString(rest)); length > 0 && wordLength(rest[length:]) == 0 {
			return plain(numberToken, length)
		}
	}
	if length := wordLength(rest); length > 0 {
		return plain(wordToken, length)
	}
	for _, symbol := range longSymbols {
		if strings.HasPrefix(rest, symbol) {
			return plain(symbolToken, len(symbol))
		}
	}
	_, length := utf8.DecodeRuneInString(rest)
	return plain(symbolToken, length)
}

func (p *parser) scanQuoted(start, open int, kind tokenKind, escapes bool) token {
	quote, raw := p.source[open], start != open
	var text strings.Builder
	for at := open + 1; at < len(p.source); at++ {
		switch c := p.source[at]; {
		case c == quote && !raw && at+1 < len(p.source) && p.source[at+1] == quote:
			text.WriteByte(quote)
			at++
		case c == quote:
			return token{Span: Span{start, at + 1}, kind: kind, text: text.String()}
		case c == '\\' && escapes && at+1 < len(p.source):
			meaning, length := unescape(p.source[at:])
			text.WriteString(meaning)
			at += length - 1
		default:
			text.WriteByte(c)
		}
	}
	panic(p.errorAt(Span{open, open + 1}, "this %c is never closed", quote))
}

// unescape reads the backslash escape at the start of text. Spark drops the backslash of one that it
// does not know, so '\d' is 'd'.
func unescape(text string) (meaning string, length int) {
	number := func(digits string, base int) rune {
		n, _ := strconv.ParseInt(digits, base, 32)
		return rune(n)
	}
	switch match := numericEscape.FindStringSubmatch(text); {
	case match == nil:
	case match[2] != "":
		return string(utf16.DecodeRune(number(match[1], 16), number(match[2], 16))), len(match[0])
	case match[4] != "":
		return string(number(match[4], 8)), len(match[0])
	default:
		return string(number(match[1]+match[3], 16)), len(match[0])
	}
	if meaning, ok := letterEscapes[text[1]]; ok {
		return meaning, 2
	}
	return text[1:2], 2
}
