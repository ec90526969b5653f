package plan

import (
	"fmt"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Spelling is how a statement turns values into text.
type Spelling int

const (
	// ForPeople prints values as Spark does.
	ForPeople Spelling = iota
	// ForFiles loses nothing: nested values are JSON, and bytes are Base64.
	ForFiles
)

// IsNested reports whether ForFiles spells a type as JSON.
func IsNested(t rules.Type) bool {
	return t.Family() == rules.FamilyCollection || t.Kind == rules.TypeStruct || t.Kind == rules.TypeVariant
}

func (p Plan) cells(spelling Spelling) []string {
	return lists.Map(p.Table.Columns, func(column rules.Column) string {
		return p.text(rowAlias+"."+p.name(column.Name), column.Type, spelling)
	})
}

func (p Plan) text(sql string, t rules.Type, spelling Spelling) string {
	switch {
	case spelling == ForFiles && IsNested(t):
		sql = "to_json(" + sql + ")"
	case t.Kind == rules.TypeBinary:
		return fmt.Sprintf(p.dialect().base64, sql)
	default:
		if compiled, err := p.scope(nil, nil).Compile(&sqlexpr.Cast{X: sqlexpr.Raw(sql, t), To: stringType}); err == nil {
			return compiled.SQL
		}
	}
	return "CAST(" + sql + " AS " + p.dialect().text + ")"
}

// Head is a statement that gives the table's first n rows as text.
func (p Plan) Head(n int) Statement {
	sql := fmt.Sprintf("SELECT %s FROM (SELECT * FROM %s %s LIMIT %d) %[3]s", commas(p.cells(ForPeople)), p.Table.Relation, rowAlias, max(n, 0))
	return Statement{sql, len(p.Table.Columns)}
}

// TopValues is a statement that gives the n commonest values of a column, or of any expression,
// each with its number of rows. NULL is left out.
func (p Plan) TopValues(column string, n int) (Statement, error) {
	subject, err := sqlexpr.Parse(column)
	if exact, ok := p.Table.Column(column); ok {
		subject, err = sqlexpr.Column(exact.Name), nil
	}
	if err != nil {
		return Statement{}, err
	}
	scope := p.scope(p.Table.Columns, nil)
	compiled, err := scope.Compile(subject)
	if err != nil {
		return Statement{}, err
	}
	text := p.text(rowAlias+".found", compiled.Type, ForPeople)
	sql := fmt.Sprintf("SELECT %s, copies FROM (SELECT %s AS found, count(*) AS copies FROM %s %s GROUP BY 1) %[4]s "+
		"WHERE found IS NOT NULL ORDER BY copies DESC, found LIMIT %d", text, compiled.SQL, p.Table.Relation, rowAlias, max(n, 0))
	return Statement{sql, 2}, nil
}
