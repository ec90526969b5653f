package check

import (
	"cmp"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

func (b *binder) asText(e sqlexpr.Expr) sqlexpr.Expr {
	if b.typeOf(e).Kind == rules.TypeString {
		return e
	}
	return sqlexpr.Build("CAST($1 AS STRING)", e)
}

// asWritten reads an argument as text for a check that judges how a value is written. The message
// then quotes that same text.
func (b *binder) asWritten(name string) sqlexpr.Expr {
	b.show(name, b.planner.Written(b.expr(name)))
	return b.asText(b.expr(name))
}

// asTime reads an argument as a date or a timestamp.
func (b *binder) asTime(name string, kind rules.TypeKind) sqlexpr.Expr {
	e := b.expr(name)
	if t := b.typeOf(e); t.Family() != rules.FamilyTime && t.Family() != rules.FamilyText && t.Kind != rules.TypeVoid {
		b.complain(argumentField(name), "%s holds %s, not a date or a time", b.text(name), familyNoun(t))
	}
	return b.converted(name, e, rules.Type{Kind: kind})
}

// converted is tryConverted for text that DQX casts outright.
func (b *binder) converted(name string, e sqlexpr.Expr, to rules.Type) sqlexpr.Expr {
	if _, constant := e.(*sqlexpr.Literal); !constant && b.typeOf(e).Kind == rules.TypeString && to.Kind != rules.TypeString {
		b.cautionOfText(name, to)
	}
	return b.tryConverted(name, e, to)
}

// cautionOfText warns that Spark raises an error on text that does not convert.
func (b *binder) cautionOfText(name string, to rules.Type) {
	message := b.term(name).String() + " holds text, which this check reads as " + familyNoun(to) +
		". If it is text in the pipeline too, the pipeline stops on a value that does not convert"
	if to.Family() == rules.FamilyNumber {
		message += ", such as n/a, or 1.5 beside a whole number"
	}
	if _, isArgument := b.Func.Param(name); !isArgument {
		name = "column" // of which it is a measure
	}
	b.test.Cautions = appendNew(b.test.Cautions, rules.Problem{Field: argumentField(name), Message: message, Warning: true})
}

// tryConverted casts an argument's expression. A row whose text does not convert fails, and says so.
func (b *binder) tryConverted(name string, e sqlexpr.Expr, to rules.Type) sqlexpr.Expr {
	from := b.typeOf(e)
	if from.Kind == to.Kind {
		return e
	}
	_, constant := e.(*sqlexpr.Literal)
	if from.Kind != rules.TypeString || constant {
		return &sqlexpr.Cast{X: e, To: to}
	}
	cast := &sqlexpr.Cast{X: e, To: to, Try: true}
	b.unreadable = append(b.unreadable, sqlexpr.When{
		If:   sqlexpr.Build("$1 IS NOT NULL AND $2 IS NULL", e, cast),
		Then: sqlexpr.Call("concat", sqlexpr.String(b.term(name).String()+" is "), b.quoted(e), sqlexpr.String(", which is not "+familyNoun(to))),
	})
	return cast
}

// comparable returns the expressions of a subject and its limits, ready to be compared. Where text
// meets a number, a time or a boolean, the text is converted.
func (b *binder) comparable(subject string, limits ...string) []sqlexpr.Expr {
	operands, names := b.exprs(subject), []string{subject}
	for _, name := range limits {
		for _, limit := range b.bound[name] {
			operands, names = append(operands, limit), append(names, name)
		}
	}
	types := make([]rules.Type, len(operands))
	for i, operand := range operands {
		types[i] = b.typeOf(operand)
	}
	target, typed := conversionTarget(types)
	for i, operand := range operands {
		literal, constant := operand.(*sqlexpr.Literal)
		switch {
		case i > 0 && !canCompare(types[0], types[i]):
			b.complain(argumentField(names[i]), "%s holds %s, which cannot be compared with %s%s", b.term(subject), familyNoun(types[0]), familyNoun(types[i]),
				sqlexpr.SpellingAdvice(b.Rule.Argument(names[i]).Text))
			return operands
		case !typed || types[i].Kind != rules.TypeString:
			if !b.hasTolerance() { // which Spark works out in doubles
				operands[i] = exactLimit(operand, types[0])
			}
		case !constant:
			operands[i] = b.converted(names[i], operand, target)
		case !looksLike(literal.Value, target):
			b.complain(argumentField(names[i]), "%q is text, but it is compared with %s%s", literal.Value, familyNoun(target),
				cmp.Or(sqlexpr.SpellingAdvice(literal.Value), ". In a file, put words such as yes and no in quotes"))
			return operands
		}
	}
	return operands
}

// canCompare accepts what has no type: it did not compile, and the planner reports why.
func canCompare(a, b rules.Type) bool {
	flexible := func(t rules.Type) bool { return t.Kind == rules.TypeString || t.Kind == rules.TypeVoid || t.Kind == "" }
	return a.Family() == b.Family() || flexible(a) || flexible(b)
}

// conversionTarget is the type that text becomes among operands of the given types, if any.
func conversionTarget(types []rules.Type) (target rules.Type, found bool) {
	for _, t := range types {
		switch {
		case t.Kind == rules.TypeBigInt:
			// A double would round the digits of a long identifier.
			return rules.Type{Kind: rules.TypeDecimal, Precision: 38, Scale: 9}, true
		case t.Family() == rules.FamilyNumber:
			target, found = rules.Type{Kind: rules.TypeDouble}, true
		case t.Family() == rules.FamilyTime && t.Kind != rules.TypeDate:
			return t, true
		case t.Kind == rules.TypeDate || t.Kind == rules.TypeBoolean:
			target, found = t, true
		}
	}
	return target, found
}

// looksLike is a first look at whether constant text will convert. The engine has the last word.
func looksLike(text string, t rules.Type) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	switch t.Family() {
	case rules.FamilyNumber:
		_, err := strconv.ParseFloat(text, 64)
		return err == nil
	case rules.FamilyBoolean:
		return strings.Contains(" t true y yes 1 f false n no 0 ", " "+text+" ")
	}
	return strings.ContainsAny(text, "0123456789")
}

// exactLimit turns a double into the decimal that it prints as, when it is compared with a decimal.
// Doubles keep the order of numbers of up to 15 digits, so no verdict changes, and no row has to
// be converted.
func exactLimit(limit sqlexpr.Expr, subject rules.Type) sqlexpr.Expr {
	const safeDigits = 15
	literal, ok := limit.(*sqlexpr.Literal)
	if !ok || literal.Type.Kind != rules.TypeDouble || subject.Kind != rules.TypeDecimal || subject.Precision > safeDigits {
		return limit
	}
	n, _ := strconv.ParseFloat(literal.Value, 64)
	digits := strconv.FormatFloat(n, 'f', -1, 64)
	if exact, err := sqlexpr.Number(digits); err == nil && len(digits) <= safeDigits {
		return exact
	}
	return limit
}

// familyNoun names a type as a steward would.
func familyNoun(t rules.Type) string {
	switch {
	case t.Kind == rules.TypeDate:
		return "a date"
	case t.Family() == rules.FamilyTime:
		return "a date and time"
	case t.Family() == rules.FamilyNumber:
		return "a number"
	case t.Family() == rules.FamilyText:
		return "text"
	case t.Family() == rules.FamilyBoolean:
		return "true or false"
	}
	return "a value of type " + t.String()
}
