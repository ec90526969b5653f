package sqlexpr

// unitFunctions take a bare unit first, as in timestampdiff(HOUR, a, b). It is read as text.
var unitFunctions = wordSet("timestampadd timestampdiff dateadd date_add datediff date_diff timediff")

var timeUnits = wordSet("YEAR QUARTER MONTH WEEK DAY DAYOFYEAR HOUR MINUTE SECOND MILLISECOND MICROSECOND")

var trimSides = map[string]string{"BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}

// argumentWords may stand between a function's arguments in place of commas.
var argumentWords = map[string][]string{
	"substring": {"FROM", "FOR"}, "substr": {"FROM", "FOR"}, "overlay": {"PLACING", "FROM", "FOR"},
}

func (p *parser) call(start int, name string) *FuncCall {
	defer p.nest()()
	call := &FuncCall{Name: name}
	p.expect("(")
	if !p.at(")") {
		p.arguments(call)
	}
	call.IgnoreNulls = p.accept("IGNORE", "NULLS")
	p.expect(")")
	if p.accept("WITHIN", "GROUP") {
		p.expect("(", "ORDER", "BY")
		call.WithinGroup = commaList(p, p.sortKey)
		p.expect(")")
	}
	if p.accept("FILTER", "(") {
		p.expect("WHERE")
		call.Filter = p.expression()
		p.expect(")")
	}
	if !p.accept("RESPECT", "NULLS") && p.accept("IGNORE", "NULLS") {
		call.IgnoreNulls = true
	}
	if p.accept("OVER") {
		call.Over = p.window()
	}
	call.Span = p.since(start)
	return call
}

func (p *parser) arguments(call *FuncCall) {
	switch {
	case call.Name == "extract" && p.ahead(1).key == "FROM":
		field := p.take()
		p.take()
		call.Name, call.Args = "date_part", []Expr{&Literal{field.Span, stringType, field.text}, p.value()}
	case call.Name == "trim":
		p.trimArguments(call)
	case call.Name == "position":
		call.Args = []Expr{p.value()}
		for p.accept("IN") || p.accept(",") {
			call.Args = append(call.Args, p.value())
		}
	default:
		if p.atAny("DISTINCT", "ALL") && (startsExpression(p.ahead(1)) || p.ahead(1).key == "*") {
			call.Distinct = p.take().key == "DISTINCT"
		}
		first := p.peek()
		call.Args = commaList(p, p.argument)
		for _, word := range argumentWords[call.Name] {
			if p.accept(word) {
				call.Args = append(call.Args, p.value())
			}
		}
		if _, bare := call.Args[0].(*ColumnRef); bare && unitFunctions[call.Name] && len(call.Args) == 3 && timeUnits[first.key] {
			call.Args[0] = &Literal{first.Span, stringType, first.key}
		}
	}
}

func (p *parser) argument() Expr {
	if p.ahead(1).key == "=>" {
		panic(p.unsupported("an argument given by name"))
	}
	start := p.peek().Start
	e := p.operators(orLevel)
	if p.accept("AS") {
		name := p.name()
		return &Alias{p.since(start), e, name}
	}
	return e
}

// trimArguments reads TRIM(LEADING 'x' FROM s) as ltrim('x', s), which is how Spark orders them.
func (p *parser) trimArguments(call *FuncCall) {
	if name, ok := trimSides[p.peek().key]; ok && (startsOperand(p.ahead(1)) || p.ahead(1).key == "FROM") {
		p.take()
		call.Name = name
	}
	if !p.at("FROM") || !startsOperand(p.ahead(1)) {
		call.Args = commaList(p, p.expression)
	}
	if p.accept("FROM") {
		call.Args = append(call.Args, p.value())
	}
}

func (p *parser) window() *Window {
	if !p.accept("(") {
		return &Window{Name: p.name()}
	}
	window := &Window{}
	if p.peek().isName() && p.ahead(1).key == ")" {
		window.Name = p.name()
	}
	if p.accept("PARTITION", "BY") || p.accept("DISTRIBUTE", "BY") {
		window.PartitionBy = commaList(p, p.expression)
	}
	if p.accept("ORDER", "BY") || p.accept("SORT", "BY") {
		window.OrderBy = commaList(p, p.sortKey)
	}
	if p.atAny("ROWS", "RANGE") {
		window.Frame = &Frame{Range: p.take().key == "RANGE", To: FrameBound{Side: "CURRENT ROW"}}
		between := p.accept("BETWEEN")
		window.Frame.From = p.frameBound()
		if between {
			p.expect("AND")
			window.Frame.To = p.frameBound()
		}
	}
	p.expect(")")
	return window
}

func (p *parser) frameBound() FrameBound {
	if p.accept("CURRENT", "ROW") {
		return FrameBound{Side: "CURRENT ROW"}
	}
	var bound FrameBound
	if !p.accept("UNBOUNDED") {
		bound.Offset = p.value()
	}
	if !p.atAny("PRECEDING", "FOLLOWING") {
		panic(p.expected("PRECEDING or FOLLOWING"))
	}
	bound.Side = p.take().key
	return bound
}

func (p *parser) sortKey() SortKey {
	key := SortKey{X: p.expression()}
	key.Descending = !p.accept("ASC") && p.accept("DESC")
	key.NullsLast = !p.accept("NULLS", "FIRST") && (p.accept("NULLS", "LAST") || key.Descending)
	return key
}
