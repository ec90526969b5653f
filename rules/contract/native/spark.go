package native

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// falseFriends are functions that Spark has too, with other arguments or another answer.
var falseFriends = strings.Fields(`concat date_diff datediff dateadd date_add date_sub date_part datepart dayofweek weekday log
	regexp_extract regexp_extract_all regexp_replace split to_char to_date to_timestamp to_number trunc element_at typeof decode`)

var sparkFunctions = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for _, function := range sqlexpr.Functions() {
		known[function.Name] = true
	}
	return known
})

// SparkExpression respells an expression of a dialect as Spark SQL, or says why its meaning would
// change. Of a dialect that is "", nothing is known but that it follows the standard.
func SparkExpression(sql string, from rules.Dialect) (string, error) {
	return toSpark(sql, from, func(text string) (sqlexpr.Node, error) { return sqlexpr.Parse(text) })
}

// SparkQuery is SparkExpression for a query.
func SparkQuery(sql string, from rules.Dialect) (string, error) {
	return toSpark(sql, from, func(text string) (sqlexpr.Node, error) { return sqlexpr.ParseQuery(text) })
}

func toSpark(sql string, from rules.Dialect, parse func(string) (sqlexpr.Node, error)) (string, error) {
	sql = Trim(sql)
	if from != rules.Spark {
		sql = Replace(sql, tokenize(sql), func(t token) (int, int, string) {
			switch {
			case len(t.text) > 1 && t.text[0] == '"':
				return t.start, t.end, sqlexpr.Identifier(rules.Spark, t.name())
			case len(t.text) > 1 && t.text[0] == '\'':
				return t.start, t.end, sqlexpr.QuoteString(strings.ReplaceAll(t.text[1:len(t.text)-1], "''", "'"))
			}
			return t.start, t.end, t.text
		})
	}
	tree, err := parse(sql)
	if err != nil {
		return "", fmt.Errorf("it is not Spark SQL: %w", err)
	}
	sqlexpr.Walk(tree, func(node sqlexpr.Node) bool {
		if err == nil && from != rules.Spark {
			err = changesMeaning(node, from)
		}
		return err == nil
	})
	return sql, err
}

func changesMeaning(node sqlexpr.Node, from rules.Dialect) error {
	switch node := node.(type) {
	case *sqlexpr.FuncCall:
		if name := strings.ToLower(node.Name); !sparkFunctions()[name] || slices.Contains(falseFriends, name) {
			return fmt.Errorf("Spark SQL has no function %s that means the same", name) //nolint:staticcheck // Spark is a name
		}
	case *sqlexpr.Index:
		return errors.New("lists count from 0 in Spark SQL")
	case *sqlexpr.Cast:
		if node.To.Family() == rules.FamilyNumber && node.To.Kind != rules.TypeDouble && (node.To.Kind != rules.TypeDecimal || node.To.Scale == 0) {
			return errors.New("a cast to a number rounds otherwise in Spark SQL")
		}
	case *sqlexpr.Binary:
		if node.Op == sqlexpr.OpBitXor || node.Op == sqlexpr.OpDivide && from == rules.Postgres {
			return fmt.Errorf("%s means something else in Spark SQL", node.Op)
		}
	}
	return nil
}

// RenameTables gives the tables of a Spark query other names, and keeps the old ones as aliases.
// A table for which rename returns "" stays as it is.
func RenameTables(query string, rename func(name string) string) string {
	parsed, err := sqlexpr.ParseQuery(query)
	if err != nil {
		return query
	}
	tables := sqlexpr.Tables(parsed)
	slices.SortFunc(tables, func(a, b *sqlexpr.TableRef) int { return a.Start - b.Start })
	return Replace(query, tables, func(table *sqlexpr.TableRef) (int, int, string) {
		name := rename(table.Name())
		if name == "" {
			name = query[table.Start:table.End]
		} else if table.Alias == "" {
			name += " AS " + sqlexpr.QuoteName(table.Parts[len(table.Parts)-1])
		}
		return table.Start, table.End, name
	})
}

// Quote spells a dotted name for a query that any engine may run: bare where no engine could take
// it otherwise, and else in backticks, for Requote.
func Quote(parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = sqlexpr.QuoteName(part)
		if part != strings.ToLower(part) || part == "user" || part == "desc" || part == "table" {
			quoted[i] = sqlexpr.Identifier(rules.Spark, part)
		}
	}
	return strings.Join(quoted, ".")
}
