package dbsa

import (
	"slices"
	"strings"

	"dqstudio/rules"
)

func (m *module) expression(s statement, local map[string]value) *expression {
	e := &expression{module: m, local: local, tokens: s.tokens, line: s.tokens[0].line}
	// What the lexer could not read is the cause of any other fault in the line.
	if i := slices.IndexFunc(s.tokens, func(t token) bool { return t.kind == faultToken }); i >= 0 {
		e.line = s.tokens[i].line
		e.unexpected(s.tokens[i])
	}
	return e
}

func (m *module) docstring(block []statement) string {
	if len(block) == 0 || !isText(block[0]) {
		return ""
	}
	doc, _ := m.expression(block[0], nil).value().(string)
	return doc
}

func isText(s statement) bool {
	return !slices.ContainsFunc(s.tokens, func(t token) bool { return t.kind != textToken })
}

// declaresNothing reports whether a statement can be passed over in any block.
func declaresNothing(s statement) bool {
	first := s.tokens[0]
	isMain := first.is("if") && len(s.tokens) > 2 && s.tokens[1].is("__name__") && s.tokens[2].is("==")
	return isText(s) || isMain || slices.ContainsFunc([]string{"pass", ".", "@", "def", "async", "assert"}, first.is)
}

func (m *module) statement(s statement) {
	e := m.expression(s, nil)
	isAssignment := false
	switch {
	case s.tokens[0].is("class"):
		m.class(e, s)
		return
	case s.tokens[0].is("def") && len(s.tokens) > 1:
		m.names[s.tokens[1].text] = symbol(s.tokens[1].text)
		return
	case declaresNothing(s):
		return
	case e.accept("import"):
		e.imports()
	case e.accept("from"):
		e.importsFrom()
	default:
		isAssignment = len(s.tokens) > 1 && (s.tokens[1].is("=") || s.tokens[1].is(":")) && len(s.under) == 0
		if assigned, ok := e.assignment(); ok {
			m.names[assigned.key] = assigned.value
		}
	}
	e.endStatement(s)
	if e.fault != nil {
		// A table that needs an assigned name reports its own error.
		e.fault.Warning = isAssignment
		m.result.Problems = append(m.result.Problems, *e.fault)
		m.forget(s, e.fault.Line)
	}
}

// forget marks the names that a statement which cannot be read may have defined or changed.
func (m *module) forget(s statement, line int) {
	for _, inner := range append([]statement{s}, s.under...) {
		first := inner.tokens[0]
		if first.is("class") && len(inner.tokens) > 1 {
			first = inner.tokens[1]
			m.result.Unread = append(m.result.Unread, first.text)
		} else if _, isTable := m.declared[first.text]; isTable && changesAttribute(inner) {
			m.result.Unread = append(m.result.Unread, first.text)
		}
		if slices.Contains(m.result.Unread, first.text) {
			delete(m.declared, first.text)
		}
		// Calling into a module changes none of its names.
		if _, isModule := m.names[first.text].(symbol); first.kind == nameToken && (!isModule || len(inner.tokens) > 1 && inner.tokens[1].is("=")) {
			m.names[first.text] = unread{line}
		}
	}
}

func changesAttribute(s statement) bool {
	return len(s.tokens) > 2 && s.tokens[1].is(".") && slices.ContainsFunc(s.tokens, func(t token) bool { return t.is("=") })
}

func (e *expression) endStatement(s statement) {
	e.expectEnd()
	if len(s.under) > 0 && e.fault == nil {
		e.line = s.under[0].tokens[0].line
		e.fail("the line is indented too far")
	}
}

// assignment reads "name = value", "name: type = value" or "name: type".
func (e *expression) assignment() (assigned entry, ok bool) {
	if first := e.peek(0); first.is("try") || first.is("else") || first.is("except") || !e.peek(1).is("=") && !e.peek(1).is(":") {
		e.take()
		if first.kind == nameToken && strings.Contains(".([,+", e.peek(0).text) && !first.is("if") && !first.is("for") {
			e.fail("a statement that calls or changes %s cannot be read, since the file is never run", first.text)
		}
		e.unexpected(first)
		return assigned, false
	}
	assigned.key = e.name()
	annotation := e.annotation()
	if !e.accept("=") {
		assigned.value = untyped(arguments{})
		if !isColumnType(annotation) {
			return assigned, false
		}
	} else if assigned.value = e.value(); e.accept(",") {
		e.fail("values in a row cannot be read: remove the comma after %s", assigned.key)
	}
	if args, isUntyped := assigned.value.(untyped); isUntyped {
		assigned.value = e.column(annotation, arguments(args))
	}
	return assigned, e.fault == nil
}

// annotation returns nil for one that cannot be read, since most say nothing to dbsa.
func (e *expression) annotation() value {
	if !e.accept(":") {
		return nil
	}
	end := slices.IndexFunc(e.tokens, func(t token) bool { return t.is("=") })
	if end < 0 {
		end = len(e.tokens)
	}
	written := expression{module: e.module, local: e.local, tokens: e.tokens[:end], line: e.line}
	e.tokens = e.tokens[end:]
	return written.value()
}

func (m *module) report(class string, problems ...rules.Problem) {
	for _, problem := range problems {
		verdict := " is left out: "
		if problem.Warning {
			verdict = ": "
		}
		m.result.Problems = append(m.result.Problems, rules.Problem{Line: problem.Line, Message: class + verdict + problem.Message, Warning: problem.Warning})
	}
}
