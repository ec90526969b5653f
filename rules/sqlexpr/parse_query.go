package sqlexpr

// clauseWords end a select item or a table, so they are no alias unless AS precedes them.
var clauseWords = wordSet(`FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET UNION
	INTERSECT EXCEPT MINUS JOIN INNER LEFT RIGHT FULL CROSS SEMI ANTI NATURAL ON USING LATERAL PIVOT UNPIVOT TABLESAMPLE`)

func startsQuery(t token) bool { return t.key == "SELECT" || t.key == "WITH" || t.key == "VALUES" }

// atBracketedQuery tells "(SELECT …)" and "((SELECT …) UNION …)" from "((SELECT …) + 1)".
func (p *parser) atBracketedQuery() bool {
	opened := 0
	for opened <= maxNesting && p.ahead(opened).key == "(" {
		opened++
	}
	if opened == 0 || !startsQuery(p.ahead(opened)) || p.ahead(opened).key == "VALUES" && !startsOperand(p.ahead(opened+1)) {
		return false
	}
	for n, depth := opened, opened; opened > 1 && p.ahead(n).kind != endToken; n++ {
		switch p.ahead(n).key {
		case "(":
			depth++
		case ")":
			if depth--; depth < opened {
				opened--
				if !queryFollowers[p.ahead(n+1).key] {
					return false
				}
			}
		}
	}
	return true
}

var queryFollowers = wordSet(") UNION INTERSECT EXCEPT MINUS ORDER LIMIT")

func (p *parser) bracketedQuery() *Query {
	p.expect("(")
	query := p.query()
	p.expect(")")
	return query
}

func (p *parser) query() *Query {
	defer p.nest()()
	start, query := p.peek().Start, &Query{}
	if p.accept("WITH") {
		if p.at("RECURSIVE") && p.ahead(1).key != "AS" {
			panic(p.unsupported("WITH RECURSIVE"))
		}
		query.With = commaList(p, p.cte)
	}
	query.Body = p.setOperations(p.intersections, "UNION", "EXCEPT", "MINUS")
	if p.accept("ORDER", "BY") {
		query.OrderBy = commaList(p, p.sortKey)
	}
	if p.atAny("SORT", "CLUSTER", "DISTRIBUTE") {
		panic(p.unsupported(p.peek().key + " BY"))
	}
	if p.accept("LIMIT") && !p.accept("ALL") {
		query.Limit = p.expression()
	}
	if p.accept("OFFSET") {
		query.Offset = p.expression()
	}
	query.Span = p.since(start)
	return query
}

func (p *parser) cte() CTE {
	cte := CTE{Name: p.name()}
	if p.at("(") && !p.atBracketedQuery() {
		cte.Columns = bracketedList(p, p.name)
	}
	p.accept("AS")
	cte.Query = p.bracketedQuery()
	return cte
}

func (p *parser) intersections() QueryBody { return p.setOperations(p.queryTerm, "INTERSECT") }

func (p *parser) setOperations(operand func() QueryBody, ops ...string) QueryBody {
	start := p.peek().Start
	left := operand()
	for p.atAny(ops...) {
		p.lengthenChain()
		op := p.take().key
		if op == "MINUS" {
			op = "EXCEPT"
		}
		all := !p.accept("DISTINCT") && p.accept("ALL")
		right := operand()
		left = &SetOperation{p.since(start), op, all, left, right}
	}
	return left
}

func (p *parser) queryTerm() QueryBody {
	switch {
	case p.at("("):
		return p.bracketedQuery()
	case p.at("VALUES"):
		return p.values()
	default:
		return p.selectBody()
	}
}

func (p *parser) values() *Values {
	start := p.take().Start
	rows := commaList(p, func() []Expr {
		if p.at("(") {
			return bracketedList(p, p.expression)
		}
		return []Expr{p.expression()}
	})
	return &Values{p.since(start), rows}
}

func (p *parser) selectBody() *Select {
	start := p.peek().Start
	p.expect("SELECT")
	s := &Select{Distinct: !p.accept("ALL") && p.accept("DISTINCT")}
	s.Items = commaList(p, p.selectItem)
	if p.accept("FROM") {
		s.From = p.from()
	}
	s.Where = p.clause("WHERE")
	if p.accept("GROUP", "BY") {
		if s.GroupByAll = p.accept("ALL"); !s.GroupByAll {
			s.GroupBy = commaList(p, p.groupKey)
		}
		if p.at("WITH") || p.at("GROUPING", "SETS") {
			panic(p.unsupported(groupingSets))
		}
	}
	s.Having = p.clause("HAVING")
	if p.accept("WINDOW") {
		s.Windows = commaList(p, func() NamedWindow {
			name := p.name()
			p.expect("AS")
			return NamedWindow{name, p.window()}
		})
	}
	s.Qualify = p.clause("QUALIFY")
	s.Span = p.since(start)
	return s
}

const groupingSets = "grouping by ROLLUP, CUBE or GROUPING SETS"

func (p *parser) groupKey() Expr {
	if p.at("ROLLUP", "(") || p.at("CUBE", "(") || p.at("GROUPING", "SETS") {
		panic(p.unsupported(groupingSets))
	}
	return p.expression()
}

func (p *parser) clause(word string) Expr {
	if !p.accept(word) {
		return nil
	}
	return p.expression()
}

func (p *parser) selectItem() Expr {
	start := p.peek().Start
	e := p.expression()
	if p.at("AS", "(") {
		panic(p.unsupported("naming several columns with AS (…), rather than LATERAL VIEW,"))
	}
	if name := p.alias(); name != "" {
		return &Alias{p.since(start), e, name}
	}
	return e
}

func (p *parser) alias() string {
	if p.accept("AS") || p.peek().isName() && !clauseWords[p.peek().key] {
		return p.name()
	}
	return ""
}
