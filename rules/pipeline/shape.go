package pipeline

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// shape is what a value may be.
type shape struct {
	// kinds is empty for any value. called names them in a message.
	kinds  []rules.ValueKind
	called string
	// choices and pattern narrow a scalar. A placeholder passes, since it is filled in at deployment.
	choices []string
	pattern *regexp.Regexp
	// item is the shape of a list's items, or of the values of a map's other keys. A map without it has no others.
	item *shape
	keys []key
	// fixed refuses a placeholder, for a value that decides what the other keys mean.
	fixed bool
	// filled refuses an empty list.
	filled bool
	// also holds a rule about several of a map's keys.
	also func(c checker, v rules.Value)
}

type key struct {
	name string
	shape
	required bool
}

var (
	anything = shape{}
	text     = shape{kinds: []rules.ValueKind{rules.TextValue}, called: "text in quotes"}
	word     = matching(`\S`, "a name")
	flag     = shape{kinds: []rules.ValueKind{rules.BoolValue}, called: "true or false"}
	texts    = listOf(text)
	freeForm = mapOf(anything)
)

func oneOf(choices ...string) shape {
	return shape{kinds: text.kinds, called: `"` + strings.Join(choices, `" or "`) + `"`, choices: choices}
}

func typeAmong(choices ...string) shape {
	s := oneOf(choices...)
	s.fixed = true
	return s
}

func matching(pattern, called string) shape {
	return shape{kinds: text.kinds, called: called, pattern: regexp.MustCompile(pattern)}
}

func listOf(item shape) shape {
	return shape{kinds: []rules.ValueKind{rules.ListValue}, called: "a list", item: &item}
}

func someOf(item shape) shape {
	list := listOf(item)
	list.filled = true
	return list
}

func mapOf(item shape, keys ...key) shape {
	open := block(keys...)
	open.item = &item
	return open
}

func block(keys ...key) shape {
	return shape{kinds: []rules.ValueKind{rules.MapValue}, called: "keys and values", keys: keys}
}

func (s shape) with(keys ...key) shape {
	s.keys = slices.Concat(s.keys, keys)
	return s
}

func (s shape) where(rule func(c checker, v rules.Value)) shape {
	s.also = rule
	return s
}

func may(name string, s shape) key  { return key{name, s, false} }
func must(name string, s shape) key { return key{name, s, true} }

// checker holds values to shapes. path is where in a node the value stands.
type checker struct {
	report *Report
	place
	path string
}

func (c checker) in(name string, v rules.Value) checker {
	return checker{c.report, c.at(v), strings.TrimPrefix(c.path+"."+name, ".")}
}

func (c checker) fail(code, format string, args ...any) {
	if c.path != "" {
		format = "%s " + format
		args = append([]any{c.path}, args...)
	}
	c.report.fail(c.place, code, format, args...)
}

const unknownKey = "unknown_key"

// check returns the value less the keys that its shape does not have.
func (c checker) check(s shape, v rules.Value) rules.Value {
	hasPlaceholder := v.Kind == rules.TextValue && placeholder.MatchString(v.Text)
	switch {
	case len(s.kinds) > 0 && !slices.Contains(s.kinds, v.Kind):
		c.fail("wrong_type", "must be %s, and is %s", s.called, describe(v))
	case hasPlaceholder && !s.fixed:
	case s.choices != nil && !slices.Contains(s.choices, v.Text), s.pattern != nil && !s.pattern.MatchString(v.Text):
		c.fail("invalid_value", "must be %s, and is %q", s.called, v.Text)
	case s.filled && len(v.Items) == 0:
		c.fail("invalid_value", "must not be empty")
	case v.Kind == rules.ListValue && s.item != nil:
		v.Items = lists.Map(v.Items, func(item rules.Value) rules.Value { return checker{c.report, c.at(item), c.path}.check(*s.item, item) })
	case v.Kind == rules.MapValue && len(s.kinds) > 0:
		return c.checkKeys(s, v)
	}
	return v
}

func (c checker) checkKeys(s shape, v rules.Value) rules.Value {
	kept := rules.Value{Kind: rules.MapValue, Line: v.Line}
	for _, field := range v.Fields {
		inner := c.in(field.Key, field.Value)
		if at := slices.IndexFunc(s.keys, func(k key) bool { return k.name == field.Key }); at >= 0 {
			field.Value = inner.check(s.keys[at].shape, field.Value)
		} else if s.item != nil {
			field.Value = inner.check(*s.item, field.Value)
		} else {
			inner.fail(unknownKey, "is not a key here%s", s.suggestion(field.Key))
			continue
		}
		kept.Fields = append(kept.Fields, field)
	}
	for _, k := range s.keys {
		if k.required && !has(v, k.name) {
			c.in(k.name, v).fail("missing_key", "is required")
		}
	}
	if s.also != nil {
		s.also(c, v)
	}
	return kept
}

// suggestion finds the key that differs only in case, underscores or a plural.
func (s shape) suggestion(written string) string {
	bare := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "s")
	}
	for _, k := range s.keys {
		if bare(k.name) == bare(written) {
			return ": write " + k.name
		}
	}
	return ". The keys are " + strings.Join(lists.Map(s.keys, func(k key) string { return k.name }), ", ")
}

func describe(v rules.Value) string {
	switch v.Kind {
	case rules.ListValue:
		return "a list"
	case rules.MapValue:
		return "keys and values"
	case rules.TextValue:
		return `the text "` + v.Text + `"`
	case rules.Absent, rules.NullValue:
		return "empty"
	}
	return v.Text
}

func has(v rules.Value, name string) bool { return v.Get(name).Kind != rules.Absent }

// exactlyOne is the rule that a map has one of two keys.
func exactlyOne(a, b string) func(checker, rules.Value) {
	return func(c checker, v rules.Value) {
		if !has(v, a) && !has(v, b) {
			c.fail("missing_key", "needs %s or %s", a, b)
		}
		c.notBoth(v, a, b)
	}
}

func (c checker) notBoth(v rules.Value, a, b string) {
	if has(v, a) && has(v, b) {
		c.in(b, v.Get(b)).fail("conflicting_keys", "cannot be given with %s", a)
	}
}
