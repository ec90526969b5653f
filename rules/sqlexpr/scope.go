package sqlexpr

import (
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Scope is what the names in a piece of SQL can mean, and the engine that it is compiled for.
type Scope struct {
	Dialect rules.Dialect
	// Columns are the input's, which an expression reads. A query has no input.
	Columns []rules.Column
	// Alias is the input's alias in the statement that will hold the SQL. Without one, columns are
	// printed bare and a subquery cannot refer to them. Names that start with "_dq" are taken.
	Alias string
	// Table looks up a table that a query or subquery names. Its error is passed on, except that
	// rules.ErrNotFound becomes UnknownTable. If it is nil, there are no tables.
	Table func(*TableRef) (Source, error)
	// Now is the value of current_timestamp(), and gives current_date().
	Now time.Time
}

// Source is a table as a query reads it.
type Source struct {
	Columns []rules.Column
	// Relation is the engine's SQL for it, fit to follow FROM and to take an alias.
	Relation string
}

// Compiled is an expression in an engine's SQL.
type Compiled struct {
	// SQL is safe as the operand of any operator: it is in brackets if it needs them.
	SQL  string
	Type rules.Type
	// Window, Aggregate and Subquery say what the expression holds. What is inside a subquery does
	// not count, and an aggregate with OVER is a Window.
	Window, Aggregate, Subquery bool
}

// CompiledQuery is a query in an engine's SQL.
type CompiledQuery struct {
	// SQL is a SELECT without brackets around it.
	SQL string
	// Columns are its output columns, by the names that they have in SQL. A name that repeats an
	// earlier one gets a suffix.
	Columns []rules.Column
}

// Compile resolves an expression's names and prints it for the engine, ignoring a trailing alias.
func (s Scope) Compile(e Expr) (Compiled, error) { return s.compile(e, (*compiler).expr) }

// CompileCondition is Compile for an expression that has to be true, false or NULL.
func (s Scope) CompileCondition(e Expr) (Compiled, error) { return s.compile(e, (*compiler).condition) }

func (s Scope) compile(e Expr, rule func(*compiler, Expr) value) (compiled Compiled, err error) {
	defer catch(&err)
	c := s.compiler()
	c.frame = c.inputFrame()
	e = Unalias(e)
	v := rule(c, e)
	if s.Dialect == rules.Spark {
		v.sql = formatAt(c.treeForSpark(e).(Expr), primaryLevel)
	}
	return Compiled{v.sql, v.typ, v.has(hasWindow), v.has(hasAggregate), v.has(hasSubquery)}, nil
}

// CompileQuery resolves a query's names and prints it for the engine.
func (s Scope) CompileQuery(q *Query) (compiled CompiledQuery, err error) {
	defer catch(&err)
	c := s.compiler()
	c.outermost = q.Body
	result := c.query(q)
	alias := c.newName()
	var items []string
	for i, column := range distinctNames(result.columns) {
		items = append(items, alias+"."+position(i)+" AS "+Identifier(s.Dialect, column.Name))
		compiled.Columns = append(compiled.Columns, column)
	}
	source := "(" + result.sql + ") AS " + alias
	if s.Dialect == rules.Spark {
		source = "(" + FormatQuery(c.treeForSpark(q).(*Query)) + ") AS " + alias + " (" + positions(len(items)) + ")"
	}
	compiled.SQL = "SELECT " + strings.Join(items, ", ") + " FROM " + source
	return compiled, nil
}

var engineNames = map[rules.Dialect]string{rules.DuckDB: "DuckDB", rules.Postgres: "Postgres", rules.Spark: "Spark"}

func (s Scope) compiler() *compiler {
	return &compiler{
		scope: s, postgres: s.Dialect == rules.Postgres, engine: engineNames[s.Dialect],
		frame: &frame{}, subject: "this query", forSpark: map[Node]Node{},
	}
}

// treeForSpark returns a compiled tree with the input's columns, the tables and the clock filled in.
// Spark needs nothing else translated.
func (c *compiler) treeForSpark(n Node) Node {
	if replacement, ok := c.forSpark[n]; ok {
		return replacement
	}
	return rebuilt(n, c.treeForSpark)
}

// longestStem leaves room for a suffix in the 63 bytes to which Postgres cuts a name.
const longestStem = 56

func distinctNames(columns []rules.Column) []rules.Column {
	taken := map[string]bool{}
	return lists.Map(columns, func(column rules.Column) rules.Column {
		stem := strings.ReplaceAll(column.Name, "\x00", "")
		if len(stem) > longestStem+7 {
			stem = strings.ToValidUTF8(stem[:longestStem], "")
		}
		column.Name = stem
		for n := 2; column.Name == "" || taken[strings.ToLower(column.Name)]; n++ {
			column.Name = strings.ToValidUTF8(stem[:min(len(stem), longestStem)], "") + "_" + strconv.Itoa(n)
		}
		taken[strings.ToLower(column.Name)] = true
		return column
	})
}
