package sqlexpr

import (
	"strings"

	"dqstudio/rules"
)

// ParseType reads a type in Spark's DDL, such as ARRAY<DECIMAL(10,2)>. CHAR and VARCHAR are STRING.
func ParseType(ddl string) (rules.Type, error) { return parse(ddl, nil, (*parser).dataType) }

// ParseSchema reads columns, as "a INT NOT NULL, b STRING" or as STRUCT<a: INT, b: STRING>.
func ParseSchema(ddl string) ([]rules.Column, error) {
	return parse(ddl, nil, func(p *parser) []rules.Column {
		if p.at("STRUCT", "<") || p.at("STRUCT", "<>") {
			return p.dataType().Fields
		}
		return commaList(p, p.field)
	})
}

var simpleTypes = map[string]rules.Type{
	"VOID": voidType, "BOOLEAN": booleanType, "TINYINT": tinyintType, "BYTE": tinyintType,
	"SMALLINT": smallintType, "SHORT": smallintType, "INT": intType, "INTEGER": intType,
	"BIGINT": bigintType, "LONG": bigintType, "FLOAT": floatType, "REAL": floatType, "DOUBLE": doubleType,
	"STRING": stringType, "BINARY": binaryType, "DATE": dateType, "TIMESTAMP": timestampType,
	"TIMESTAMP_LTZ": timestampType, "TIMESTAMP_NTZ": ntzType, "VARIANT": variantType,
}

func (p *parser) dataType() rules.Type {
	defer p.nest()()
	if t, ok := simpleTypes[p.peek().key]; ok {
		p.take()
		return t
	}
	switch {
	case p.accept("DECIMAL"), p.accept("DEC"), p.accept("NUMERIC"):
		return p.decimalSize()
	case p.accept("VARCHAR"), p.accept("CHAR"), p.accept("CHARACTER"):
		bracketedList(p, p.wholeNumber)
		return stringType
	case p.accept("INTERVAL"):
		return p.intervalFields()
	case p.accept("ARRAY", "<"):
		element := p.dataType()
		p.closeAngle()
		return arrayOf(element)
	case p.accept("MAP", "<"):
		key := p.dataType()
		p.expect(",")
		value := p.dataType()
		p.closeAngle()
		return mapOf(key, value)
	case p.accept("STRUCT", "<>"):
		return rules.Type{Kind: rules.TypeStruct}
	case p.accept("STRUCT", "<"):
		fields := commaList(p, p.field)
		p.closeAngle()
		return rules.Type{Kind: rules.TypeStruct, Fields: fields}
	}
	panic(p.expected("a type such as STRING, INT or DECIMAL(10,2)"))
}

// closeAngle takes one ">", which the lexer may have joined to what follows it.
func (p *parser) closeAngle() {
	next := &p.tokens[p.next]
	if rest, ok := strings.CutPrefix(next.key, ">"); ok && rest != "" {
		next.Start, next.key, next.text = next.Start+1, rest, rest
		return
	}
	p.expect(">")
}

func (p *parser) wholeNumber() int {
	if next := p.peek(); next.kind != numberToken || strings.Trim(next.text, "0123456789") != "" {
		panic(p.expected("a whole number"))
	}
	return atoi(p.take().text)
}

func (p *parser) decimalSize() rules.Type {
	if !p.at("(") {
		return decimalType(10, 0)
	}
	start := p.peek().Start
	size := append(bracketedList(p, p.wholeNumber), 0)
	if len(size) > 3 || size[0] < 1 || size[0] > maxPrecision || size[1] > size[0] {
		panic(p.errorAt(p.since(start), "a decimal has 1 to %d digits, and no more of them after the point", maxPrecision))
	}
	return decimalType(size[0], size[1])
}

func (p *parser) intervalFields() rules.Type {
	t := rules.Type{Kind: rules.TypeInterval}
	if p.atAny(intervalFields...) {
		t.Units = strings.ToLower(p.take().key)
		if p.accept("TO") {
			if !p.atAny(intervalFields...) {
				panic(p.expected("a unit such as SECOND"))
			}
			t.Units += " to " + strings.ToLower(p.take().key)
		}
	}
	return t
}

func (p *parser) field() rules.Column {
	column := rules.Column{Name: p.name()}
	p.accept(":")
	column.Type = p.dataType()
	column.NotNull = p.accept("NOT", "NULL")
	if p.at("COMMENT") && p.ahead(1).kind == stringToken {
		p.next += 2
	}
	return column
}
