package sqlexpr

import "unicode/utf8"

// Spark's precedence, from the loosest.
const (
	aliasLevel = iota
	orLevel
	andLevel
	notLevel
	predicateLevel
	comparisonLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	productLevel
	signLevel
	primaryLevel
)

var binaryLevels = map[Operator]int{
	OpOr: orLevel, OpAnd: andLevel,
	OpEqual: comparisonLevel, OpNotEqual: comparisonLevel, OpNullSafeEqual: comparisonLevel,
	OpLess: comparisonLevel, OpLessEqual: comparisonLevel, OpGreater: comparisonLevel, OpGreaterEqual: comparisonLevel,
	OpBitOr: bitOrLevel, OpBitXor: bitXorLevel, OpBitAnd: bitAndLevel,
	OpShiftLeft: shiftLevel, OpShiftRight: shiftLevel, OpShiftUnsigned: shiftLevel,
	OpPlus: sumLevel, OpMinus: sumLevel, OpConcat: sumLevel,
	OpTimes: productLevel, OpDivide: productLevel, OpRemainder: productLevel, OpDiv: productLevel,
}

var operatorSynonyms = map[string]Operator{
	"==": OpEqual, "<>": OpNotEqual, "!<": OpGreaterEqual, "!>": OpLessEqual, "REGEXP": OpRLike,
}

func (t token) operator() Operator {
	if op, ok := operatorSynonyms[t.key]; ok {
		return op
	}
	return Operator(t.key)
}

func (p *parser) namedExpression() Expr {
	start := p.peek().Start
	e := p.expression()
	if p.accept("AS") {
		name := p.name()
		return &Alias{p.since(start), e, name}
	}
	return e
}

func (p *parser) expression() Expr {
	defer p.nest()()
	return p.operators(orLevel)
}

// value reads an expression without logic or predicates, which BETWEEN and LIKE take.
func (p *parser) value() Expr { return p.operators(comparisonLevel) }

// operators reads an expression whose operators bind at least as tightly as level.
func (p *parser) operators(level int) Expr {
	start, chained := p.peek().Start, p.chained
	defer func() { p.chained = chained }()
	left := p.operand(level)
	for {
		op := p.peek().operator()
		found, ok := binaryLevels[op]
		if !ok || found < level {
			return left
		}
		p.lengthenChain()
		p.take()
		right := p.operators(found + 1)
		left = &Binary{p.since(start), op, left, right}
	}
}

func (p *parser) operand(level int) Expr {
	start := p.peek().Start
	switch {
	case level <= notLevel && p.atAny("NOT", "!"):
		defer p.nest()()
		p.take()
		x := p.operators(notLevel)
		return &Unary{p.since(start), OpNot, x}
	case level <= predicateLevel:
		return p.predicate(start, p.value())
	case p.at("-") && p.ahead(1).kind == numberToken:
		return p.postfix()
	case p.atAny("-", "+", "~"):
		defer p.nest()()
		op := p.take().operator()
		x := p.operand(signLevel)
		return &Unary{p.since(start), op, x}
	default:
		return p.postfix()
	}
}

func (p *parser) predicate(start int, x Expr) Expr {
	if p.accept("IS") {
		return p.is(start, x)
	}
	not := p.accept("NOT")
	switch op := p.peek().operator(); op {
	case "BETWEEN":
		p.take()
		low := p.value()
		p.expect("AND")
		high := p.value()
		return &Between{p.since(start), x, not, low, high}
	case "IN":
		p.take()
		in := &InList{X: x, Not: not}
		if p.atBracketedQuery() {
			in.Query = p.bracketedQuery()
		} else {
			in.Items = bracketedList(p, p.expression)
		}
		in.Span = p.since(start)
		return in
	case OpLike, OpILike, OpRLike:
		p.take()
		return p.like(start, Like{Op: op, X: x, Not: not})
	}
	if not {
		panic(p.expected("IN, BETWEEN, LIKE or RLIKE"))
	}
	return x
}

func (p *parser) is(start int, x Expr) Expr {
	not := p.accept("NOT")
	switch {
	case p.accept("DISTINCT", "FROM"):
		right := p.value()
		same := &Binary{p.since(start), OpNullSafeEqual, x, right}
		if not {
			return same
		}
		return &Unary{same.Span, OpNot, same}
	case p.accept("UNKNOWN"):
		return &Is{p.since(start), x, not, IsNull}
	case p.atAny("NULL", "TRUE", "FALSE"):
		test := Test(p.take().key)
		return &Is{p.since(start), x, not, test}
	}
	panic(p.expected("NULL, TRUE, FALSE or DISTINCT FROM"))
}

func (p *parser) like(start int, like Like) Expr {
	if like.Op != OpRLike && p.atAny("ANY", "SOME", "ALL") && p.ahead(1).key == "(" {
		join := OpOr
		if p.take().key == "ALL" {
			join = OpAnd
		}
		return chain(join, bracketedList(p, func() Expr {
			p.lengthenChain()
			one := like
			one.Pattern = p.expression()
			one.Span = p.since(start)
			return &one
		}))
	}
	like.Pattern = p.value()
	if like.Op != OpRLike && p.accept("ESCAPE") {
		if next := p.peek(); next.kind != stringToken || utf8.RuneCountInString(next.text) != 1 {
			panic(p.expected("one character in quotes"))
		}
		like.Escape = p.take().text
	}
	like.Span = p.since(start)
	return &like
}

func (p *parser) postfix() Expr {
	start, chained := p.peek().Start, p.chained
	defer func() { p.chained = chained }()
	x := p.primary()
	for ; ; p.lengthenChain() {
		switch {
		case p.accept("["):
			key := p.expression()
			p.expect("]")
			x = &Index{p.since(start), x, key}
		case p.accept("."):
			name := p.name()
			x = &Field{p.since(start), x, name}
		case p.accept("::"):
			to := p.dataType()
			x = &Cast{Span: p.since(start), X: x, To: to}
		case p.at("COLLATE"):
			panic(p.unsupported("COLLATE"))
		case p.at(":") && p.ahead(1).isName():
			panic(p.unsupported("reading JSON with a colon, rather than get_json_object,"))
		default:
			return x
		}
	}
}
