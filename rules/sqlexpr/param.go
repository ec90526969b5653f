package sqlexpr

import "dqstudio/rules"

// param is what a function takes in one place, with the casts that Spark makes unasked.
type param struct {
	// name finishes the sentence "upper() takes …".
	name string
	// cast gives the types that an argument goes through, or none if it does not fit. A lambda has no cast.
	cast               func(t rules.Type) []rules.Type
	optional, repeated bool
	// fallback is Spark SQL for an argument that is left out.
	fallback string
}

func takes(params ...param) []param { return params }

func (p param) or(fallback string) param {
	p.optional, p.fallback = true, fallback
	return p
}

func (p param) maybe() param { return p.or("") }

func (p param) oneOrMore() param {
	p.repeated = true
	return p
}

func (p param) zeroOrMore() param { return p.oneOrMore().maybe() }

// converted takes what fits, text and NULL, and casts them all.
func converted(name string, fits func(rules.Type) bool, to rules.Type) param {
	return param{name: name, cast: func(t rules.Type) []rules.Type {
		if fits(t) || isKind(t, rules.TypeVoid, rules.TypeString, to.Kind) {
			return []rules.Type{to}
		}
		return nil
	}}
}

// kept takes what fits as it is. NULL is cast to otherwise, as is text unless that is a collection.
func kept(name string, fits func(rules.Type) bool, otherwise rules.Type) param {
	return param{name: name, cast: func(t rules.Type) []rules.Type {
		switch {
		case fits(t):
			return []rules.Type{t}
		case t.Kind == rules.TypeVoid, t.Kind == rules.TypeString && !isNested(otherwise):
			return []rules.Type{otherwise}
		}
		return nil
	}}
}

func ofKind(kinds ...rules.TypeKind) func(rules.Type) bool {
	return func(t rules.Type) bool { return isKind(t, kinds...) }
}

var (
	anything = kept("a value", func(rules.Type) bool { return true }, voidType)
	text     = converted("text", func(t rules.Type) bool { return !isNested(t) }, stringType)
	// onlyText refuses the numbers and dates that text would cast.
	onlyText = converted("text", ofKind(), stringType)
	bytes    = converted("text or binary", ofKind(), binaryType)
	boolean  = converted("true or false", ofKind(), booleanType)
	integer  = converted("a whole number", isNumber, intType)
	long     = converted("a whole number", isNumber, bigintType)
	double   = converted("a number", isNumber, doubleType)
	date     = converted("a date", isTime, dateType)
	instant  = converted("a timestamp", isTime, timestampType)
	number   = kept("a number", isNumber, doubleType)
	integral = kept("a whole number", isIntegral, bigintType)
	// smallNumber refuses the numbers that integer would cast.
	smallNumber = converted("an INT", ofKind(rules.TypeTinyInt, rules.TypeSmallInt), intType)
	array       = kept("an array", ofKind(rules.TypeArray), arrayOf(voidType))
	mapping     = kept("a map", ofKind(rules.TypeMap), mapOf(stringType, voidType))
	collection  = kept("an array or a map", ofKind(rules.TypeArray, rules.TypeMap), arrayOf(voidType))
	lambda      = param{name: "a function such as x -> x > 0"}
	textOrBytes = param{name: text.name, cast: func(t rules.Type) []rules.Type {
		if t.Kind == rules.TypeBinary {
			return []rules.Type{t}
		}
		return text.cast(t)
	}}
	// clock is a timestamp as UTC's clock shows it.
	clock = param{name: instant.name, cast: func(t rules.Type) []rules.Type {
		if instant.cast(t) == nil {
			return nil
		}
		return []rules.Type{timestampType, ntzType}
	}}
)

func (c *compiler) coerce(v value, p param) value {
	types := p.cast(v.typ)
	if types == nil {
		panic(c.fail(Mismatch, "%s takes %s, not %s", c.subject, p.name, v.typ))
	}
	for _, t := range types {
		v = c.cast(v, t)
	}
	return v
}
