package sqlexpr

import (
	"cmp"
	"strconv"

	"dqstudio/rules"
)

// value is a compiled expression.
type value struct {
	// sql is safe as an operand, and has the engine's type for typ.
	sql string
	typ rules.Type
	// loose, if set, is plainer SQL for the same value in a type that may be another. Comparisons use it.
	loose   string
	literal *Literal
	// zoneless is the TIMESTAMP_NTZ that a TIMESTAMP was made from, which saves converting it back.
	zoneless *value
	// uncased is the argument of the upper or lower that gave this value.
	uncased *value
	// chain is the level of the arithmetic operator that sql puts in brackets, if that is all it is.
	chain int
	traits
}

// traits are what a value holds anywhere inside it.
type traits uint8

const (
	hasWindow traits = 1 << iota
	hasAggregate
	hasSubquery
	// hasRawCall marks a RawSQL that may hold any of the above.
	hasRawCall
	// fallible marks what raises an error on ordinary data, and so must not run where Spark skips it.
	fallible
	// copiesOnce and copiesTwice count the forms, one inside another, whose operands the engine copies.
	copiesOnce
	copiesTwice
)

func (t traits) has(some traits) bool { return t&some != 0 }

func traitsOf(values []value) (all traits) {
	for _, v := range values {
		all |= v.traits
	}
	return all
}

func (v value) is(kinds ...rules.TypeKind) bool { return isKind(v.typ, kinds...) }

func (v value) isNull() bool { return v.literal != nil && v.literal.Type.Kind == rules.TypeVoid }

// plain is v in its loose spelling.
func (v value) plain() value {
	v.sql = cmp.Or(v.loose, v.sql)
	return v
}

func (v value) with(more traits) value {
	v.traits |= more
	return v
}

// constant returns the text of a literal that is not NULL.
func (v value) constant() (string, bool) {
	if v.literal == nil || v.isNull() {
		return "", false
	}
	return v.literal.Value, true
}

// wholeConstant returns the value of an integer literal.
func (v value) wholeConstant() (int, bool) {
	text, _ := v.constant()
	n, err := strconv.Atoi(text)
	return n, err == nil && isNumber(v.typ)
}

const (
	// maxRepeated is the most SQL that is written twice rather than given a name. That keeps the
	// output linear in the input.
	maxRepeated = 200
	// These bound the SQL of one value, the SQL of all values together, and the columns of a query or
	// the fields of a type. Only names that stand for one another can grow that far.
	maxOutput  = 4 << 20
	maxWork    = 256 << 20
	maxColumns = 10_000
)

// made is a value whose SQL was built from the parts.
func (c *compiler) made(t rules.Type, sql string, parts ...value) value {
	if len(sql) > maxOutput || typeSize(t) > maxColumns {
		panic(c.tooComplex())
	}
	return value{sql: sql, typ: t, traits: traitsOf(parts)}
}

func (c *compiler) tooComplex() abort {
	return c.fail(Unsupported, "the SQL is too complex to evaluate on %s", c.engine)
}
