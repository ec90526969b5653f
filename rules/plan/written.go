package plan

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

func (b *builder) Written(e sqlexpr.Expr) sqlexpr.Expr {
	ref, ok := e.(*sqlexpr.ColumnRef)
	if !ok || len(ref.Parts) > 1 || b.table.Reading == nil {
		return e
	}
	column, _ := b.table.Column(ref.Parts[0])
	if !slices.Contains(b.table.Reading.Respelled, column.Name) {
		return e
	}
	b.step.ReadsWritten, b.readsRow = true, true
	return sqlexpr.Raw(rowAlias+"."+rules.WrittenColumn(column.Name), stringType)
}

// writtenColumns counts the hidden columns that follow the table's own.
func (p Plan) writtenColumns() int {
	if !p.HasWritten {
		return 0
	}
	return len(p.Table.Reading.Respelled)
}
