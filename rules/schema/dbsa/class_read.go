package dbsa

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/schema"
)

// class reads a class statement. One fault leaves the whole class out, since part of a table is a wrong table.
func (m *module) class(e *expression, s statement) {
	c := &class{name: "a class", line: s.tokens[0].line}
	if len(s.tokens) > 1 {
		c.name = s.tokens[1].text
	}
	e.take()
	e.name()
	foreign := e.bases(c)
	e.expect(":")
	body := nest(s.under)
	if len(e.tokens) > 0 {
		body = slices.Insert(body, 0, statement{tokens: e.tokens})
	}
	if e.fault == nil {
		e = m.members(e, c, body)
	}
	if foreign != "" && (c.isTable || c.hasColumns()) {
		e.fault, e.line = nil, c.line
		e.fail("its base %s is from a file that was not supplied, and may have columns", foreign)
	}
	var t schema.Table
	if c.isTable && e.fault == nil {
		t = e.table(c)
	}
	delete(m.declared, c.name)
	switch m.names[c.name] = c; {
	case e.fault != nil:
		// A class that is surely no table matters only to those that inherit from it.
		e.fault.Warning = c.basesRead && !c.isTable && !c.hasColumns()
		m.report(c.name, *e.fault)
		m.names[c.name] = (unread{e.fault.Line})
		if !e.fault.Warning {
			m.result.Unread = append(m.result.Unread, c.name)
		}
	case foreign != "":
		m.names[c.name] = symbol(foreign)
		m.report(c.name, rules.Problem{Line: c.line, Message: "it is taken to be no table, since its base " + foreign + " is from a file that was not supplied", Warning: true})
	case len(t.Columns) > 0:
		m.declare(t)
	}
}

func (m *module) declare(t schema.Table) {
	problems := schema.Validate(t)
	m.report(t.Class, problems...)
	if problems.Err() == nil {
		m.declared[t.Class] = t
	} else {
		m.result.Unread = append(m.result.Unread, t.Class)
	}
}

func (c *class) hasColumns() bool {
	return slices.ContainsFunc(c.members, func(member entry) bool { _, isColumn := member.value.(column); return isColumn })
}

// bareBases are Python's own classes, which have no columns.
var bareBases = []symbol{"object", "Exception", "abc.ABC", "enum.Enum"}

// bases reads what a class inherits from, and returns a base that is not in the supplied files, if there is one.
func (e *expression) bases(c *class) (foreign string) {
	var bases list
	if e.accept("(") {
		bases = e.arguments().positional
	}
	for _, base := range bases {
		switch base := base.(type) {
		case *class:
			c.inherit(base)
			if len(c.ancestors) > maxDepth {
				e.fail("a class may inherit from at most %d others", maxDepth)
				return foreign
			}
		case symbol:
			if base == "dbsa.Table" {
				c.isTable = true
			} else if !slices.Contains(bareBases, base) {
				foreign = string(base)
			}
		default:
			e.fail("its base is not a class")
		}
	}
	c.basesRead = e.fault == nil
	return foreign
}

// members reads a class's body, and returns the expression at which it stopped.
func (m *module) members(e *expression, c *class, body []statement) *expression {
	c.doc = m.docstring(body)
	local := map[string]value{}
	for _, s := range body {
		if declaresNothing(s) || s.tokens[0].is("class") {
			continue
		}
		e = m.expression(s, local)
		assigned, ok := e.assignment()
		if from, isSymbol := assigned.value.(symbol); isSymbol && from.own() != "" {
			e.fail("%s needs brackets after it, as in %[1]s()", from)
		} else if isSymbol {
			e.fail("%s is %s, which may be a column, from a file that was not supplied", assigned.key, from)
		}
		e.endStatement(s)
		if e.fault != nil {
			break
		} else if !ok {
			continue
		}
		if made, isColumn := assigned.value.(column); isColumn {
			made.Line = s.tokens[0].line
			assigned.value = made
		}
		local[assigned.key], c.members = assigned.value, append(c.members, assigned)
	}
	c.members = c.members.merged()
	return e
}
