package sqlexpr

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits on one piece of SQL.
const (
	maxLength  = 256 << 10
	maxNesting = 100
	// maxChain bounds the operators, joins or unions in a row, each of which deepens the tree.
	maxChain = 900
)

// Parse reads one expression, which may end in "AS alias". Its errors are of type *Error.
func Parse(text string) (Expr, error) {
	return parse(text, nil, (*parser).namedExpression)
}

// ParseQuery reads one SELECT, in which {{ name }} may stand where a table does.
func ParseQuery(text string) (*Query, error) {
	return parse(text, nil, func(p *parser) *Query {
		query := p.query()
		for p.accept(";") {
		}
		return query
	})
}

type parser struct {
	source  string
	holes   []Expr
	tokens  []token
	next    int
	nesting int
	chained int
}

func parse[T any](text string, holes []Expr, rule func(*parser) T) (result T, err error) {
	if len(text) > maxLength {
		return result, errorAt(Syntax, Span{}, "the SQL is longer than %d KiB", maxLength>>10)
	}
	if !utf8.ValidString(text) {
		return result, errorAt(Syntax, Span{}, "the SQL is not valid UTF-8")
	}
	defer catch(&err)
	p := &parser{source: text, holes: holes}
	p.tokenize()
	parsed := rule(p)
	if p.peek().kind != endToken {
		if advice := SpellingAdvice(text); advice != "" {
			panic(abort{errorAt(Syntax, Span{0, len(text)}, "%s cannot be read%s", text, advice)})
		}
		panic(p.expected("an operator or the end"))
	}
	return parsed, nil
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(n int) token { return p.tokens[min(p.next+n, len(p.tokens)-1)] }

func (p *parser) take() token {
	taken := p.peek()
	p.next = min(p.next+1, len(p.tokens)-1)
	return taken
}

// at reports whether these keywords or symbols come next, in this order.
func (p *parser) at(keys ...string) bool {
	for i, key := range keys {
		if p.ahead(i).key != key {
			return false
		}
	}
	return true
}

func (p *parser) atAny(keys ...string) bool { return slices.Contains(keys, p.peek().key) }

func (p *parser) accept(keys ...string) bool {
	if !p.at(keys...) {
		return false
	}
	p.next += len(keys)
	return true
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		if !p.accept(key) {
			panic(p.expected(key))
		}
	}
}

// since spans from start to the last token taken.
func (p *parser) since(start int) Span { return Span{start, p.tokens[p.next-1].End} }

func (t token) isName() bool { return t.kind == wordToken || t.kind == quotedNameToken }

func (p *parser) name() string {
	if !p.peek().isName() {
		panic(p.expected("a name"))
	}
	return p.take().text
}

func (p *parser) dottedName() []string {
	parts := []string{p.name()}
	for p.at(".") && p.ahead(1).isName() {
		p.take()
		parts = append(parts, p.name())
	}
	return parts
}

func commaList[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func bracketedList[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := commaList(p, item)
	p.expect(")")
	return items
}

// nest counts one level of nesting, until the function that it returns is called.
func (p *parser) nest() func() {
	if p.nesting++; p.nesting > maxNesting {
		panic(p.errorAt(p.peek().Span, "the SQL is nested more than %d deep", maxNesting))
	}
	chained := p.chained
	return func() { p.nesting, p.chained = p.nesting-1, chained }
}

func (p *parser) lengthenChain() {
	if p.chained++; p.chained > maxChain {
		panic(p.errorAt(p.peek().Span, "the SQL has more than %d operators in a row: try IN with a list", maxChain))
	}
}

func (p *parser) expected(what string) abort {
	found := p.peek()
	switch found.kind {
	case endToken:
		return p.errorAt(found.Span, "expected %s, but the SQL ends", what)
	case placeholderToken:
		return p.errorAt(found.Span, "expected %s, but found the variable {{ %s }}, which has no value", what, found.text)
	default:
		return p.errorAt(found.Span, "expected %s, but found %.40s", what, p.source[found.Start:found.End])
	}
}

func (p *parser) errorAt(at Span, format string, args ...any) abort {
	before := p.source[:at.Start]
	place := fmt.Sprintf("character %d", utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])+1)
	if strings.Contains(strings.TrimSpace(p.source), "\n") {
		place = fmt.Sprintf("line %d, %s", strings.Count(before, "\n")+1, place)
	}
	return abort{errorAt(Syntax, at, "%s (at %s)", fmt.Sprintf(format, args...), place)}
}

// unsupported refuses grammar that Spark has and this package lacks.
func (p *parser) unsupported(what string) abort {
	return abort{errorAt(Unsupported, p.peek().Span, "%s is not supported", what)}
}
