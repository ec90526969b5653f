package sqlexpr

import "strings"

func (p *parser) primary() Expr {
	next := p.peek()
	if literal := p.literal(); literal != nil {
		return literal
	}
	switch {
	case next.kind == holeToken:
		return p.holes[atoi(p.take().text[1:])-1]
	case p.atLambda():
		return p.lambda()
	case p.at("("):
		return p.bracketed()
	case p.at("*"):
		return p.star(next.Start, nil)
	case p.at("CASE") && startsExpression(p.ahead(1)):
		return p.caseExpression()
	case p.at("CAST", "(") || p.at("TRY_CAST", "("):
		return p.cast()
	case p.at("EXISTS", "(") && startsQuery(p.ahead(2)):
		p.take()
		query := p.bracketedQuery()
		return &Subquery{p.since(next.Start), true, query}
	case p.atAny("CURRENT_DATE", "CURRENT_TIMESTAMP") && p.ahead(1).key != "(":
		return &FuncCall{Span: p.take().Span, Name: strings.ToLower(next.text)}
	case !next.isName() || p.atMisplacedKeyword():
		panic(p.expected("a value or a column"))
	}
	parts := p.dottedName()
	switch {
	case p.at("("):
		return p.call(next.Start, strings.ToLower(strings.Join(parts, ".")))
	case p.at(".", "*"):
		p.take()
		return p.star(next.Start, parts)
	default:
		return &ColumnRef{p.since(next.Start), parts}
	}
}

// atMisplacedKeyword spots a missing operand, as in "a > AND b". Spark reserves no words, so in
// "end > start" the keyword is a column.
func (p *parser) atMisplacedKeyword() bool {
	return p.atAny("AND", "OR", "NOT", "FROM", "WHERE", "SELECT", "WHEN", "THEN", "ELSE") && startsOperand(p.ahead(1))
}

var operandFollowers = wordSet("AND OR IS IN BETWEEN LIKE ILIKE RLIKE REGEXP DIV AS FROM THEN ELSE END ASC DESC")

func startsOperand(t token) bool {
	return t.key == "(" || t.kind != symbolToken && t.kind != endToken && !operandFollowers[t.key]
}

// startsExpression also takes a sign, which after a name would be an operator.
func startsExpression(t token) bool {
	return startsOperand(t) || t.kind == symbolToken && strings.Contains("- + ~ !", t.key)
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (p *parser) bracketed() Expr {
	start := p.peek().Start
	if p.atBracketedQuery() {
		query := p.bracketedQuery()
		return &Subquery{p.since(start), false, query}
	}
	items := bracketedList(p, p.namedExpression)
	if len(items) == 1 {
		return Unalias(items[0])
	}
	return &FuncCall{Span: p.since(start), Name: "struct", Args: items}
}

func (p *parser) star(start int, qualifier []string) Expr {
	p.expect("*")
	star := &Star{Qualifier: qualifier}
	if p.at("EXCEPT", "(") && !startsQuery(p.ahead(2)) {
		p.take()
		star.Except = bracketedList(p, p.name)
	}
	star.Span = p.since(start)
	return star
}

func (p *parser) atLambda() bool {
	if !p.at("(") {
		return p.peek().isName() && p.ahead(1).key == "->"
	}
	n := 1
	for p.ahead(n).isName() && p.ahead(n+1).key == "," {
		n += 2
	}
	return p.ahead(n).isName() && p.ahead(n+1).key == ")" && p.ahead(n+2).key == "->"
}

func (p *parser) lambda() Expr {
	start := p.peek().Start
	var params []string
	if p.at("(") {
		params = bracketedList(p, p.name)
	} else {
		params = []string{p.name()}
	}
	p.expect("->")
	body := p.expression()
	return &Lambda{p.since(start), params, body}
}

func (p *parser) caseExpression() Expr {
	start := p.take().Start
	result := &Case{}
	if !p.at("WHEN") {
		result.Operand = p.expression()
	}
	for len(result.Whens) == 0 || p.at("WHEN") {
		p.expect("WHEN")
		condition := p.expression()
		p.expect("THEN")
		result.Whens = append(result.Whens, When{condition, p.expression()})
	}
	if p.accept("ELSE") {
		result.Else = p.expression()
	}
	p.expect("END")
	result.Span = p.since(start)
	return result
}

func (p *parser) cast() Expr {
	word := p.take()
	p.expect("(")
	x := p.expression()
	p.expect("AS")
	to := p.dataType()
	p.expect(")")
	return &Cast{p.since(word.Start), x, to, word.key == "TRY_CAST"}
}
