package dbsa

import (
	"strings"
)

var builtins = map[string]value{"True": true, "False": false, "None": nil, "dict": symbol("dict"), "object": symbol("object"), "Exception": symbol("Exception")}

func (e *expression) lookUp(name string) value {
	for _, names := range []map[string]value{e.local, e.names, builtins} {
		if v, isDefined := names[name]; isDefined {
			return e.usable(name, v)
		}
	}
	switch {
	case e.importsAll && isOwn(name):
		return symbol("dbsa." + name)
	case e.peek(0).is("("):
		return symbol(name)
	}
	return e.fail("%s is not defined in the files that were supplied", name)
}

func (e *expression) usable(name string, v value) value {
	switch v := v.(type) {
	case unread:
		return e.fail("it needs %s, whose definition on line %d cannot be read", name, v.line)
	case string:
		e.spend(len(v))
	case list:
		e.spend(len(v))
	case dict:
		e.spend(len(v))
	case piiSet:
		e.spend(len(v))
	}
	return v
}

func (e *expression) attribute(of value, name string) value {
	var found value
	exists := false
	switch of := of.(type) {
	case symbol:
		if of.own() == "PII" && (name == "INSERT" || name == "DELETE") {
			return strings.ToLower(name)
		}
		e.spend(len(of))
		if m := e.project.load(string(of)+"."+name, e.module); m != nil {
			return m
		}
		return of + symbol("."+name)
	case *module:
		found, exists = of.names[name]
	case piiSet:
		found, exists = dict(of).get(name)
	case *class:
		found, exists = of.attribute(name)
	default:
		return e.fail(".%s cannot be read: write its result", name)
	}
	if !exists {
		return e.fail("%s is not defined there", name)
	}
	return e.usable(name, found)
}

func (e *expression) subscript(of value, index list) value {
	key := ""
	if len(index) == 1 {
		key, _ = spell(index[0])
	}
	switch of := of.(type) {
	case symbol:
		if of.own() == "ENCODE" && key != "" {
			return key
		}
		return generic{of, index}
	case dict:
		if v, exists := of.get(key); exists {
			return e.usable(key, v)
		}
	}
	return e.fail("[%s] cannot be looked up: write its value", key)
}

// text reads a plain value as Python would print it.
func (e *expression) text(v value, what string) string {
	text, isPlain := spell(v)
	if from, isForeign := v.(symbol); isForeign {
		e.fail("%s is %s, from a file that was not supplied", what, from)
	} else if !isPlain {
		e.fail("%s must be text or a number", what)
	}
	return text
}

// imports reads "import a.b as c, d".
func (e *expression) imports() {
	for more := true; more; more = e.accept(",") {
		path := e.dottedName()
		alias, _, _ := strings.Cut(path, ".")
		if e.accept("as") {
			alias = e.name()
		} else {
			path = alias
		}
		e.names[alias] = e.imported(path)
	}
}

// importsFrom reads "from a import b as c, d", with or without brackets.
func (e *expression) importsFrom() {
	for e.peek(0).is(".") {
		e.take()
	}
	path := "."
	if !e.peek(0).is("import") {
		path = e.dottedName()
	}
	e.expect("import")
	source := e.imported(path)
	if e.accept("*") {
		e.importAll(source)
		return
	}
	isBracketed := e.accept("(")
	for more := true; more && !e.peek(0).is(")"); more = e.accept(",") {
		name := e.name()
		alias := name
		if e.accept("as") {
			alias = e.name()
		}
		// A name that the other file lacks or could not read matters only where it is used.
		member := expression{module: e.module, line: e.line}
		e.names[alias] = member.attribute(source, name)
		if member.fault != nil {
			e.names[alias] = unread{e.line}
		}
	}
	if isBracketed {
		e.expect(")")
	}
}

func (e *expression) importAll(source value) {
	other, isSupplied := source.(*module)
	e.importsAll = e.importsAll || source == symbol("dbsa") || isSupplied && other.importsAll
	if isSupplied {
		e.spend(len(other.names))
		for name, v := range other.names {
			if !strings.HasPrefix(name, "_") {
				e.names[name] = v
			}
		}
	}
}

func (e *expression) imported(path string) value {
	if m := e.project.load(path, e.module); m != nil {
		return m
	}
	return symbol(path)
}

func (e *expression) dottedName() string {
	parts := []string{e.name()}
	for e.accept(".") {
		parts = append(parts, e.name())
	}
	return strings.Join(parts, ".")
}
