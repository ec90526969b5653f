package plan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/check/jsonshape"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

var (
	booleanType = rules.Type{Kind: rules.TypeBoolean}
	bigintType  = rules.Type{Kind: rules.TypeBigInt}
	stringType  = rules.Type{Kind: rules.TypeString}
)

// builder is the check.Planner for one step.
type builder struct {
	Plan
	// table is the plan's, under a name that the method Table leaves free.
	table Table
	step  *Step
	// probe is nil for the plain plan.
	probe Probe
	// readsRow is set once SQL of our own, which the tree does not show, depends on the judged row.
	readsRow bool
	// measures is set once other rows have been looked up.
	measures bool
	err      error
}

// nameFor derives a name from what it stands for, so that steps share what they have in common and
// a step's SQL is the same whatever the other rules are.
func nameFor(kind string, definition ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(definition, "\x00")))
	return fmt.Sprintf("dq_%s_%x", kind, sum[:6])
}

func (b *builder) compiled(columns []rules.Column, e sqlexpr.Expr) sqlexpr.Compiled {
	compiled, err := b.scope(columns, nil).Compile(e)
	b.err = cmp.Or(b.err, err)
	return compiled
}

// sql compiles an expression on the judged row.
func (b *builder) sql(e sqlexpr.Expr) string { return b.compiled(b.table.Columns, e).SQL }

func (b *builder) Table() rules.Table { return b.table.Table }

func (b *builder) Rows() check.Relation {
	return relation{builder: b, columns: b.table.Columns, own: true}
}

func (b *builder) Reference(name string) (check.Relation, error) {
	table, err := b.Open(name)
	if err != nil {
		return nil, err
	}
	return relation{builder: b, columns: table.Columns, from: table.Relation}, nil
}

func (b *builder) Query(q *sqlexpr.Query, placeholder string, input check.Relation) (check.Relation, error) {
	source := sqlexpr.Source{Columns: input.Columns(), Relation: input.(relation).source()}
	compiled, err := b.scope(nil, map[string]sqlexpr.Source{placeholder: source}).CompileQuery(q)
	if err != nil {
		return nil, err
	}
	result := summary{name: nameFor("query", compiled.SQL), query: compiled.SQL}
	b.step.summaries = append(b.step.summaries, result)
	return relation{builder: b, columns: compiled.Columns, from: result.name, own: true}, nil
}

func (b *builder) OverTable(e sqlexpr.Expr) sqlexpr.Expr {
	if !holds(e, func(call *sqlexpr.FuncCall) bool { return call.Over != nil }) {
		return e
	}
	compiled := b.compiled(b.table.Columns, e)
	if !compiled.Window {
		return e // it is inside a subquery
	}
	w := window{value: value{nameFor("window", compiled.SQL), compiled.SQL}, reads: b.columnsOf(e)}
	b.step.windows = withWindow(b.step.windows, w)
	b.step.TableWide, b.readsRow = true, true
	return sqlexpr.Raw(rowAlias+"."+w.name, compiled.Type)
}

// holds reports whether e has a node of some kind that passes a test.
func holds[N sqlexpr.Node](e sqlexpr.Expr, test func(N) bool) (found bool) {
	sqlexpr.Walk(e, func(n sqlexpr.Node) bool {
		node, ok := n.(N)
		found = found || ok && test(node)
		return !found
	})
	return found
}

