package sparktest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules/sqlexpr"
)

// Catalogs are those that every workspace has.
var Catalogs = []string{"dqx", "main", "prod"}

// A warehouse's limits.
const (
	mostParameters     = 256
	mostParameterBytes = 1 << 20
	mostStatementBytes = 16 << 20
)

const namePattern = "(?:`(?:[^`]|``)+`|\\w+)"

// lexeme finds what translate replaces, and the literals and names that it must not look into.
var lexeme = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|\?|` + namePattern + `(?:\.` + namePattern + `)+|` + "`(?:[^`]|``)+`")

var (
	namePart = regexp.MustCompile(namePattern)
	reads    = regexp.MustCompile(`^[\s(]*(?i:SELECT|WITH|DESCRIBE)\b`)
)

// database is Spark's name for a schema. Spark has one catalog, which all workspaces share.
func (w *Workspace) database(catalog, schema string) string {
	return strings.ToLower(w.id + "_" + catalog + "__" + schema)
}

// translate binds a statement's parameters, points its names at this workspace's schemas, and
// enforces the grants and row filters.
func (w *Workspace) translate(user, statement string, values []field) (translated string, refusal error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if user != owner {
		w.statements = append(w.statements, Statement{user, statement})
	}
	var bound int
	for _, value := range values {
		bound += len(value.record()[4].record()[1].text())
	}
	if len(values) > mostParameters || bound > mostParameterBytes || len(statement) > mostStatementBytes {
		return "", errors.New("[BAD_REQUEST] the statement, or its parameters, pass a limit")
	}
	changes := !reads.MatchString(statement)
	translated = lexeme.ReplaceAllStringFunc(statement, func(found string) string {
		if found == "?" && len(values) > 0 {
			found, values = literal(values[0].record()), values[1:]
			return found
		}
		parts := namePart.FindAllString(found, -1)
		for i, part := range parts {
			parts[i] = strings.ToLower(strings.Trim(part, "`"))
		}
		if found[0] == '\'' || len(parts) < 2 || len(parts) > 3 || !slices.Contains(Catalogs, parts[0]) {
			return found
		}
		name := strings.Join(parts, ".")
		if w.lacks(user, Select, name) || changes && w.lacks(user, Modify, name) {
			refusal = fmt.Errorf("[INSUFFICIENT_PERMISSIONS] Insufficient privileges:\nUser does not have the privilege on '%s'. SQLSTATE: 42501", name)
		}
		found = "`" + strings.Join(append([]string{w.database(parts[0], parts[1])}, parts[2:]...), "`.`") + "`"
		if condition := w.filters[name][user]; condition != "" {
			return "(SELECT * FROM " + found + " WHERE " + condition + ")"
		}
		return found
	})
	return translated, refusal
}

func literal(parameter record) string {
	kind, value := parameter[3].text(), sqlexpr.QuoteString(parameter[4].record()[1].text())
	switch kind {
	case "VOID":
		return "NULL"
	case "STRING":
		return value
	}
	return "CAST(" + value + " AS " + kind + ")"
}
