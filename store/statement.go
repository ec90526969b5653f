package store

import (
	"fmt"
	"strings"
)

func insertValues(table string, columns []string, rows int) string {
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", table, strings.Join(columns, ", "), rowsOfMarks(len(columns), rows))
}

func rowsOfMarks(columns, rows int) string {
	row := "(" + marks(columns) + ")"
	return strings.Repeat(row+", ", rows-1) + row
}

func insertOnConflict(table string, columns []string, rows int) string {
	return insertValues(table, columns, rows) + " ON CONFLICT (id) DO NOTHING"
}

func replaceOnConflict(table string, columns []string, rows int) string {
	var assignments []string
	for _, column := range columns[1:] {
		assignments = append(assignments, column+" = excluded."+column)
	}
	return fmt.Sprintf("%s ON CONFLICT (id) DO UPDATE SET %s WHERE %s.revision = excluded.revision - 1",
		insertValues(table, columns, rows), strings.Join(assignments, ", "), table)
}

func marks(n int) string { return strings.TrimSuffix(strings.Repeat("?, ", n), ", ") }

func anys[T any](values []T) []any {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	return args
}

func qualified(alias string, columns []string) string {
	return alias + "." + strings.Join(columns, ", "+alias+".")
}

// selection is a statement, or the end of one, with its arguments.
type selection struct {
	statement string
	args      []any
}

func union(parts ...selection) selection { return joined(" UNION ALL ", parts) }

func joined(operator string, parts []selection) (all selection) {
	statements := make([]string, len(parts))
	for i, part := range parts {
		statements[i], all.args = part.statement, append(all.args, part.args...)
	}
	all.statement = strings.Join(statements, operator)
	return all
}
