package sqlexpr

import "strings"

func (p *parser) from() Relation {
	start := p.peek().Start
	relation := p.joins()
	for ; ; p.lengthenChain() {
		switch {
		case p.accept(","):
			right := p.joins()
			relation = &Join{Span: p.since(start), Kind: CrossJoin, Left: relation, Right: right}
		case p.accept("LATERAL", "VIEW"):
			relation = p.lateralView(start, relation)
		case p.atAny("PIVOT", "UNPIVOT", "TABLESAMPLE"):
			panic(p.unsupported(p.peek().key))
		default:
			return relation
		}
	}
}

func (p *parser) lateralView(start int, input Relation) Relation {
	view := &LateralView{Input: input, Outer: p.accept("OUTER")}
	at := p.peek()
	generator, ok := p.primary().(*FuncCall)
	if !ok {
		panic(p.errorAt(at.Span, "expected a function such as explode"))
	}
	view.Generator = generator
	if !p.at("AS") {
		view.Alias = p.alias()
	}
	if p.accept("AS") || p.peek().isName() && !clauseWords[p.peek().key] {
		view.Columns = commaList(p, p.name)
	}
	view.Span = p.since(start)
	return view
}

func (p *parser) joins() Relation {
	start := p.peek().Start
	left := p.table()
	for p.atAny("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "SEMI", "ANTI", "NATURAL") {
		p.lengthenChain()
		join := &Join{Left: left, Natural: p.accept("NATURAL")}
		join.Kind = p.joinKind()
		p.expect("JOIN")
		join.Right = p.table()
		if p.accept("USING") {
			join.Using = bracketedList(p, p.name)
		} else {
			join.On = p.clause("ON")
		}
		join.Span = p.since(start)
		left = join
	}
	return left
}

func (p *parser) joinKind() JoinKind {
	switch {
	case p.accept("LEFT", "SEMI"), p.accept("SEMI"):
		return SemiJoin
	case p.accept("LEFT", "ANTI"), p.accept("ANTI"):
		return AntiJoin
	case p.atAny("LEFT", "RIGHT", "FULL", "CROSS", "INNER"):
		kind := JoinKind(p.take().key)
		p.accept("OUTER")
		return kind
	default:
		return InnerJoin
	}
}

func (p *parser) table() Relation {
	defer p.nest()()
	next := p.peek()
	switch lateral := p.accept("LATERAL"); {
	case p.atBracketedQuery():
		return p.derived(next.Start, lateral, p.bracketedQuery())
	case p.at("VALUES"):
		values := p.values()
		return p.derived(next.Start, lateral, &Query{Span: values.Span, Body: values})
	case p.accept("("):
		inner := p.joins()
		p.expect(")")
		return inner
	case p.ahead(1).key == "(" && (p.at("RANGE") || generators[strings.ToLower(p.peek().key)]):
		name := p.take()
		call := p.call(name.Start, strings.ToLower(name.key))
		alias, columns := p.tableAlias()
		return &TableFunction{p.since(next.Start), lateral, call, alias, columns}
	case !p.peek().isName() && next.kind != placeholderToken:
		panic(p.expected("a table"))
	}
	table := &TableRef{Placeholder: next.kind == placeholderToken}
	if table.Placeholder {
		table.Parts = []string{p.take().text}
	} else {
		table.Parts = p.dottedName()
	}
	if p.at("(") {
		panic(p.unsupported("the table function " + table.Name()))
	}
	table.Span = p.since(next.Start)
	table.Alias, table.Columns = p.tableAlias()
	return table
}

func (p *parser) derived(start int, lateral bool, query *Query) Relation {
	alias, columns := p.tableAlias()
	return &Derived{p.since(start), lateral, query, alias, columns}
}

func (p *parser) tableAlias() (alias string, columns []string) {
	if alias = p.alias(); alias != "" && p.at("(") {
		columns = bracketedList(p, p.name)
	}
	return alias, columns
}
