package form

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Column is an entry of a column picker: a column, or a field inside a struct.
type Column struct {
	// SQL is its Spark spelling, and the picker's value.
	SQL  string
	Path []string
	Type rules.Type
}

// Label is the column's name as people write it.
func (c Column) Label() string { return strings.Join(c.Path, ".") }

// Columns is what the pickers of one table offer.
type Columns []Column

// ColumnsOf lists a table's columns, each struct followed by its fields.
func ColumnsOf(table rules.Table) Columns { return appendColumns(nil, nil, table.Columns) }

func appendColumns(list Columns, parent []string, columns []rules.Column) Columns {
	for _, column := range columns {
		path := append(slices.Clip(parent), column.Name)
		list = append(list, Column{sqlexpr.Format(sqlexpr.Column(path...)), path, column.Type})
		list = appendColumns(list, path, column.Type.Fields)
	}
	return list
}

// Find returns the column that text names, exactly or as SQL.
func (cs Columns) Find(text string) (Column, bool) {
	if i := slices.IndexFunc(cs, func(c Column) bool { return c.SQL == text || len(c.Path) == 1 && c.Path[0] == text }); i >= 0 {
		return cs[i], true
	}
	parsed, _ := sqlexpr.Parse(text)
	return cs.of(parsed)
}

func (cs Columns) of(e sqlexpr.Expr) (Column, bool) {
	if reference, ok := e.(*sqlexpr.ColumnRef); ok {
		if i := slices.IndexFunc(cs, func(c Column) bool { return slices.EqualFunc(c.Path, reference.Parts, strings.EqualFold) }); i >= 0 {
			return cs[i], true
		}
	}
	return Column{}, false
}

// pickerValue is the picker's entry for written text, or the text itself if it names no column.
func (cs Columns) pickerValue(written string) string {
	if column, ok := cs.Find(written); ok {
		return column.SQL
	}
	return written
}
