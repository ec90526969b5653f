package dbsa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
)

// Limits, set far above real use, on what a short file can grow to by using its own names.
const (
	maxDepth = 100
	maxItems = 100_000
	maxWork  = 50_000_000
)

// expression works out the values in one statement. It keeps its first fault, and has no tokens after it.
type expression struct {
	*module
	// local holds the names of the class that the statement is in.
	local       map[string]value
	tokens      []token
	line, depth int
	fault       *rules.Problem
}

func (e *expression) fail(format string, args ...any) value {
	e.fault, e.tokens = cmp.Or(e.fault, &rules.Problem{Line: e.line, Message: fmt.Sprintf(format, args...)}), nil
	return nil
}

// spend counts the work of copying a value that was defined earlier.
func (e *expression) spend(work int) {
	if e.project.work += work; e.project.work > maxWork {
		e.fail("the files repeat their own values too often to be read")
	}
}

func (e *expression) peek(ahead int) token {
	if ahead >= len(e.tokens) {
		return token{line: e.line}
	}
	return e.tokens[ahead]
}

func (e *expression) take() token {
	next := e.peek(0)
	e.tokens, e.line = e.tokens[min(1, len(e.tokens)):], next.line
	return next
}

func (e *expression) accept(text string) bool { return e.peek(0).is(text) && e.take().is(text) }

func (e *expression) expect(text string) {
	if !e.accept(text) {
		e.unexpected(e.take())
	}
}

func (e *expression) expectEnd() {
	if len(e.tokens) > 0 {
		e.unexpected(e.take())
	}
}

func (e *expression) name() string {
	next := e.take()
	if next.kind != nameToken {
		e.unexpected(next)
	}
	return next.text
}

func (e *expression) unexpected(t token) value {
	switch {
	case t.kind == faultToken:
		return e.fail("%s", t.text)
	case t.kind == endToken:
		return e.fail("the line ends too soon")
	case t.is("for"), t.is("while"):
		return e.fail("a loop or a comprehension cannot be read: write each item out")
	case t.is("if"), t.is("elif"), t.is("else"), t.is("try"), t.is("except"):
		return e.fail("a conditional definition cannot be read: keep one branch")
	}
	return e.fail("%q cannot be read here: only plain values and dbsa's own calls can", t.text)
}

func (e *expression) value() value {
	if e.depth++; e.depth > maxDepth {
		return e.fail("brackets may nest at most %d deep", maxDepth)
	}
	defer func() { e.depth-- }()
	sum := e.product()
	for e.peek(0).is("+") || e.peek(0).is("-") {
		sum = e.operate(sum, e.take().text, e.product())
	}
	return sum
}

func (e *expression) product() value {
	product := e.operand()
	for e.accept("*") {
		product = e.operate(product, "*", e.operand())
	}
	return product
}

// operate does arithmetic on whole numbers, and joins texts.
func (e *expression) operate(left value, sign string, right value) value {
	switch a := left.(type) {
	case int64:
		if b, isWhole := right.(int64); isWhole && max(a, -a, b, -b) < 1<<31 {
			return map[string]int64{"+": a + b, "-": a - b, "*": a * b}[sign]
		}
	case string:
		if b, isText := right.(string); isText && sign == "+" {
			e.spend(len(a) + len(b))
			return a + b
		}
	}
	return e.fail("this use of %s cannot be read: write its result", sign)
}

func (e *expression) operand() value {
	v := e.atom()
	for {
		switch {
		case e.accept("."):
			v = e.attribute(v, e.name())
		case e.accept("("):
			v = e.call(v, e.arguments())
		case e.accept("["):
			v = e.subscript(v, e.items("]"))
		default:
			return v
		}
	}
}

func (e *expression) atom() value {
	switch t := e.take(); {
	case t.kind == textToken:
		pieces := []string{t.text}
		for e.peek(0).kind == textToken {
			pieces = append(pieces, e.take().text)
		}
		return strings.Join(pieces, "")
	case t.kind == numberToken:
		return e.number(t.text)
	case t.is("-") && e.peek(0).kind == numberToken:
		return e.number("-" + e.take().text)
	case t.kind == nameToken:
		return e.lookUp(t.text)
	case t.is("["):
		return e.items("]")
	case t.is("{"):
		return e.entries()
	case t.is("("):
		return e.bracketed()
	default:
		return e.unexpected(t)
	}
}

func (e *expression) number(text string) value {
	n, ok := parseNumber(text)
	if !ok {
		return e.fail("the number %s cannot be read", text)
	}
	return n
}

// each reads items, parted by commas, up to a closing bracket.
func (e *expression) each(closer string, read func()) {
	for e.fault == nil && !e.accept(closer) {
		read()
		if !e.accept(",") {
			e.expect(closer)
			return
		}
	}
}

// bracketed reads a tuple, or one value in brackets.
func (e *expression) bracketed() value {
	if e.accept(")") {
		return list{}
	}
	first := e.value()
	if e.accept(")") {
		return first
	}
	e.expect(",")
	return append(list{first}, e.items(")")...)
}

func (e *expression) items(closer string) list {
	items := list{}
	e.each(closer, func() { items = append(items, e.value()) })
	return items
}

func (e *expression) entries() (entries dict) {
	e.each("}", func() {
		if e.accept("**") {
			entries = e.unpack(entries)
			return
		}
		key := e.text(e.value(), "a key")
		e.expect(":")
		entries = append(entries, entry{key, e.value()})
	})
	return entries.merged()
}

// unpack adds the entries of **NAME.
func (e *expression) unpack(into dict) dict {
	entries, isDict := e.value().(dict)
	e.spend(len(entries))
	if !isDict {
		e.fail("** needs a dict that is defined in these files")
	}
	return append(into, entries...)
}

type arguments struct {
	positional list
	keywords   dict
}

func (e *expression) arguments() (args arguments) {
	e.each(")", func() {
		switch {
		case e.accept("**"):
			args.keywords = e.unpack(args.keywords)
		case e.peek(1).is("="):
			key := e.name()
			e.take()
			args.keywords = append(args.keywords, entry{key, e.value()})
		default:
			args.positional = append(args.positional, e.value())
		}
	})
	return args
}

// named returns the arguments by name, given the order in which they may stand without one.
func (e *expression) named(callee string, args arguments, order ...string) dict {
	if len(args.positional) > len(order) {
		e.fail("%s takes these arguments by name, as in name=value", callee)
		return nil
	}
	all := slices.Clip(args.keywords)
	for i, v := range args.positional {
		all = append(all, entry{order[i], v})
	}
	return all
}
