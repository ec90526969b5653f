package store

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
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

// where collects the conditions of a statement with their arguments.
type where struct {
	conditions []string
	args       []any
}

func (w *where) and(condition string, args ...any) {
	w.conditions = append(w.conditions, "("+condition+")")
	w.args = append(w.args, args...)
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// contains matches text inside a column. Both are lower-cased in Go, where that is the same for
// every database.
func (w *where) contains(column, text string) {
	w.and(column+" LIKE ? ESCAPE '!'", "%"+likeEscaper.Replace(strings.ToLower(text))+"%")
}

// hasWords matches a search: each of its first few words must be in the column.
func (w *where) hasWords(column, search string) {
	const mostWords = 16
	words := strings.Fields(search)
	for _, word := range words[:min(len(words), mostWords)] {
		w.contains(column, word)
	}
}

// within keeps the rows whose catalog_key and schema_key lie in one of the scopes, under any alias.
func (w *where) within(scopes []rules.Scope, aliases ...string) {
	if slices.Contains(scopes, rules.Scope{}) {
		return
	}
	alternatives, args := []string{"1 = 0"}, []any{}
	for _, scope := range scopes {
		for _, alias := range aliases {
			if scope.Schema == "" {
				alternatives, args = append(alternatives, alias+".catalog_key = ?"), append(args, catalogKey(scope))
			} else {
				alternatives, args = append(alternatives, alias+".schema_key = ?"), append(args, schemaKey(scope))
			}
		}
	}
	w.and(strings.Join(alternatives, " OR "), args...)
}

func catalogKey(scope rules.Scope) string { return scope.Folded().Catalog }
func schemaKey(scope rules.Scope) string  { return scope.Folded().String() }

func (w *where) String() string {
	if len(w.conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(w.conditions, " AND ")
}
