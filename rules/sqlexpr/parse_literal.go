package sqlexpr

import (
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
)

// literal reads a constant, or returns nil if none comes next.
func (p *parser) literal() Expr {
	next := p.peek()
	switch {
	case next.kind == stringToken:
		var text strings.Builder
		for p.peek().kind == stringToken {
			text.WriteString(p.take().text)
		}
		return &Literal{p.since(next.Start), stringType, text.String()}
	case next.kind == numberToken, p.at("-") && p.ahead(1).kind == numberToken:
		return p.number()
	case p.accept("NULL"):
		return &Literal{Span: next.Span, Type: voidType}
	case p.atAny("TRUE", "FALSE"):
		return &Literal{p.take().Span, booleanType, strings.ToLower(next.key)}
	case p.at("INTERVAL") && p.atIntervalAmount(1):
		return p.interval()
	case p.atAny("DATE", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ", "X") && p.ahead(1).kind == stringToken:
		return p.typedLiteral()
	}
	return nil
}

var numberSuffixes = map[string]rules.Type{"Y": tinyintType, "S": smallintType, "L": bigintType, "F": floatType, "D": doubleType}

var integerBits = map[rules.TypeKind]int{rules.TypeTinyInt: 8, rules.TypeSmallInt: 16, rules.TypeInt: 32, rules.TypeBigInt: 64}

func (p *parser) number() Expr {
	start, sign := p.peek().Start, ""
	if p.accept("-") {
		sign = "-"
	}
	parts := numberText.FindStringSubmatch(p.take().key)
	digits, exponent, suffix := parts[1], parts[2], parts[3]
	var candidates []rules.Type
	switch {
	case suffix == "BD":
		candidates = []rules.Type{{Kind: rules.TypeDecimal}}
	case suffix != "":
		candidates = []rules.Type{numberSuffixes[suffix]}
	case exponent != "":
		candidates = []rules.Type{doubleType}
	default:
		candidates = []rules.Type{intType, bigintType, {Kind: rules.TypeDecimal}}
	}
	for _, t := range candidates {
		if literal, ok := numberLiteral(t, sign, digits, exponent); ok {
			literal.Span = p.since(start)
			return literal
		}
	}
	panic(p.errorAt(p.since(start), "this number is out of range"))
}

func numberLiteral(t rules.Type, sign, digits, exponent string) (*Literal, bool) {
	switch t.Kind {
	case rules.TypeDecimal:
		return decimalLiteral(sign, digits, atoi(strings.TrimPrefix(exponent, "E")))
	case rules.TypeFloat, rules.TypeDouble:
		bits := 64
		if t.Kind == rules.TypeFloat {
			bits = 32
		}
		f, err := strconv.ParseFloat(sign+digits+exponent, bits)
		return &Literal{Type: t, Value: strconv.FormatFloat(f, 'g', -1, bits)}, err == nil
	default:
		n, err := strconv.ParseInt(sign+digits+exponent, 10, integerBits[t.Kind])
		return &Literal{Type: t, Value: strconv.FormatInt(n, 10)}, err == nil
	}
}

func decimalLiteral(sign, digits string, exponent int) (*Literal, bool) {
	if exponent < -maxPrecision || exponent > maxPrecision {
		return nil, false
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	scale := max(len(fraction)-exponent, 0)
	unscaled := strings.TrimLeft(whole+fraction+strings.Repeat("0", max(exponent-len(fraction), 0)), "0")
	if unscaled == "" {
		sign = ""
	}
	precision := max(len(unscaled), scale, 1)
	text := strings.Repeat("0", max(scale+1-len(unscaled), 0)) + unscaled
	if scale > 0 {
		text = text[:len(text)-scale] + "." + text[len(text)-scale:]
	}
	return &Literal{Type: decimalType(precision, scale), Value: sign + text}, precision <= maxPrecision
}

func (p *parser) typedLiteral() Expr {
	word, text := p.take(), p.take().text
	literal := &Literal{Span: p.since(word.Start)}
	var ok bool
	var t time.Time
	switch word.key {
	case "X":
		bytes, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
		literal.Type, literal.Value, ok = binaryType, string(bytes), err == nil
	case "DATE":
		t, ok = readDate(text)
		literal.Type, literal.Value = dateType, t.Format(time.DateOnly)
	case "TIMESTAMP_NTZ":
		t, ok = readTimestamp(text)
		literal.Type, literal.Value = ntzType, t.Format(timestampLayout)
	default:
		t, ok = readTimestamp(text)
		literal.Type, literal.Value = timestampType, t.UTC().Format(timestampLayout)
	}
	if !ok {
		panic(p.errorAt(literal.Span, "%.40q is not a valid %s", text, literal.Type))
	}
	return literal
}