// columnsOf lists, once each, the table's columns that e reads.
func (b *builder) columnsOf(e sqlexpr.Expr) (columns []rules.Column) {
	for _, ref := range sqlexpr.Columns(e) {
		column, ok := b.table.Column(ref.Parts[0])
		if ok && !slices.ContainsFunc(columns, func(seen rules.Column) bool { return seen.Name == column.Name }) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (b *builder) Lookup(rows check.Relation, key check.Key) check.Found {
	r := rows.(relation)
	b.step.TableWide = b.step.TableWide || r.own
	b.step.Reshapes = b.step.Reshapes || len(key.Parts) > 0 && !r.unique
	b.readsRow, b.measures = b.readsRow || len(key.Parts) > 0, true
	if r.heavy && len(key.Parts) == 0 {
		if found, ok := b.probeMeasures(r); ok {
			return found
		}
	}

	// Joining a summary itself, and not a view of it, lets the steps that share it share the join.
	j := join{from: cmp.Or(r.summary, r.source())}
	if len(key.Parts) == 0 && !r.unique {
		j.from = b.onlyRow(r)
	}
	keys := r.columns[:len(key.Parts)]
	j.alias = nameFor("join", j.from, b.matching(key, keysOf(otherAlias, keys)))
	j.on = b.matching(key, keysOf(j.alias, keys))

	found := map[string]sqlexpr.Expr{}
	for _, column := range r.columns[len(key.Parts):] {
		stored := cmp.Or(r.stored[column.Name], b.name(column.Name))
		v := value{nameFor("found", j.alias, stored), stored}
		j.values = append(j.values, v)
		found[column.Name] = sqlexpr.Raw(rowAlias+"."+v.name, column.Type)
	}
	b.step.joins = append(b.step.joins, j)
	return func(name string) sqlexpr.Expr { return found[name] }
}

func keysOf(alias string, keys []rules.Column) []sqlexpr.Expr {
	return lists.Map(keys, func(key rules.Column) sqlexpr.Expr { return sqlexpr.Raw(alias+"."+key.Name, key.Type) })
}

// onlyRow gives a relation's row, or NULLs if it has none. The engine refuses a second row.
func (b *builder) onlyRow(r relation) string {
	return "(SELECT " + commas(lists.Map(r.columns, func(c rules.Column) string {
		return fmt.Sprintf("(SELECT %s FROM %s %s) AS %[1]s", b.name(c.Name), r.source(), rowAlias)
	})) + ")"
}

// matching is the condition that the judged row's key equals another, or "" for no key.
func (b *builder) matching(key check.Key, theirs []sqlexpr.Expr) string {
	conditions := make([]string, len(theirs))
	for i, ours := range key.Parts {
		if !key.NullSafe {
			conditions[i] = b.sql(sqlexpr.Build("$1 = $2", ours, theirs[i]))
			continue
		}
		common := b.compiled(b.table.Columns, sqlexpr.Call("coalesce", ours, theirs[i])).Type
		conditions[i] = b.dialect().same(b.sql(&sqlexpr.Cast{X: ours, To: common}), b.sql(&sqlexpr.Cast{X: theirs[i], To: common}))
	}
	return strings.Join(conditions, " AND ")
}

func (b *builder) Repeats(key check.Key, among sqlexpr.Expr) sqlexpr.Expr {
	b.step.TableWide, b.step.tunable, b.readsRow = true, true, true
	keyed := b.Rows().Where(check.Both(among, key.Complete())).(relation)
	if narrow, ok := b.narrowed(keyed, key.Parts, key); ok {
		keyed = narrow
	} else if repeats, ok := b.probeRepeats(keyed, key); ok {
		return repeats
	}
	counts := keyed.Group(key.Parts, check.Named{Name: "copies", Expr: sqlexpr.Build("count(*)")})
	return sqlexpr.Build("$1 IS NOT NULL", b.Lookup(counts.Where(sqlexpr.Build("copies > 1")), key)("copies"))
}

func (b *builder) Lacks(rows check.Relation, its []sqlexpr.Expr, key check.Key) sqlexpr.Expr {
	b.step.tunable, b.readsRow = true, true
	if lacks, ok := b.probeOrphans(rows.(relation), its, key); ok {
		return lacks
	}
	rows, _ = b.narrowed(rows.(relation), its, key)
	known := rows.Group(its, check.Named{Name: "copies", Expr: sqlexpr.Build("count(*)")})
	return sqlexpr.Build("$1 IS NULL", b.Lookup(known, key)("copies"))
}

func (b *builder) AddUnmatched(rows check.Relation, its []sqlexpr.Expr, key check.Key) sqlexpr.Expr {
	keys := rows.Select(its).(relation)
	theirs := keysOf(otherAlias, keys.columns)
	cells := lists.Map(b.table.Columns, func(column rules.Column) string {
		cell := sqlexpr.Null()
		for i, part := range key.Parts {
			if ref, ok := part.(*sqlexpr.ColumnRef); ok && len(ref.Parts) == 1 && strings.EqualFold(ref.Parts[0], column.Name) {
				cell = theirs[i]
			}
		}
		return b.sql(&sqlexpr.Cast{X: cell, To: column.Type, Try: true})
	})
	added := addition{cells: commas(cells), from: fmt.Sprintf("%s %s WHERE NOT EXISTS (SELECT 1 FROM %s %s WHERE %s)",
		keys.source(), otherAlias, b.table.Relation, rowAlias, b.matching(key, theirs))}
	b.step.additions, b.step.Reshapes = append(b.step.additions, added), true
	return sqlexpr.Raw(fmt.Sprintf("(%s.%s = '%s')", rowAlias, originColumn, added.name()), booleanType)
}

func (b *builder) Among(text sqlexpr.Expr, words []string) sqlexpr.Expr {
	b.readsRow = true
	return sqlexpr.Raw(fmt.Sprintf(b.dialect().amongWords, b.sql(text), b.sql(sqlexpr.String(strings.Join(words, " ")))), booleanType)
}

func (b *builder) FitsJSON(text sqlexpr.Expr, shape jsonshape.Shape) sqlexpr.Expr {
	if b.Dialect == rules.Spark {
		b.readsRow = true
		return sqlexpr.Raw(shape.InSpark(b.sql(text)), booleanType)
	} else if !b.dialect().hasJSONShapes {
		b.err = cmp.Or[error](b.err, &sqlexpr.Error{Kind: sqlexpr.Unsupported, Message: "JSON text cannot be checked on " + b.dialect().title})
	}
	b.readsRow = true
	return sqlexpr.Raw(fmt.Sprintf("%s(%s, %s)", jsonshape.Function, b.sql(text), b.sql(sqlexpr.String(shape.String()))), booleanType)
}

func (p Plan) name(column string) string { return sqlexpr.Identifier(p.Dialect, column) }

func commas(items []string) string { return strings.Join(items, ", ") }
