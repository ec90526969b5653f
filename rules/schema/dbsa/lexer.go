package dbsa

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxTokens bounds the memory that one file takes.
const maxTokens = 1_000_000

type tokenKind int

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	textToken
	signToken
	// faultToken stands for what cannot be read, and its text says why.
	faultToken
)

type token struct {
	kind tokenKind
	text string
	line int
}

func (t token) is(text string) bool {
	return t.text == text && (t.kind == nameToken || t.kind == signToken)
}

// statement is a logical line, with the lines that are indented under it.
type statement struct {
	tokens []token
	indent int
	// under holds every line below it, at any depth.
	under []statement
}

// nest gives each statement of a block the deeper lines that follow it.
func nest(lines []statement) (block []statement) {
	for len(lines) > 0 {
		head, end := lines[0], 1
		for end < len(lines) && lines[end].indent > head.indent {
			end++
		}
		head.under, lines = lines[1:end], lines[end:]
		block = append(block, head)
	}
	return block
}

type lexer struct {
	rest string
	line int
	// open holds the line of each bracket that is not closed yet.
	open    []int
	current statement
	lines   []statement
	emitted int
}

// lex splits Python into logical lines. A fault spoils only its own line.
func lex(source string) []statement {
	l := lexer{rest: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source), line: 1}
	l.startLine()
	for l.rest != "" {
		l.next()
		if l.emitted > maxTokens {
			fault := fmt.Sprintf("the file holds more than %d words and signs: split it", maxTokens)
			return []statement{{tokens: []token{{faultToken, fault, l.line}}}}
		}
	}
	l.endLine()
	return l.lines
}

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.rest, l.line = l.rest[n:], l.line+strings.Count(taken, "\n")
	return taken
}

func (l *lexer) takeWhile(belongs func(rune) bool) string {
	return l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, belongs)))
}

func (l *lexer) emit(kind tokenKind, text string, line int) {
	l.current.tokens, l.emitted = append(l.current.tokens, token{kind, text, line}), l.emitted+1
}

func (l *lexer) startLine() {
	margin := l.takeWhile(func(r rune) bool { return r == ' ' || r == '\t' })
	l.current.indent = len(margin) + (tabWidth-1)*strings.Count(margin, "\t")
}

func (l *lexer) endLine() {
	if len(l.open) > 0 {
		l.emit(faultToken, "a bracket is never closed", l.open[0])
	}
	if len(l.current.tokens) > 0 {
		l.lines = append(l.lines, l.current)
	}
	l.current.tokens, l.open = nil, nil
}

var blockOpeners = []string{"class", "def", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"}

// endSimpleStatement keeps what follows a semicolon inside the block that its line opened, if any.
func (l *lexer) endSimpleStatement() {
	opensBlock := len(l.current.tokens) > 0 && slices.ContainsFunc(blockOpeners, l.current.tokens[0].is)
	l.endLine()
	if opensBlock {
		l.current.indent++
	}
}

func isNameRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func (l *lexer) next() {
	switch r, size := utf8.DecodeRuneInString(l.rest); {
	case r == '\n':
		// No bracket can hold a class, so the tables after an unclosed one are still read.
		l.take(1)
		if len(l.open) == 0 || strings.HasPrefix(l.rest, "class ") {
			l.endLine()
			l.startLine()
		}
	case unicode.IsSpace(r):
		l.take(size)
	case r == '#':
		l.takeWhile(func(r rune) bool { return r != '\n' })
	case strings.HasPrefix(l.rest, "\\\n"):
		l.take(2)
	case r == ';' && len(l.open) == 0:
		l.take(1)
		l.endSimpleStatement()
	case r == '"' || r == '\'':
		l.text("")
	case (r == '.' || unicode.IsDigit(r)) && numberLiteral.MatchString(l.rest):
		l.emit(numberToken, l.take(len(numberLiteral.FindString(l.rest))), l.line)
	case isNameRune(r):
		l.word()
	default:
		l.sign(size)
	}
}

func (l *lexer) word() {
	word := l.takeWhile(isNameRune)
	if prefix := strings.ToLower(word); len(word) <= 2 && strings.Trim(prefix, "rubft") == "" && strings.IndexAny(l.rest[:min(1, len(l.rest))], `"'`) == 0 {
		l.text(prefix)
	} else {
		l.emit(nameToken, word, l.line)
	}
}

func (l *lexer) sign(size int) {
	if pair := l.rest[:min(2, len(l.rest))]; pair == "**" || pair == "==" {
		size = 2
	}
	sign := l.take(size)
	if strings.Contains("([{", sign) {
		l.open = append(l.open, l.line)
	} else if strings.Contains(")]}", sign) && len(l.open) > 0 {
		l.open = l.open[:len(l.open)-1]
	}
	l.emit(signToken, sign, l.line)
}

func (l *lexer) text(prefix string) {
	line, quote := l.line, l.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	l.take(len(quote))
	end := 0
	for end < len(l.rest) && !strings.HasPrefix(l.rest[end:], quote) && (l.rest[end] != '\n' || len(quote) > 1) {
		if l.rest[end] == '\\' {
			end++
		}
		end++
	}
	body := l.take(min(end, len(l.rest)))
	if !strings.HasPrefix(l.rest, quote) {
		l.emit(faultToken, "a quote is never closed", line)
		l.open = nil
		return
	}
	switch l.take(len(quote)); {
	case strings.ContainsAny(prefix, "ft"):
		l.emit(faultToken, "an f-string cannot be read: write the text out", line)
	case strings.Contains(prefix, "r"):
		l.emit(textToken, body, line)
	case strings.Contains(strings.ReplaceAll(body, `\\`, ""), `\N{`):
		l.emit(faultToken, `a character cannot be read by its name, \N{…}: write the character itself`, line)
	default:
		l.emit(textToken, unescape(body), line)
	}
}
